"""Decide one relation from a document. A false alarm is worse than a miss."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from flint import fmpq

from symbolic.derivation import wording
from symbolic.expr import tree
from symbolic.expr.errors import InputError, Unsure
from symbolic.expr.tree import Expr, Sym, relation
from symbolic.kernel import PROVED, REFUTED, UNDECIDED, Counterexample, refute
from symbolic.kernel.logic.statement import Claim
from symbolic.methods.summand import Summand
from symbolic.notation.prose import words
from symbolic.notation.reading.assumptions import Assumptions, assumptions
from symbolic.notation.reading.binders import whole_letters
from symbolic.notation.reading.setting import Setting, claim_of, setting, tacit
from symbolic.notes import arithmetic, letters, numbers
from symbolic.notes.letters import Equation
from symbolic.notes.question import SKIPPED, Cause, Finding, Question, found
from symbolic.notes.unknowns import MARK
from symbolic.search.decide import decide

WHOLE_LETTERS = frozenset("ijkmnN")


def judge(q: Question, seconds: float) -> Finding:
    has_letters = bool(q.left.free | q.right.free)
    if q.op in ("==", "|"):
        finding = _divisibility(q, seconds)
    else:
        finding = (_with_letters if has_letters else arithmetic.judge)(q, seconds)
    guessed = q.statement.free & WHOLE_LETTERS - q.described - (q.told | q.assumed).names
    guessed -= _counting(q.statement) - q.not_counts
    if finding.status == PROVED and guessed and q.op not in ("==", "|"):
        finding = _with_letters(replace(q, described=q.described | guessed), seconds)
        if finding.status != PROVED:
            return Finding(SKIPPED, f"it holds if {min(guessed)} is a count, which it may not be")
    if q.names_a_value and (finding.status == REFUTED or finding.cause is Cause.BARE_NUMBERS):
        return Finding(SKIPPED, "a definition or a condition")
    if finding.cause is Cause.UNDEFINED and q.statement.has(tree.Cases):
        return Finding(SKIPPED, "a function is used outside the range that it was defined on")
    if finding.status == REFUTED and q.to_solve:
        reason = f"it fails as read, but it may be an equation to solve ('{q.to_solve}')"
        return Finding(SKIPPED, reason, cause=Cause.TO_SOLVE)
    if finding.status == REFUTED and q.doubt:
        return Finding(SKIPPED, f"it fails as read, but {q.doubt}")
    return finding


def _counting(e: Expr) -> frozenset[str]:
    """The letters that stand where a count does: in an index, a factorial or an exponent, or beside π."""
    places = (each.exponent for each in e.find(tree.Pow))
    turns = (each for each in e.find(tree.Mul) if tree.PI in each.children)
    calculus = (each for each in e.walk() if isinstance(each, tree.Binder | tree.Head))
    return whole_letters(e, strictly=False) | tree.Add((*places, *turns, *calculus)).free


def _divisibility(q: Question, seconds: float) -> Finding:
    e, names = q.statement, q.statement.free
    whole = (
        assumptions([f"{name} natural" for name in sorted(names - q.told.names) if name.isalnum()])
        | q.told
        | q.assumed
    )
    finding = found(decide(claim_of(e, setting(e, whole).domain), seconds / 2).verdict)
    if (
        finding.status != PROVED
        and names
        and not (q.universal and not q.hypothesis and q.told.relations)
    ):
        return Finding(SKIPPED, "a divisibility that may be a hypothesis")
    return finding


def _setting(q: Question) -> tuple[Setting, bool]:
    """The domain, and whether the author stated all of it."""
    e = relation(q.left, "=", q.right)
    stated = q.assumed.names.union(*(each.free for each in q.assumed.relations))
    if e.free <= stated:
        return setting(e, q.assumed), True
    q = replace(q, assumed=q.told | q.assumed)
    if e.free <= stated | (q.quantified - WHOLE_LETTERS) and not e.has(tree.Sum, tree.Product):
        return setting(e, q.assumed), True
    variables = {each.var for each in e.find(tree.Derivative)}
    whole = sorted(e.free & WHOLE_LETTERS - q.assumed.names - q.described - variables)[::-1]
    assumed = q.assumed
    for name in whole:
        with suppress(InputError):  # the text may have said that it is negative
            setting(e, guessed := assumptions(f"{name} natural") | assumed)
            assumed = guessed
    convergent = (each for each in _convergent(e) if not each.free <= q.ranged)
    for each in [*tacit(e, setting(e, assumed).domain), *convergent]:
        with suppress(InputError):
            setting(e, wider := assumed | Assumptions((), (each,)))
            assumed = wider
    return setting(e, assumed), False


def _convergent(e: Expr) -> Iterator[tree.Rel]:
    """An author takes for granted that a series converges."""
    for series in e.find(tree.Sum):
        summand = Summand(series)
        if series.high == tree.INFINITY and not summand.factorials and summand.ratio().free:
            chances = summand.ratio().free & {"p", "q"}
            yield from (relation(0, "<", Sym(name), "<", 1) for name in sorted(chances))
            yield from [] if chances else [relation(-1, "<", summand.ratio(), "<", 1)]


def _with_letters(q: Question, seconds: float) -> Finding:
    sides = (q.left, q.right)
    if q.op == "~=":
        return Finding(SKIPPED, "an approximation in letters")
    if any(isinstance(a, Sym) and a.name not in b.free for a, b in (sides, sides[::-1])):
        return Finding(SKIPPED, "a definition or a condition")
    match q.left, q.op:
        case tree.Call("abs", (Sym(),)), "<" | "<=" if not q.right.free:
            return Finding(SKIPPED, "a definition or a condition")  # a range, as x < 1 is
    points = [each.point.free for each in q.statement.find(tree.Indefinite)]
    if points and not frozenset.intersection(*points):  # one would count as a constant
        return Finding(SKIPPED, "the integrals are in letters that the text does not connect")
    where, stated = _setting(q)
    try:
        claim = claim_of(q.statement, where.domain)
    except InputError as error:
        return Finding(SKIPPED, str(error))
    if q.statement.has(tree.Indefinite):
        sides, q = claim.sides, replace(q, in_calculation=True)
    agreements, failures = letters.typically(sides, where.domain) if q.op == "=" else (0, [])
    evaluates = letters.evaluates_something(claim) and not (
        q.hypothesis and letters.balances(claim)
    )
    is_closed = q.statement.has(tree.Indefinite) or q.statement.free <= q.quantified
    differ = sides[0].free != sides[1].free and not is_closed
    lost = differ and q.in_calculation and letters.has_lost_a_letter(sides)
    if not stated and failures and (q.proving or (differ and not evaluates and not lost)):
        return Finding(SKIPPED, "the sides have different letters, so it may rest on a definition")
    verdict = decide(
        claim, seconds * (0.8 if q.op == "=" else 0.6), hunting=not q.proving or q.op != "="
    ).verdict
    if verdict.status == PROVED:
        provided, scope = (
            words(wording.provisos(verdict)),
            f"where {words(wording.domain_words(where))}",
        )
        needed = wording.condition_words(verdict.conditions, claim.domain)
        if any(each.free and each.free <= q.ranged for each, _ in needed):
            return Finding(SKIPPED, f"it needs {provided}, which the stated range does not give")
        if any(MARK in name for name in where.domain.names) and not q.told.relations:
            scope = "whatever values its unknowns have"
        return Finding(PROVED, scope + f", provided {provided}" * bool(provided))
    ranged = (
        q.universal and not q.hypothesis and q.statement.free <= tree.Add(q.told.relations).free
    )
    if q.op != "=" and not ((stated and not differ) or ranged):
        return Finding(SKIPPED, "an inequality that may be a hypothesis")
    if verdict.status == UNDECIDED or q.op != "=":
        return found(verdict)
    if any(map(numbers.has_decimals, sides)) and _nearly_equal(sides, failures):
        reason = "not exact, but rounded coefficients would explain it"
        return Finding(SKIPPED, reason, cause=Cause.ROUNDING)
    if not stated and (agreements or not failures):
        return Finding(
            SKIPPED, f"it fails only on part of a domain that we guessed: {found(verdict).reason}"
        )
    if excuse := _excuse(q, claim, evaluates, stated, differ and not lost):
        return excuse
    if found(verdict).cause is Cause.UNDEFINED and q.quantified and not failures:
        return Finding(SKIPPED, "it fails only where a side is undefined")
    if found(verdict).cause is Cause.UNDEFINED and failures and not q.assumed.names:
        with suppress(Unsure):  # show the reader two values that differ
            verdict = refute(claim, Counterexample(failures[0]))
    return found(verdict)._replace(correct=letters.simplest(q.left, where.domain, seconds / 4))


def _nearly_equal(sides: Equation, points: list[dict[str, fmpq]]) -> bool:
    at = (
        [tree.substitute(e, {n: tree.lift(x) for n, x in point.items()}) for e in sides]
        for point in points[:3]
    )
    return all(0.97 < (numbers.ratio(*pair) or 1) < 1.03 for pair in at)


def _excuse(
    q: Question, claim: Claim, evaluates: bool, stated: bool, differ: bool
) -> Finding | None:
    """Why a false equation in letters may be no mistake."""
    if not evaluates and differ and not (stated and q.left.free and q.right.free):
        return Finding(SKIPPED, "the sides have different letters, so it may rest on a definition")
    if not evaluates and not stated:
        if q.hypothesis:
            return Finding(
                SKIPPED, f"it is no identity, but may be a hypothesis ('{q.hypothesis}')"
            )
        if not (q.in_calculation or q.universal or letters.looks_like_identity(claim)):
            reason = "it is no identity, but may be an equation to solve"
            return Finding(SKIPPED, reason, cause=Cause.TO_SOLVE)
    if not stated and (guess := letters.untold_definition(claim)):
        return Finding(SKIPPED, f"it holds if {relation(guess[0], '=', guess[1])}")
    ranging = q.quantified  # an equation in these letters alone is about something else
    if evaluates or q.statement.has(tree.Indefinite):
        ranging |= claim.domain.integers | {each.var for each in q.statement.find(tree.Pointed)}
    given = letters.follows_from(
        claim, [each for each in q.elsewhere if not each[0].free | each[1].free <= ranging]
    )
    if given is None:
        return None
    return Finding(SKIPPED, f"it holds given {relation(given[0], '=', given[1])}, stated elsewhere")
