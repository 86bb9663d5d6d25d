import sys

from symbolic.cli.main import main

sys.exit(main())
