r"""Chances of events in notes, whose names may be any words. They mean what they do in an exercise.

>>> print(chance(Words(r"P(A\cup B)"), independent=False))
P(A) + P(B) - P(A∩B)
"""

import re
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from symbolic.chance.question import Question
from symbolic.chance.venn.regions import Space, both, folded, leaves
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.tree import FALSE, TRUE, Expr, Head, Sym, Words
from symbolic.notation.reading import reader
from symbolic.notation.reading.scope import Scope

MAX_EVENTS = 6
_SIGNS = {r"\\cap|∩": "∩", r"\\cup|∪": "∪", r"\\setminus|\\backslash": "∖", r"\\mid|\\vert": "|"}
_SIGNS |= {r"\^ ?(c|C|\\complement|\\prime)(?![a-z])|'(?![a-z])": "ᶜ"}
_PLAIN = {"∩": "and", "∪": "or", "∖": "and not", "ᶜ": "^c", "|": "|", "(": "(", ")": ")"}
_CONSTANTS = {r"\Omega": TRUE, r"\emptyset": FALSE, r"\varnothing": FALSE}
_STAND_INS = "ABDFGH"
_IN_WORDS = re.compile(r"(?:\b(?:and|or|not|[A-Z](?:_\w)?)\b|[\s∩∪∖|ᶜ()])+")


class _Chance(NamedTuple):
    event: Expr  # together with its condition
    condition: Expr
    names: dict[Expr, str]  # of the letters that stand in for the text's own


def _is_ambiguous(tokens: list[str]) -> bool:
    """Books differ on whether ∩ binds before ∪, so a mixture needs brackets."""
    levels: list[set[str]] = [set()]
    for token in tokens:
        if token in ("(", "|"):
            levels.append(set())
        elif token == ")" and levels[1:]:
            levels.pop()
        elif token in ("∩", "∪", "∖"):
            levels[-1].add(token)
            if len(levels[-1]) > 1:
                return True
    return False


@lru_cache(maxsize=4096)
def _read(text: str) -> _Chance | None:
    if not text.startswith("P(") or not text.endswith(")"):
        return None
    text = text[2:-1]
    for spelling, sign in _SIGNS.items():
        text = re.sub(spelling, sign, text)
    if _IN_WORDS.fullmatch(text) and not re.search(r"[A-Z)ᶜ]\s+[A-Z(]", text):
        text = text.replace("and", "∩").replace("or", "∪")
        text = re.sub(r"not\s+(\w+)", r"\1ᶜ", text)
    tokens = [each.strip() for each in re.split("([∩∪∖|ᶜ()])", text) if each.strip()]
    own = sorted(set(tokens) - set(_PLAIN))
    is_applied = any(a in (*own, ")", "ᶜ") and b in (*own, "(") for a, b in pairwise(tokens))
    if len(own) > MAX_EVENTS or is_applied or _is_ambiguous(tokens):
        return None
    letters = dict(zip(own, _STAND_INS, strict=False))
    plain = " ".join((letters | _PLAIN)[token] for token in tokens)
    with suppress(InputError):
        if isinstance(head := reader.parse(f"P({plain})", scope=Scope(chance=True)).expr, Head):
            known: dict[Expr, Expr] = {
                Sym(letters[x]): e for x, e in _CONSTANTS.items() if x in own
            }
            q = Question.of(head)
            event, condition = (folded(e, known) for e in (q.subject, q.given or TRUE))
            names: dict[Expr, str] = {Sym(letter): name for name, letter in letters.items()}
            is_of_events = {*leaves(event), *leaves(condition)} <= names.keys()  # but |X| is not
            if is_of_events and Space(leaves(condition)).mask(condition):
                return _Chance(both(event, condition), condition, names)
    return None


def names(e: Expr) -> frozenset[str]:
    """The simple events in P(...)."""
    found = _read(e.text) if isinstance(e, Words) else None
    return frozenset(found.names[x] for x in leaves(found.event)) if found else frozenset()


def _total(event: Expr, names: dict[Expr, str], independent: bool) -> Expr:
    space, values = Space(sorted(leaves(event), key=str)), {}
    for i, letter in enumerate(space.letters[1:], 1):
        own = [names[x] for x in leaves(space.intersection(i))]
        factors = own if independent else ["∩".join(own)]
        values[letter] = tree.product(Words(f"P({each})") for each in factors)
    return tree.replaced(space.chance(space.mask(event)), values)


def parts(e: Expr, independent: bool) -> tuple[Expr, Expr] | None:
    """P(A and B) and P(B), for P(A | B)."""
    found = _read(e.text) if isinstance(e, Words) else None
    if found is None:
        return None
    top, bottom = (_total(x, found.names, independent) for x in (found.event, found.condition))
    return top, bottom


def chance(e: Expr, independent: bool) -> Expr:
    top, bottom = parts(e, independent) or (e, tree.ONE)
    return top if bottom == tree.ONE else top / bottom
