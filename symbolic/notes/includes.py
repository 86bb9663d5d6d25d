"""The other files of a LaTeX document: those that it includes, and the main file that includes it."""

import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from symbolic.expr.errors import InputError
from symbolic.notation.reading.files import read_text
from symbolic.notes.lexer import latex_tokens
from symbolic.notes.macros import Expander
from symbolic.notes.source import numbered

SUFFIXES = {".tex": "latex", ".ltx": "latex", ".latex": "latex", ".ipynb": "notebook"}
SUFFIXES |= dict.fromkeys((".md", ".markdown", ".rmd", ".qmd"), "markdown")
MAX_NEIGHBOURS = 200
MAX_FOLDERS = 4  # a file's own, and those above it
_MAIN = re.compile(r"^[^%\n]*\\documentclass(?![^\n]*\{subfiles\})", re.MULTILINE)
_ROOT = re.compile(
    r"%\s*!\s*TeX root\s*=\s*(\S.*?)\s*$|\\documentclass\[([^\]]+)\]\{subfiles\}",
    re.IGNORECASE | re.MULTILINE,
)
_INCLUDES = re.compile(r"\\(input|include|subfile|(sub)?import|inputfrom|InputIfFileExists)\b")
_SHORTCODE = re.compile(r"""\s*\{\{<\s*include\s+["']?(.+?)["']?\s*>\}\}\s*""")


def is_main(text: str) -> bool:
    return bool(_MAIN.search(text))


def _nearby(own: Path, pattern: str) -> Iterator[Path]:
    for folder in own.parents[:MAX_FOLDERS]:
        yield from (x for x in sorted(folder.glob(pattern))[:MAX_NEIGHBOURS] if x != own)


def _included_by(main: Path, text: str) -> set[Path]:
    """At any depth, and by the author's own macros too."""
    expander = Expander(main, [])
    deque(expander.expanded(latex_tokens(str(main), numbered(text))), maxlen=0)
    return expander.included


def main_file(path: Path, text: str) -> Path | None:
    """Where a chapter's macros are defined: the file that it names, or one nearby that includes it."""
    if is_main(text):
        return None
    with suppress(OSError, RuntimeError, ValueError):
        if (named := _ROOT.search(text)) and (
            root := (path.parent / (named[1] or named[2])).with_suffix(".tex")
        ).is_file():
            return root
        own = path.resolve()
        for other in _nearby(own, "*.tex"):
            with suppress(InputError):
                source = read_text(other)
                if (
                    is_main(source)
                    and _INCLUDES.search(source)
                    and own in _included_by(other, source)
                ):
                    return other
    return None


def quarto_include(line: str, main: Path) -> Path | None:
    """The file that this line includes. Quarto looks from the main file, and for / from its project."""
    if not (found := _SHORTCODE.fullmatch(line)):
        return None
    projects = (x for x in main.resolve().parents if (x / "_quarto.yml").is_file())
    folder = next(projects, main.parent) if found[1].startswith("/") else main.parent
    return folder / found[1].lstrip("/")


def _pages_in(main: Path) -> set[Path]:
    """Those that a Quarto page includes, at any depth."""
    found, waiting = set[Path](), [main]
    while waiting:
        with suppress(InputError, OSError, RuntimeError, ValueError):
            named = (quarto_include(x, main) for x in read_text(waiting.pop()).splitlines())
            new = {each.resolve() for each in named if each} - found
            found |= new
            waiting += new
    return found


def main_page(path: Path) -> Path | None:
    """A Quarto page nearby that includes this one."""
    own = path.resolve()
    return next((x for x in _nearby(own, "[!_]*.qmd") if own in _pages_in(x)), None)


def notes_in(folder: Path) -> Iterator[Path]:
    """Main files come first, so that what they include is checked in its place. Hidden folders are left out."""
    found = [p for p in sorted(folder.rglob("*")) if p.suffix.lower() in SUFFIXES and p.is_file()]
    found = [
        p for p in found if not any(part.startswith(".") for part in p.relative_to(folder).parts)
    ]
    if not found:
        raise InputError(f"'{folder}' holds no .tex, .md or .ipynb file")

    def is_chapter(path: Path) -> bool:
        with suppress(InputError):
            return SUFFIXES[path.suffix.lower()] == "latex" and not is_main(read_text(path))
        return True

    yield from sorted(found, key=is_chapter)
