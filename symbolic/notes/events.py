r"""The chance of a compound event, in terms of the chances of intersections.

An event is a polynomial in indicators, so the addition rule, the complement rule, total probability and
Bayes' rule all become algebra.

>>> print(chance(Words(r"P(A\cup B)"), independent=False))
P(A) + P(B) - P(A∩B)
"""

import re
from collections import defaultdict
from functools import lru_cache

from symbolic.expr import tree
from symbolic.expr.tree import Expr, Words

Event = dict[frozenset[str], int]  # each intersection, with its coefficient
SURE: Event = {frozenset(): 1}
MAX_EVENTS = 6
_SIGNS = {r"\\cap|∩": "∩", r"\\cup|∪": "∪", r"\\setminus|\\backslash": "∖", r"\\mid|\\vert": "|"}
_SIGNS |= {r"\^ ?(c|C|\\complement|\\prime)(?![a-z])|'(?![a-z])": "ᶜ"}


def _add(a: Event, b: Event, sign: int) -> Event:
    return {key: n for key in a | b if (n := a.get(key, 0) + sign * b.get(key, 0))}


def _both(a: Event, b: Event) -> Event:
    product: Event = defaultdict(int)
    for left, m in a.items():
        for right, n in b.items():
            product[left | right] += m * n
    return _add({}, product, 1)


def _factor(tokens: list[str]) -> Event:
    token = tokens.pop(0)
    if token == "(":
        event = _event(tokens)
        if tokens.pop(0) != ")":
            raise ValueError
    elif token in "∩∪∖|ᶜ)":
        raise ValueError
    else:
        event = {r"\Omega": SURE, r"\emptyset": {}, r"\varnothing": {}}.get(
            token, {frozenset([token]): 1}
        )
    while tokens[:1] == ["ᶜ"] and tokens.pop(0):
        event = _add(SURE, event, -1)
    return event


def _event(tokens: list[str]) -> Event:
    """Books differ on whether ∩ binds before ∪, so a mixture needs brackets."""
    event, signs = _factor(tokens), set()
    while tokens and tokens[0] in "∩∪∖":
        signs.add(sign := tokens.pop(0))
        other = _factor(tokens)
        both = _both(event, other)
        event = both if sign == "∩" else _add(event, both, -1)
        event = _add(event, other, 1) if sign == "∪" else event
    if len(signs) > 1:
        raise ValueError
    return event


@lru_cache(maxsize=4096)
def _read(text: str) -> tuple[Event, Event] | None:
    """The event together with its condition, and the condition."""
    if not text.startswith("P(") or not text.endswith(")"):
        return None
    for spelling, sign in _SIGNS.items():
        text = re.sub(spelling, sign, text)
    tokens = [each.strip() for each in re.split("([∩∪∖|ᶜ()])", text[2:-1]) if each.strip()]
    if len(set(tokens) - set("∩∪∖|ᶜ()")) > MAX_EVENTS:
        return None
    try:
        event = _event(tokens)
        condition = _event(tokens) if tokens[:1] == ["|"] and tokens.pop(0) else SURE
    except (ValueError, IndexError, RecursionError):
        return None
    return None if tokens or not condition else (_both(event, condition), condition)


def names(e: Expr) -> frozenset[str]:
    """The simple events in P(...)."""
    found = _read(e.text) if isinstance(e, Words) else None
    return frozenset[str]().union(*found[0], *found[1]) if found else frozenset()


def _total(event: Event, independent: bool) -> Expr:
    terms = []
    for key in sorted(event, key=lambda key: (len(key), sorted(key))):
        factors = sorted(key) if independent or not key else ["∩".join(sorted(key))]
        term = tree.product((tree.Num(abs(event[key])), *(Words(f"P({each})") for each in factors)))
        terms.append(term if event[key] > 0 else -term)
    return tree.total(terms)


def parts(e: Expr, independent: bool) -> tuple[Expr, Expr] | None:
    """P(A and B) and P(B), for P(A | B)."""
    found = _read(e.text) if isinstance(e, Words) else None
    return found and (_total(found[0], independent), _total(found[1], independent))


def chance(e: Expr, independent: bool) -> Expr:
    top, bottom = parts(e, independent) or (e, tree.ONE)
    return top if bottom == tree.ONE else top / bottom
