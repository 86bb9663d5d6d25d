"""Judge a relation by itself if that will do, and otherwise with more and more of what the text has said."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from symbolic.expr import tree
from symbolic.expr.errors import InputError, Unsure
from symbolic.expr.tree import Expr, Head, Sym
from symbolic.kernel import PROVED, REFUTED
from symbolic.kernel.logic.domain import Domain
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.notation.reading.setting import setting
from symbolic.notes import unknowns
from symbolic.notes.judge import SKIPPED, Finding, Question, judge
from symbolic.notes.memory import Given, Known
from symbolic.notes.unknowns import MARK
from symbolic.search import propose
from symbolic.worked.forms import polynomial

MAX_ROUNDS = 6  # of putting one definition into another


@dataclass(frozen=True)
class _Stage:
    """The two sides, with the lines that they now rest on."""

    sides: tuple[Expr, ...]
    lines: frozenset[int] = frozenset()
    firm: bool = True
    assumed: Assumptions = Assumptions()

    def with_values(self, values: Iterable[Known], numbers: bool) -> "_Stage":
        """A number is put in only for a letter that one side lacks, or a false identity might pass by luck."""
        stage, known = self, {str(each.name): each for each in values}
        for _ in range(MAX_ROUNDS):
            left, right = (e.free for e in stage.sides)
            names = (left ^ right if numbers else frozenset()) | {
                x for x in left | right if x in known and (known[x].value.free or MARK in x)
            }
            used = [known[x] for x in sorted(names) if x in known]
            if not used:
                break
            sides = tuple(
                tree.substitute(e, {str(k.name): k.value for k in used}) for e in stage.sides
            )
            stage = _Stage(
                sides,
                stage.lines | {k.line for k in used},
                stage.firm and all(k.firm for k in used),
                stage.assumed,
            )
        return stage


def _plain(e: Expr, given: Given) -> Expr:
    return unknowns.as_letters(unknowns.by_laws(e, given.independent))


def _solved(given: Given) -> list[Known]:
    """Each fact as the value of one letter. A fact about means gives the highest power that is still open."""
    found: list[Known] = []
    for fact in sorted(
        given.values,
        key=lambda each: (
            isinstance(each.name, Head) and each.name.name != "E",
            len(str(each.name)),
        ),
    ):
        with suppress(Unsure):
            name, value = (_plain(e, given) for e in (fact.name, fact.value))
            if not isinstance(fact.name, Head) or fact.name.name not in ("E", "Var", "SD", "Cov"):
                found += [fact._replace(name=name, value=value)] * (str(name) not in value.free)
                continue
            gap = name**2 - value**2 if fact.name.name == "SD" else name - value
            gap, taken = (
                propose.rewritten("expand", gap, Domain(gap.free)),
                {str(each.name) for each in found},
            )
            for x in sorted(
                (x for x in gap.free if MARK in x and x not in taken), key=len, reverse=True
            )[:1]:
                line = polynomial(gap, x, Domain(gap.free))
                found += (
                    [fact._replace(name=Sym(x), value=-line[0] / line[1])]
                    if line and len(line) == 2
                    else []
                )
    return found


def _distributed(q: Question, given: Given, seconds: float) -> Iterator[_Stage | None]:
    """One stage for each thing that the distributions may mean. None stands for those that cannot be listed."""
    whole, variables = tree.Add((q.left, q.right)), [v for v, _ in given.variables]
    letters = unknowns.random_letters(whole)
    if (
        not letters
        or not letters <= {v.name for v in variables}
        or (len(letters) > 1 and not given.independent)
    ):
        return
    ways = [(variables, whole)]
    for i, v in enumerate(variables):
        others = unknowns.conventions(v)
        ways += [
            (
                [*variables[:i], w, *variables[i + 1 :]],
                tree.substitute(whole, {v.name: Sym(v.name) - shift}),
            )
            for w, shift in others or ()
        ]
        yield from [None] * (others is None)
    for each, e in ways:
        found = unknowns.by_distributions(e, each, q.assumed, seconds / 2)
        lines = frozenset(line for _, line in given.variables)
        yield found and _Stage(
            tuple(map(unknowns.as_letters, found[0].children)), lines, True, found[1]
        )


def _in_ranges(stage: _Stage, given: Given, values: list[Known]) -> _Stage:
    letters = stage.sides[0].free | stage.sides[1].free
    ranges = [(r, line) for r, line in given.ranges if r.free <= letters]
    kinds = tuple((name, whole) for name, whole in given.kinds if name in letters)
    assumed = Assumptions(kinds, tuple(r for r, _ in ranges)) | stage.assumed
    try:
        setting(tree.Add(stage.sides), assumed)
    except InputError:
        return stage
    return replace(stage, assumed=assumed, lines=stage.lines | {line for _, line in ranges})


def _judged(q: Question, stage: _Stage, seconds: float, proving: bool = False) -> Finding:
    asked = replace(
        q, left=stage.sides[0], right=stage.sides[1], told=stage.assumed, proving=proving
    )
    if q.concluded and stage.lines:
        asked = replace(asked, in_calculation=True)
    finding = judge(asked, seconds)
    return (
        finding._replace(lines=tuple(sorted(stage.lines))) if finding.status != SKIPPED else finding
    )


def _only_moments(
    q: Question, stage: _Stage, given: Given, finding: Finding, seconds: float
) -> Finding:
    """Unknowns are free only if they are the moments of variables of which nothing more is said."""
    whole = tree.Add((q.left, q.right))
    opaque = [x for x in tree.Add(stage.sides).free if MARK in x and not x.startswith(MARK + "E[")]
    if finding.status != REFUTED or not any(MARK in x for e in stage.sides for x in e.free):
        return finding
    if opaque or any(not any(MARK in x for x in e.free) for e in stage.sides):
        return Finding(SKIPPED, "it takes its value from the model, not from algebra")
    if len(unknowns.random_letters(whole)) > 1 and not given.independent:
        apart = _Stage(
            tuple(_plain(e, given._replace(independent=True)) for e in (q.left, q.right))
        )
        if _judged(q, apart, seconds).status != REFUTED:
            return Finding(SKIPPED, "it holds if the variables are independent")
    return finding


def _stages(q: Question, given: Given, seconds: float) -> Finding:
    values, first = _solved(given), _Stage(tuple(_plain(e, given) for e in (q.left, q.right)))
    defined = first.with_values(values, numbers=False)
    stages = [
        first,
        defined,
        _in_ranges(defined, given, values),
        first.with_values(values, numbers=True),
    ]
    stages = list(dict.fromkeys(stages))
    for stage in stages[:-1]:
        if (finding := _judged(q, stage, seconds / 4, proving=True)).status == PROVED:
            return finding
    last = _in_ranges(stages[-1], given, values)
    finding = _judged(q, last, seconds / 2)
    if finding.status == PROVED:
        return finding
    drawn = []
    for each in _distributed(q, given, seconds / 2):
        drawn.append(
            each
            and _judged(
                replace(q, names_a_value=False, in_calculation=True),
                _in_ranges(each.with_values(values, numbers=True), given, values),
                seconds / 4,
            )
        )
        if drawn[-1] and drawn[-1].status == PROVED:
            return drawn[-1]
    if drawn and all(each and each.status == REFUTED for each in drawn):
        return drawn[0] or finding
    if finding.status == REFUTED and not last.firm:
        last = _in_ranges(first, given, values)
        finding = _judged(q, last, seconds / 4)
    if finding.status == REFUTED and drawn:
        return Finding(SKIPPED, "it may rest on another convention for the distribution")
    return _only_moments(q, last, given, finding, seconds / 4)


def in_context(
    q: Question, others: tuple[tuple[Expr, Expr], ...], given: Given, seconds: float
) -> Finding:
    """`others` are further readings of the sides. It is a mistake only if it fails in each."""
    findings = [
        _stages(replace(q, left=a, right=b), given, seconds)
        for a, b in ((q.left, q.right), *others)
    ]
    findings.sort(key=lambda each: (each.status != PROVED, each.status == REFUTED))
    plain = (text.replace(MARK, "").replace("ˍ", "_") for text in findings[0][1:3])
    return findings[0]._replace(**dict(zip(("reason", "correct"), plain, strict=True)))
