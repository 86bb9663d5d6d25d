"""Coverage-guided fuzzing of the reader; needs atheris. python -m tests.notation.fuzz_reader CORPUS"""

import contextlib
import sys

import atheris

with atheris.instrument_imports(include=["symbolic"]):
    from symbolic.expr.errors import InputError
    from symbolic.notation.printing.latex import latex
    from symbolic.notation.reading.reader import read


def one(data):
    for notation in ("latex", "plain"):
        with contextlib.suppress(InputError):
            latex(read(data.decode(errors="ignore"), notation))


if __name__ == "__main__":
    atheris.Setup(sys.argv, one)
    atheris.Fuzz()
