"""The other files of a LaTeX document: those that it includes, and the main file that includes it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from symbolic.expr.errors import InputError
from symbolic.notation.reading.files import read_text

SUFFIXES = {".tex": "latex", ".ltx": "latex", ".latex": "latex", ".ipynb": "notebook"}
SUFFIXES |= dict.fromkeys((".md", ".markdown", ".rmd", ".qmd"), "markdown")
MAX_NEIGHBOURS = 200
_MAIN = re.compile(r"^[^%\n]*\\documentclass(?![^\n]*\{subfiles\})", re.MULTILINE)
_ROOT = re.compile(
    r"%\s*!\s*TeX root\s*=\s*(\S.*?)\s*$|\\documentclass\[([^\]]+)\]\{subfiles\}",
    re.IGNORECASE | re.MULTILINE,
)
_INCLUDED = re.compile(
    r"^[^%\n]*\\(?:input|include|subfile|(?:sub)?import\s*\{([^}]*)\})\s*\{([^}]*)\}", re.MULTILINE
)


_SHORTCODE = re.compile(r"""\s*\{\{<\s*include\s+["']?(.+?)["']?\s*>\}\}\s*""")


def is_main(text: str) -> bool:
    return bool(_MAIN.search(text))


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
        nearby = (
            each
            for folder in list(own.parents)[:2]
            for each in sorted(folder.glob("*.tex"))[:MAX_NEIGHBOURS]
        )
        for other in (each for each in nearby if each != own):
            with suppress(InputError):
                source = read_text(other)
                names = (
                    other.parent / (m[1] or "") / m[2].removesuffix(".tex")
                    for m in _INCLUDED.finditer(source)
                )
                if is_main(source) and any(name.resolve() == own.with_suffix("") for name in names):
                    return other
    return None


def quarto_include(line: str, main: Path) -> Path | None:
    """The file that this line includes. Quarto looks from the main file, and for / from its project."""
    if not (found := _SHORTCODE.fullmatch(line)):
        return None
    projects = (x for x in main.resolve().parents if (x / "_quarto.yml").is_file())
    folder = next(projects, main.parent) if found[1].startswith("/") else main.parent
    return folder / found[1].lstrip("/")


def main_page(path: Path) -> Path | None:
    """A Quarto page nearby that includes this one."""
    own = path.resolve()
    for folder in list(own.parents)[:2]:
        pages = sorted(folder.glob("[!_]*.qmd"))[:MAX_NEIGHBOURS]
        for other in (each for each in pages if each != own):
            with suppress(InputError, OSError, RuntimeError, ValueError):
                named = (quarto_include(x, other) for x in read_text(other).splitlines())
                if any(each.resolve() == own for each in named if each):
                    return other
    return None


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
