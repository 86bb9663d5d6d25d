"""The heavy libraries of the extra `publish`, loaded when a format needs them."""

import importlib
import json
import os
import shlex
import subprocess
import sys
from typing import Any

from symbolic.expr.errors import InputError


def _install_command() -> str:
    """The package is installed by path or URL, so the command names the place that it came from."""
    import importlib.metadata
    from urllib.parse import urlparse
    from urllib.request import url2pathname

    try:
        origin = importlib.metadata.distribution("symbolic-derivations").read_text(
            "direct_url.json"
        )
    except importlib.metadata.PackageNotFoundError:
        origin = None
    source = json.loads(origin or "{}")
    if "dir_info" in source:
        target = f"{url2pathname(urlparse(source['url']).path)}[publish]"
    elif "url" in source:
        target = f"symbolic-derivations[publish] @ {'git+' * ('vcs_info' in source)}{source['url']}"
    else:
        target = ".[publish]"
    words = [sys.executable, "-m", "pip", "install", target]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def library(name: str, purpose: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError:
        raise InputError(f"{purpose} needs the extra 'publish': run {_install_command()}") from None
