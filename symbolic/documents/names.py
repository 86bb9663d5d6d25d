r"""The names that \newcommand refuses.

names.txt has a paragraph for LaTeX with the AMS packages, and one for each of some other packages
and classes: its name, and then the short names that TeX finds defined once it is loaded.
"""

from collections.abc import Collection
from functools import cache
from importlib.resources import files


@cache
def _taken() -> dict[str, frozenset[str]]:
    paragraphs = files(__package__).joinpath("names.txt").read_text("ascii").split("\n\n")
    return {owner: frozenset(names) for owner, *names in map(str.split, paragraphs)}


def is_taken(command: str, loaded: Collection[str]) -> bool:
    owners = ("latex", *loaded)
    return command.startswith("\\end") or any(command[1:] in _taken().get(x, ()) for x in owners)
