"""A relation that is being solved is no identity. It is right if it follows from one just before it."""

import itertools
from contextlib import suppress
from typing import NamedTuple

from symbolic.derivation import wording
from symbolic.expr import tree
from symbolic.expr.errors import InputError, Unsure
from symbolic.expr.evaluate import SIGNS, integer
from symbolic.expr.functions import uses
from symbolic.expr.tree import Expr, Rel, Sym
from symbolic.kernel import PROVED, REFUTED
from symbolic.kernel.logic.condition import fact_of
from symbolic.kernel.logic.domain import Domain, Rejected
from symbolic.kernel.logic.statement import Claim
from symbolic.methods.forms import degree
from symbolic.methods.marking import following, quoting
from symbolic.notation.prose import words
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.notation.reading.setting import setting
from symbolic.notes import numbers
from symbolic.notes.lapses import are_at_odds
from symbolic.notes.premises import Premise
from symbolic.search import propose
from symbolic.search.decide import decide
from symbolic.search.restating import multiples
from symbolic.search.tactics import approximately

NEARBY = 4  # relations before one that it may follow from
MAX_DECIMALS = 4  # that a step may bring in, and still be shown to be no rounding
_SCHOOL_PIS = (tree.Num(22) / tree.Num(7), tree.Num(314, 2), tree.Num(180))


class Earlier(NamedTuple):
    relation: Rel
    line: int
    start: Rel | None = None  # the first equation in the same letters, which this one came from
    # The values that the text gives as all its roots: x^2 = 9 does not imply x = 3. None asks for no more.
    roots: tuple[Expr, ...] | None = None
    link: str = ""  # how the text goes from it to the relation in hand: see `link_to_last`
    ranges: frozenset[Rel] = frozenset()  # those that it was stated under
    defined: frozenset[Premise] = frozenset()  # the functions that were written out in it
    chain: int = -1


class Step(NamedTuple):
    reason: str
    needs_ranges: bool
    source: Earlier


class Run:
    """The relations of a paragraph that are being solved."""

    def __init__(self) -> None:
        self.relations: list[Earlier] = []
        self.first = 0  # where the problem in hand starts
        self.is_solved = False  # has a value been given since the last relation?

    def add(self, new: Earlier) -> None:
        if self.is_solved:
            self.first, self.is_solved = len(self.relations), False
        own = (each.relation for each in self.relations[self.first :])
        alike = (r for r in own if r.ops == ("=",) and r.free == new.relation.free)
        self.relations.append(new._replace(start=next(alike, None)))

    def before(self, new: Rel, ranges: frozenset[Rel], chain: int) -> tuple[Earlier, ...]:
        """Nothing follows from a line whose case is over.

        Nor from its own chain: in a = b = a, a slip in b makes two links that are equivalent.
        """
        return tuple(
            each
            for each in self.relations[self.first :][-NEARBY:]
            if each.relation.free & new.free
            and each.chain != chain
            and each.ranges <= ranges
            and not any(are_at_odds(a, b) for a in each.ranges for b in ranges - each.ranges)
        )


def _holds(left: Expr, op: str, right: Expr, seconds: float) -> bool:
    claim = Claim(left, op, right, Domain(left.free | right.free))
    return decide(claim, seconds, hunting=False).verdict.status == PROVED


def _holds_at(equation: Rel, op: str, name: Sym, value: Expr, seconds: float) -> bool:
    left, right = (tree.substitute(side, {name.name: value}) for side in equation.sides)
    return _holds(left, op, right, seconds)


def _is_equivalent(new: Rel, old: Rel, seconds: float) -> bool:
    """They hold at the same points; but any two identities do, and so do any two impossibilities."""
    if new == old or new.free != old.free or {*new.ops, *old.ops} - set(SIGNS):
        return False
    if (new.ops == ("=",)) != (old.ops == ("=",)):
        return False
    domain = Domain(new.free)
    if following.same(old, new, domain, seconds).status != PROVED:
        return False
    trivial = (following.same(old, each, domain, seconds) for each in (tree.TRUE, tree.FALSE))
    return bool(multiples([old, new], domain)) or all(each.status == REFUTED for each in trivial)


def _solves(new: Rel, old: Rel, seconds: float) -> bool:
    name, value = new.sides
    if not isinstance(name, Sym) or new.ops + old.ops != ("=", "=") or value in old.sides:
        return False
    if name.name not in old.free - value.free or not value.free <= old.free:
        return False
    if not _holds_at(old, "=", name, value, seconds):
        return False
    return not _holds(old.sides[0], "=", old.sides[1], seconds)  # anything solves an identity


def _follows(new: Rel, old: Rel, seconds: float) -> bool:
    return _solves(new, old, seconds) or _is_equivalent(new, old, seconds)


def _lacks_no_root(
    name: Expr, old: Rel, roots: tuple[Expr, ...] | None, assumed: Assumptions, seconds: float
) -> bool:
    if roots is None:
        return True
    if len(old.free) > 1:  # a formula is made the subject, and its divisors are taken as not 0
        found = degree(old.sides[0] - old.sides[1], str(name), Domain(old.free))
        return found is not None and found <= len(roots)
    listed = tree.joined("or", (tree.relation(name, "=", each) for each in roots))
    return following.implies(old, listed, setting(old, assumed).domain, seconds).status == PROVED


def _is_extraneous(new: Rel, start: Rel | None, seconds: float) -> bool:
    """Is it a value that fails the first equation?"""
    name, value = new.sides
    if start is None or not isinstance(name, Sym) or new.ops != ("=",) or value.free:
        return False
    return _holds_at(start, "!=", name, value, seconds)


def _is_ruled_out(new: Rel, assumed: Assumptions) -> bool:
    """As x = -3 is by x > 0."""
    with suppress(InputError, Rejected, Unsure):
        return new.ops == ("=",) and setting(new, assumed).domain.given(fact_of(new)).is_empty()
    return False


def _is_passed(old: Rel, earlier: tuple[Earlier, ...], seconds: float) -> bool:
    """Has the text gone on to a relation in its letters that is neither it again nor one of its cases?"""
    later = itertools.takewhile(lambda each: each != old, (x.relation for x in reversed(earlier)))
    return any(
        following.implies(each, old, Domain(old.free), seconds).status != PROVED
        for each in later
        if each.free == old.free
        and len(old.free) == 1
        and (each.ops == ("=",)) == (old.ops == ("=",))
    )


def _multiplies_out(new: Rel) -> bool:
    """One side has brackets and the other is nearly their expansion, so it is meant as an identity."""
    for closed, opened in itertools.permutations(new.sides, 2):
        if isinstance(closed, tree.Mul | tree.Pow) and len(tree.terms_of(opened)) > 1:
            with suppress(Unsure):
                *counts, left_over = (
                    len(tree.terms_of(propose.rewritten("expand", e, Domain(new.free))))
                    for e in (closed, opened, closed - opened)
                )
                return left_over < min(counts)
    return False


def reason(
    new: Rel, earlier: tuple[Earlier, ...], assumed: Assumptions, seconds: float
) -> Step | None:
    """How it follows, if that is proved."""
    if not earlier or _is_ruled_out(new, assumed) or _multiplies_out(new):
        return None
    if any(each.base == Sym("i") for each in new.find(tree.Pow)):
        return None  # i^4 = 1 gives i^2 = 1 only if i is real
    for source in reversed(earlier):
        old, line, start, roots, *_ = source
        with suppress(Unsure, InputError, Rejected):
            if _is_passed(old, earlier, seconds):
                continue
            # A step on the way, such as squaring, may have let in a root that the first lacks.
            equations = list(dict.fromkeys((old, start or old)))
            if all(_solves(new, each, seconds) for each in equations):
                said, first = f"it solves the equation in line {line}", equations[-1]
                if _lacks_no_root(new.sides[0], first, roots, Assumptions(), seconds):
                    return Step(said, False, source)
                if assumed != Assumptions() and _lacks_no_root(
                    new.sides[0], first, roots, assumed, seconds
                ):
                    where = words(wording.domain_words(setting(first, assumed)))
                    return Step(f"{said}, where {where}", True, source)
            if _is_equivalent(new, old, seconds) and not _is_extraneous(new, start, seconds):
                kind = "equation" if old.ops == ("=",) else "inequality"
                return Step(f"it is equivalent to the {kind} in line {line}", False, source)
    return None


def _takes_pi_roughly(new: Rel, old: Rel, seconds: float) -> bool:
    """r = 7 after πr² = 154, as a book has it that takes 22/7 for π; or θ = 90 after 2θ = π."""
    if tree.PI not in old.walk() or tree.PI in new.walk():
        return False
    rough = (tree.replaced(old, {tree.PI: each}) for each in _SCHOOL_PIS)
    return any(following.implies(new, e, Domain(new.free), seconds).status == PROVED for e in rough)


def _may_be_rounded(
    new: Rel, old: Rel, decimals: set[tree.Num], domain: Domain, seconds: float
) -> bool:
    """Could its sides meet where the old ones do, with each decimal off by a unit of its last place?"""
    if new.ops[1:] or old.ops[1:] or len(decimals) > MAX_DECIMALS:
        return True
    moved = following.implies(Rel(("=",), old.sides), Rel(("=",), new.sides), domain, seconds)
    if moved.status != REFUTED:
        return moved.status != PROVED
    ends = ([(n, n + sign * tree.Num(1, n.places)) for sign in (-1, 1)] for n in decimals)
    gaps = (tree.replaced(new.sides[0] - new.sides[1], dict(x)) for x in itertools.product(*ends))
    values = [approximately(tree.substitute(gap, moved.place)) or 0 for gap in gaps]
    return min(values) <= 0 <= max(values)


def _may_be_nearest_whole(new: Rel, old: Rel, seconds: float) -> bool:
    """n = 15 after 7n = 100, or n = 330 after 3n = 1000: the old sides cross close by."""
    name, value = new.sides
    if new.ops != ("=",) or not isinstance(name, Sym) or not integer(value):
        return False
    number = numbers.shown(value, roughly=True)
    has_figures = number and abs(number.value) > 10 * number.unit  # 20 is no rounding of 24
    reach = tree.lift(number.unit / 2 if number and has_figures and number.unit > 1 else 1)
    gap = old.sides[0] - old.sides[1]
    below, above = (tree.substitute(gap, {name.name: x}) for x in (value - reach, value + reach))
    return _holds(below * above, "<", tree.ZERO, seconds)


def _may_be_in_thousands(new: Rel, old: Rel, seconds: float) -> bool:
    """x = 5000 after 2x = 10, where the working was in thousands."""
    name, value = new.sides
    if new.ops + old.ops != ("=", "=") or not isinstance(name, Sym) or not integer(value):
        return False
    return any(_holds_at(old, "=", name, value / scale, seconds) for scale in (10**3, 10**6))


def _is_case_of(new: Rel, old: Rel, seconds: float) -> bool:
    """As x - 2 = 0 is of x^2 + 2x = 8."""
    if new.free != old.free or new.ops + old.ops != ("=", "="):
        return False
    return following.implies(new, old, Domain(new.free), seconds).status == PROVED


def _is_radicand_bound(e: Rel) -> bool:
    """As in x - 2 >= 0 and 2 - x >= 0, which a display may list for a domain."""
    return e.ops == (">=",) and e.sides[1] == tree.ZERO and not e.has(tree.Pow)


def mistake(new: Rel, earlier: tuple[Earlier, ...], assumed: Assumptions, seconds: float) -> str:
    """Why it cannot follow from the relation just before it, if the text says or shows that it should.

    Merely losing a root, or gaining one, is no mistake here: the text may have a reason.
    """
    if not earlier or earlier[-1].link in ("", "listed") or new.ops[0] not in SIGNS:
        return ""
    old, line, link = earlier[-1].relation, earlier[-1].line, earlier[-1].link
    if len(new.free) != 1 or new.free != old.free or (new.ops == ("=",)) != (old.ops == ("=",)):
        return ""
    if link == "row" and _is_radicand_bound(old) and _is_radicand_bound(new):
        return ""
    with suppress(Unsure, InputError, Rejected):
        domain = setting(old + new, assumed).domain
        lost, gained = (
            following.implies(a, b, domain, seconds / 3) for a, b in ((old, new), (new, old))
        )
        if lost.status != REFUTED or gained.status != REFUTED:
            return ""
        decimals = {n for n in new.find(tree.Num) if n.places and n not in old.walk()}
        if decimals and _may_be_rounded(new, old, decimals, domain, seconds / 6):
            return ""
        if _may_be_nearest_whole(new, old, seconds / 6):
            return ""
        if _may_be_in_thousands(new, old, seconds / 6):
            return ""
        if any(_follows(new, each.relation, seconds / 6) for each in earlier[:-1]):
            return ""  # the slip was in the line between
        if any(_is_case_of(new, each.relation, seconds / 6) for each in earlier[:-1]):
            return ""  # the line between was another case
        if _takes_pi_roughly(new, old, seconds / 6):
            return ""
        # Rows that bound a letter from both sides may be a system.
        strictly = link == "next" or (link == "row" and new.ops != old.ops)
        slip = following.slip_behind(old, new, lost, seconds / 3, strictly)
        # The base, the degree sign or the percent sign may be left out on one line.
        has_convention = uses(old + new, "log", "sin", "cos", "tan", "degrees") or any(
            each.bottom == tree.Num(100) for each in new.find(tree.Div)
        )
        is_plain = new.ops == ("=",) and not has_convention and not decimals
        if slip is not None or (link == "drawn" and is_plain):
            at = words(quoting.place(lost))
            said = f"it does not follow from line {line}, which holds at {at} though this does not"
            return f"{said}. {words(slip.said).rstrip('.')}" if slip else said
    return ""
