"""Judge a relation by itself if that will do, and otherwise with more and more of what the text has said."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from symbolic.expr import tree
from symbolic.expr.errors import InputError, Unsure
from symbolic.expr.tree import Expr, Head, Sym
from symbolic.kernel import PROVED, REFUTED, UNDECIDED
from symbolic.kernel.logic.domain import Domain
from symbolic.methods.forms import polynomial
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.notation.reading.givens import Variable
from symbolic.notation.reading.setting import setting
from symbolic.notes import events, numbers, premises, solving, unknowns
from symbolic.notes.judge import judge
from symbolic.notes.memory import Given, Known
from symbolic.notes.premises import Premise
from symbolic.notes.question import SKIPPED, Cause, Finding, Question
from symbolic.notes.sides import INDEXED
from symbolic.notes.unknowns import MARK
from symbolic.search import propose
from symbolic.workers import clock

_READABLE = str.maketrans("ˍ", "_", MARK + INDEXED)
MAX_ROUNDS = 8  # of putting one definition into another


def readable(text: str) -> str:
    """Without the marks of the letters that stand for something else."""
    return text.translate(_READABLE)


def _exact(e: Expr) -> Expr:
    """A value that we put in is no rounding of the other side."""
    return tree.lift(e.value) if isinstance(e, tree.Num) else e.map(_exact)


def _taken(used: Iterable[Known]) -> set[Premise]:
    return {each for k in used for each in (k.premise, *k.rests_on)}


@dataclass(frozen=True)
class _Stage:
    """The two sides, with the facts that they now rest on."""

    sides: tuple[Expr, ...]
    premises: frozenset[Premise] = frozenset()
    firm: bool = True
    assumed: Assumptions = Assumptions()

    def with_values(self, values: Iterable[Known], numbers: bool) -> "_Stage":
        """A number is put in only for a letter that one side lacks, or a false identity might pass by luck."""
        stage, known = self, {str(each.name): each for each in values}
        for _ in range(MAX_ROUNDS):
            left, right = (e.free for e in stage.sides)
            names = {x for x in left | right if x in known and (known[x].value.free or MARK in x)}
            if numbers and not names:  # a formula may bring the letter to the side that lacks it
                names = set(left ^ right)
            used = [known[x] for x in sorted(names) if x in known]
            if not used:
                break
            sides = tuple(
                tree.substitute(e, {str(k.name): _exact(k.value) for k in used})
                for e in stage.sides
            )
            stage = _Stage(
                sides,
                stage.premises | _taken(used),
                stage.firm and all(k.firm for k in used),
                stage.assumed,
            )
        return stage


def _moving(stage: _Stage, values: list[Known]) -> _Stage:
    """After y = x^2, the y under a dx is no constant."""
    whole = tree.Add(stage.sides)
    variables = {e.var for e in whole.walk() if isinstance(e, tree.Binder | tree.Derivative)}
    used = {
        k.name: k
        for k in values
        if k.value.free & variables and str(k.name) in whole.free - variables
    }
    put = {name: k.value for name, k in used.items()}
    taken = stage.premises | _taken(used.values())
    return _Stage(tuple(tree.replaced(e, put) for e in stage.sides), taken, not used)


def _plain(e: Expr, given: Given) -> Expr:
    return unknowns.as_letters(unknowns.by_laws(e, bool(given.independent)))


def _gap(fact: Known, given: Given) -> Expr | None:
    """A fact about means or chances, as something that is 0. None if it is only the value of a name."""
    value = _plain(fact.value, given)
    if found := events.parts(fact.name, bool(given.independent)):
        top, bottom = map(unknowns.as_letters, found)
        return None if isinstance(top, Sym) and bottom == tree.ONE else top - value * bottom
    if isinstance(fact.name, Head) and fact.name.name in ("E", "Var", "SD", "Cov"):
        name = _plain(fact.name, given)
        return name**2 - value**2 if fact.name.name == "SD" else name - value
    return None


def _solved(given: Given) -> list[Known]:
    """Each fact as the value of one letter: the highest moment, or the smallest event, that is still open."""
    found: list[Known] = []

    def simplest_first(each: Known) -> tuple[bool, int]:
        return isinstance(each.name, Head) and each.name.name != "E", len(str(each.name))

    for fact in sorted(given.values, key=simplest_first):
        with suppress(Unsure):
            if (gap := _gap(fact, given)) is None:
                name, value = (_plain(e, given) for e in (fact.name, fact.value))
                found += [fact._replace(name=name, value=value)] * (str(name) not in value.free)
                continue
            gap = propose.rewritten("expand", gap, Domain(gap.free))
            still_open = {x for x in gap.free if MARK in x} - {str(each.name) for each in found}
            for x in sorted(sorted(still_open), key=len, reverse=True)[:1]:
                line = polynomial(gap, x, Domain(gap.free))
                if line and len(line) == 2:
                    found.append(fact._replace(name=Sym(x), value=-line[0] / line[1]))
    return found


def _distributed(q: Question, given: Given, seconds: float) -> Iterator[_Stage | None]:
    """One stage for each thing that the distributions may mean, the usual one first.

    None stands for those that cannot be listed or worked out.
    """
    whole, variables = tree.Add((q.left, q.right)), [v for v, _ in given.variables]
    letters = unknowns.random_letters(whole)
    if (
        not letters
        or not letters <= {v.name for v in variables}
        or (len(letters) > 1 and not given.independent)
    ):
        return
    ways: list[tuple[list[Variable], Expr]] = [(variables, whole)]
    for i, v in enumerate(variables):
        others = unknowns.rivals(v)
        ways += [
            (
                [*variables[:i], rival.variable, *variables[i + 1 :]],
                tree.substitute(whole, {v.name: Sym(v.name) - rival.shift}),
            )
            for rival in others or ()
        ]
    for each, e in ways:
        found = unknowns.by_distributions(e, each, q.assumed, seconds / 2)
        taken = frozenset(premises.distribution(*each) for each in given.variables)
        if len(letters) > 1:
            taken |= {Premise(given.independent, "independence")}
        yield found and _Stage(
            tuple(map(unknowns.as_letters, found[0].children)), taken, True, found[1]
        )
    if any(unknowns.rivals(v) is None for v in variables):
        yield None


def _with_conventions(finding: Finding, given: Given) -> Finding:
    said = (
        f"for {v.name} {rival.usual}"
        for v, _ in given.variables
        for rival in unknowns.rivals(v) or ()
    )
    return finding._replace(reason="; here ".join((finding.reason, *said)))


def _in_ranges(stage: _Stage, given: Given) -> _Stage:
    """Where ranges contradict each other, as the cases of a proof do, the older ones go."""
    letters = stage.sides[0].free | stage.sides[1].free
    ranges = [(r, line) for r, line in given.ranges if r.free <= letters]
    kinds = tuple((name, whole) for name, whole in given.kinds if name in letters)
    for dropped in range(len(ranges) + 1):
        assumed = Assumptions(kinds, tuple(r for r, _ in ranges[dropped:])) | stage.assumed
        with suppress(InputError):
            setting(tree.Add(stage.sides), assumed)
            taken = stage.premises | {Premise(line) for _, line in ranges[dropped:]}
            return _Stage(stage.sides, taken, stage.firm and not dropped, assumed)
    return stage


def _letters(stage: _Stage) -> frozenset[str]:
    """Those whose range the text gives, so that none may be guessed for them."""
    return stage.assumed.scope.letters


def _by_chances(q: Question, stage: _Stage, given: Given) -> Question:
    """P(A | B) = 0.3 defines nothing if the chances already given fix its value."""
    is_fixed = not tree.Add(stage.sides).free and all(k.name != q.left for k in given.values)
    is_general = q.is_of_any_events and len(events.names(q.left)) > 1
    if (
        events.names(q.left)
        and (is_fixed or is_general)
        and not (given.independent or q.hypothesis)
    ):
        return replace(q, names_a_value=False)
    return q


def _may_be_rounded(stage: _Stage, given: Given) -> bool:
    used = (k.value for k in given.values if k.premise in stage.premises)
    if tree.Add(stage.sides).free or not any(n.places > 1 for e in used for n in e.find(tree.Num)):
        return False
    return 0.98 < (numbers.ratio(*stage.sides) or 0) < 1.02


def _judged(q: Question, stage: _Stage, seconds: float, proving: bool = False) -> Finding:
    asked = replace(
        q, left=stage.sides[0], right=stage.sides[1], told=stage.assumed, proving=proving
    )
    if q.concluded and stage.premises:
        is_new = q.names_a_value and not asked.left.free & asked.right.free
        asked = replace(asked, in_calculation=True, names_a_value=is_new)
    finding = judge(asked, seconds)
    return finding._replace(premises=stage.premises) if finding.status != SKIPPED else finding


def _is_rational_in_chances(q: Question) -> bool:
    """Such an equation that is no identity fails for some events, as their chances fill an open set."""
    kinds = (tree.Add, tree.Neg, tree.Mul, tree.Div, tree.Num)
    parts = (part for side in (q.left, q.right) for part in side.walk())
    return q.op == "=" and all(isinstance(x, kinds) or events.names(x) for x in parts)


def _only_moments(
    q: Question, stage: _Stage, given: Given, finding: Finding, seconds: float
) -> Finding:
    """Unknowns are free only if they are the moments of variables of which nothing more is said."""
    whole = tree.Add((q.left, q.right))
    opaque = [x for x in tree.Add(stage.sides).free if MARK in x and not x.startswith(MARK + "E[")]
    if finding.status != REFUTED or not any(MARK in x for e in stage.sides for x in e.free):
        return finding
    if q.is_of_any_events and _is_rational_in_chances(
        q
    ):  # its point may be one that no events have
        return Finding(
            REFUTED,
            "it fails for some events: the two sides are different formulas in their chances",
        )
    if opaque or any(not any(MARK in x for x in e.free) for e in stage.sides):
        return Finding(SKIPPED, "it takes its value from the model, not from algebra")
    if len(unknowns.random_letters(whole)) > 1 and not given.independent:
        apart = _Stage(tuple(_plain(e, given._replace(independent=1)) for e in (q.left, q.right)))
        if _judged(q, apart, seconds).status != REFUTED:
            return Finding(SKIPPED, "it holds if the variables are independent")
    return finding


def _stages(q: Question, given: Given, seconds: float) -> Finding:
    q = replace(q, exact=frozenset(n for k in given.values for n in k.value.find(tree.Num)))
    values, first = _solved(given), _Stage(tuple(_plain(e, given) for e in (q.left, q.right)))
    if given.independent:
        without = given._replace(independent=0)
        said, anyway = frozenset([Premise(given.independent, "independence")]), _solved(without)
        values = [k if k in anyway else k._replace(rests_on=k.rests_on | said) for k in values]
        if first.sides != tuple(_plain(e, without) for e in (q.left, q.right)):
            first = replace(first, premises=said)
    first = _moving(first, values)
    defined = first.with_values(values, numbers=False)
    stages = [
        first,
        defined,
        _in_ranges(defined, given),
        first.with_values(values, numbers=True),
    ]
    stages = list(dict.fromkeys(stages))
    for stage in stages[:-1]:
        asked = replace(q, described=_letters(_in_ranges(stage, given)) - _letters(stage))
        if (finding := _judged(asked, stage, seconds / 4, proving=True)).status == PROVED:
            return finding
    last = _in_ranges(stages[-1], given)
    finding = _judged(_by_chances(q, last, given), last, seconds)
    if finding.status == PROVED:
        return finding
    if finding.status == REFUTED and _may_be_rounded(last, given):
        reason = "not exact, but the values given earlier may be rounded"
        return Finding(SKIPPED, reason, cause=Cause.ROUNDING)
    drawn = []
    for each in _distributed(q, given, seconds / 2):
        drawn.append(
            each
            and _judged(
                replace(q, names_a_value=False, in_calculation=True, is_computed=True),
                _in_ranges(each.with_values(values, numbers=True), given),
                seconds / 4,
            )
        )
        if drawn[-1] and drawn[-1].status == PROVED:
            if drawn[1:]:
                return Finding(SKIPPED, "it holds only by another convention for the distribution")
            return _with_conventions(drawn[-1], given)
    if drawn and all(each and each.status == REFUTED for each in drawn):
        return drawn[0] or finding
    if finding.status == REFUTED and not last.firm:
        last = _in_ranges(first, given)
        finding = _judged(q, last, seconds / 4)
        if finding.status == REFUTED and not first.firm:
            return Finding(SKIPPED, "it may rest on a definition")
    if finding.status == REFUTED and drawn and not any(drawn):
        return Finding(SKIPPED, "it may rest on the distribution, which was not worked out")
    if finding.status == REFUTED and drawn:
        return Finding(SKIPPED, "it may rest on another convention for the distribution")
    return _only_moments(q, last, given, finding, seconds / 4)


class Reading(NamedTuple):
    """One way to read both sides."""

    left: Expr
    right: Expr
    supposed: str = ""
    proves: bool = True  # or it only keeps an alarm from being raised


def _best_first(finding: Finding) -> tuple[bool, bool]:
    return finding.status != PROVED, finding.status == REFUTED


def _as_read(q: Question, reading: Reading, given: Given, seconds: float) -> Finding:
    q = replace(q, left=reading.left, right=reading.right)
    # The word "independent" may be about other events than these.
    has_events = given.independent and any(map(events.names, q.statement.walk()))
    cases = [given._replace(independent=0), given] if has_events else [given]
    finding = min((_stages(q, each, seconds) for each in cases), key=_best_first)
    if reading.supposed and finding.status in (PROVED, REFUTED):
        finding = finding._replace(reason=f"{finding.reason}; here {reading.supposed}")
    return finding._replace(statement=q.statement)


def in_context(q: Question, readings: tuple[Reading, ...], given: Given, seconds: float) -> Finding:
    """It is a mistake only if it fails in each reading, and a proof says which one it is of."""
    findings = []
    for reading in (each for each in readings if each.proves):
        findings.append(_as_read(q, reading, given, seconds))
        if findings[-1].status == PROVED:
            break
    finding = min(findings, key=_best_first)
    for reading in (each for each in readings if not each.proves):
        if finding.status != REFUTED:
            break
        overruns = clock.state.overruns
        other = _as_read(q, reading, given, seconds / 4)
        if other.status != REFUTED and clock.state.overruns > overruns:
            other = _as_read(q, reading, given, seconds / 2)  # with the first try's caches
            if other.status == UNDECIDED:
                return Finding(SKIPPED, f"it fails as read, but perhaps not if {reading.supposed}")
        if other.status == PROVED or other.cause is Cause.ROUNDING:
            return Finding(SKIPPED, f"it fails as read, but not if {reading.supposed}")
    if (
        finding.status == REFUTED
        and given.before
        and _as_read(q, readings[0], given.before, seconds / 4).status == PROVED
    ):
        return Finding(SKIPPED, "it holds if what was said before still does")
    is_open = finding.status == SKIPPED and not readings[0].supposed
    ranges = Assumptions(given.kinds, tuple(r for r, _ in given.ranges)) | q.assumed
    if is_open and (step := solving.reason(q.statement, q.earlier, ranges, seconds / 8)):
        limits = {Premise(line) for _, line in given.ranges if step.needs_ranges}
        return Finding(PROVED, step.reason, premises=step.source.defined | limits, is_step=True)
    is_supposed = q.hypothesis and not q.to_solve and not q.is_drawn
    is_plain = not (q.doubt or is_supposed or q.has_remainder or q.precision)
    if (
        is_open
        and is_plain
        and (reason := solving.mistake(q.statement, q.earlier, q.told | q.assumed, seconds / 3))
    ):
        return Finding(REFUTED, reason, premises=q.earlier[-1].defined, is_step=True)
    return finding
