"""The values in a list of solutions: which go together, and what else each may mean."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress

from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.tree import Expr, Rel, Solutions, Sym
from symbolic.grading.doubts import other_meanings
from symbolic.kernel.logic.condition import atoms
from symbolic.notation.reading import reader
from symbolic.notation.reading.scope import Scope
from symbolic.search.tactics import approximately

_MAX_VALUES = 12
_WORD = re.compile(r"\b(?:and|or)\b")
_BETWEEN_VALUES = re.compile(rf"[,;=<>≤≥≠≈]|{_WORD.pattern}")


def as_points(parts: list[str], scope: Scope) -> Expr | None:
    """x = 2, y = 3 or x = 3, y = 2: each point gives every letter once."""
    try:
        items = [reader.parse(x, scope=scope).expr for part in parts for x in _WORD.split(part)]
    except InputError:
        return None
    letters = []
    for item in items:
        match item:
            case Rel(("=",), (Sym(name), value)) if not value.free:
                letters.append(name)
            case _:
                return None
    size = len(set(letters))
    starts = range(0, len(items), size)
    if size < 2 or not starts[1:] or any(len(set(letters[at : at + size])) < size for at in starts):
        return None
    return tree.joined("or", (tree.joined("and", items[at : at + size]) for at in starts))


def _values(text: str) -> Iterator[str]:
    if re.fullmatch(r"[(\[{][^,]*,.*[)\]}]", text):
        yield from _values(text[1:-1])
    for piece in _BETWEEN_VALUES.split(text)[: 2 * _MAX_VALUES]:
        signed = (re.sub(r"±|\\pm", sign, piece).strip().removeprefix("+") for sign in "+-")
        yield from dict.fromkeys(signed)


def meant_values(text: str, answer: Expr, key: Solutions, scope: Scope) -> tuple[str, Expr]:
    """With each value that has another meaning near one of the key's replaced by that. Unproved."""
    sides = (side for atom in atoms(key.condition) for side in atom.sides if not side.free)
    levels = [x for x in map(approximately, sides) if x is not None]

    def is_near(e: Expr) -> bool:
        x = None if e.free else approximately(e)
        return x is not None and any(math.isclose(x, level, rel_tol=0.01) for level in levels)

    letters = key.condition.free - set(key.unknowns)
    new, supposed = dict[Expr, Expr](), dict[str, None]()
    for piece in _values(text):
        with suppress(InputError):
            e = reader.expression(piece, scope)
            if e.free or e in new or is_near(e):
                continue
            for said, meant in other_meanings(piece, e, scope, letters):
                if is_near(meant):
                    new[e], supposed[said] = meant, None
                    break

    def put(e: Expr) -> Expr:
        return e.map(put) if isinstance(e, Rel) else new.get(e, e)

    return ", and ".join(supposed), put(answer)
