"""The code of a teacher's puzzle, with the modules beside it that it imports. Nothing is run."""

import ast
from collections.abc import Iterator
from pathlib import Path

from symbolic.notation.reading.files import read_text


def _modules(code: str, file: Path, folder: Path) -> Iterator[tuple[Path, str]]:
    """Each name that may be a module, and the folder from which Python looks for it."""
    try:
        nodes = ast.walk(ast.parse(code))
    except (SyntaxError, ValueError):  # running it will name the fault
        return
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from ((folder, each.name) for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            start = (folder, *file.parents)[min(node.level, len(file.parents))]
            yield from ((start, f"{node.module or ''}.{each.name}") for each in node.names)


def _files(start: Path, module: str) -> Iterator[Path]:
    """Importing a.b runs a as well."""
    for part in filter(None, module.split(".")):
        start /= part
        yield from filter(Path.is_file, (start.with_suffix(".py"), start / "__init__.py"))


def code_of(script: Path) -> str:
    codes = {script.resolve(): read_text(script)}
    waiting, folder = list(codes), script.resolve().parent
    for file in waiting:
        for start, module in _modules(codes[file], file, folder):
            if module.partition(".")[0] == "symbolic":
                continue
            for found in (x for x in _files(start, module) if x not in codes):
                codes[found] = read_text(found)
                waiting.append(found)
    return "\n".join(codes.values())
