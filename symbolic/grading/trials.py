"""Trial and improvement: values are put into the equation to see how near they come. All unproved."""

import re
from collections.abc import Iterator

from symbolic.expr import tree
from symbolic.expr.tree import Expr, Num, Rel
from symbolic.grading.findings import UNCLEAR, Finding
from symbolic.grading.shapes import is_equation, is_inequality, is_solved
from symbolic.search.tactics import approximately

TRIAL = Finding(UNCLEAR, "It may be part of trial and improvement, which is not marked by line.")
_NUMERAL = r"(?:(?<![\d)])[-−])?(?<![\d.])\d{1,12}(?:\.\d{1,12})?(?!\d)"
_CALCULATED = r"\.\d| ?[-−+±*×·/÷^] ?[-−]?[\d(√]"  # x = 12 + 5 tries no value
_MISSED = re.compile(r"(?i)\btoo (?:small|low|little|big|high|large|much)\b")
_MAX_NUMERALS = 12  # of a line


def _size(numeral: str) -> float:
    return float(numeral.replace("−", "-"))


def _number(numeral: str) -> Expr:
    whole, _, places = numeral.lstrip("-−").partition(".")
    size = Num(int(whole + places), len(places))
    return -size if _size(numeral) < 0 else size


def _height(side: Expr, value: Expr) -> float | None:
    return approximately(tree.substitute(side, dict.fromkeys(side.free, value)))


def _gives(problem: Rel, value: str, result: str) -> bool:
    """Is the result what a side comes to at the value, as far as it has places?"""
    left, right = problem.sides
    heights = (_height(e, _number(value)) for e in (left, right, left - right) if e.free)
    places = len(result.partition(".")[2])
    room = 10.0**-places if places else 1e-9
    return any(y is not None and abs(y - _size(result)) < room for y in heights)


def _trials(problem: Rel, texts: list[str], named: list[str]) -> Iterator[tuple[int, str]]:
    """Each line that puts in a value and shows what it gives, there or on the next line."""
    letter = re.compile(rf"(?<![A-Za-z]){re.escape(min(problem.free))}(?![A-Za-z])")
    for at, text in enumerate(texts[1:], 1):
        numerals = re.findall(_NUMERAL, text)[:_MAX_NUMERALS]
        if named[at]:
            below = [each for each in texts[at + 1 : at + 2] if not letter.search(each)]
            if any(map(_MISSED.search, (text, *below))):
                yield at, named[at]
            results = [*numerals[1:][-1:], *re.findall(_NUMERAL, " ".join(below))[-1:]]
            values = [named[at]]
        else:
            results = [] if letter.search(text) else numerals[-1:]
            # 12 + 5 = 17 under x + 5 = 12 undoes the sum wrongly, and tries nothing.
            values = [v for v in numerals[:-1] if _number(v) not in problem.sides]
        tried = (v for v in values if any(_gives(problem, v, each) for each in results))
        if value := next(tried, ""):
            yield at, value


def trial_lines(texts: list[str], readings: list[Expr | None]) -> list[int]:
    """The values and bounds, once a value has been tried and missed and the working tries another."""
    problem = readings[0]
    if not isinstance(problem, Rel) or problem.ops != ("=",) or len(problem.free) != 1:
        return []
    if problem.has(tree.Head, tree.Binder) or is_solved(problem):
        return []
    x = re.escape(min(problem.free))
    naming = re.compile(rf"(?:[A-Za-z]{{2,}}:? )*{x} ?[=≈] ?({_NUMERAL})(?!{_CALCULATED})")
    # x = -2 or x = 1 lists roots, though a side may come to 1 at -2.
    listing = re.compile(rf"[ ,;]+(?:or |and )?{x} ?[=≈]")
    matches = (naming.match(text) for text in texts)
    named = [m[1] if m and not listing.match(m.string, m.end()) else "" for m in matches]
    trials = dict(_trials(problem, texts, named))
    gap = problem.sides[0] - problem.sides[1]
    misses = (at for at, v in trials.items() if abs(_height(gap, _number(v)) or 0) > 1e-9)
    first = next(misses, None)
    if first is None:
        return []
    later = [v for at, v in trials.items() if at > first]
    later += filter(None, named[first + 1 :]) if named[first] else ()
    if all(_size(v) == _size(trials[first]) for v in later):
        return []  # a check that fails, and no more
    return [
        at
        for at, e in enumerate(readings)
        if e is not None and at >= first
        if named[at] or (is_inequality(e) and is_solved(e))
    ]


def rounds_a_root(old: Expr, value: Expr) -> bool:
    """Do the sides of the equation cross within half a unit of the number's last place?"""
    size = value.arg if isinstance(value, tree.Neg) else value
    if not isinstance(size, Num):
        return False
    if not isinstance(old, Rel) or old.ops != ("=",) or not is_equation(old) or is_solved(old):
        return False
    gap, half = old.sides[0] - old.sides[1], Num(5, size.places + 1)
    if not size.places and (size.digits < 10 or abs(_height(gap, value) or 0) < 1e-9):
        return False  # one digit is near a root by chance, and an exact root is no rounding
    below, above = _height(gap, value - half), _height(gap, value + half)
    return below is not None and above is not None and below * above < 0
