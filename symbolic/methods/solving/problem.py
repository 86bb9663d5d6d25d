"""Solve a relation or a system: its cases, its answer, and the results that are recorded."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from symbolic.derivation import wording
from symbolic.derivation.law import Move
from symbolic.derivation.step import Answer, Checked, Step
from symbolic.derivation.working import Working
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.tidy import tidy
from symbolic.expr.tree import FALSE, INFINITY, TRUE, Expr, Rel, Sym, relation
from symbolic.kernel.logic.condition import folded, necessities
from symbolic.kernel.logic.domain import Unsettled
from symbolic.methods import cases, laws
from symbolic.methods.cases import Case
from symbolic.methods.solver import work_out
from symbolic.methods.solving import sets, single, systems
from symbolic.methods.solving.lines import conjuncts, write
from symbolic.methods.solving.sets import Piece
from symbolic.methods.solving.unknown import Unknown, both, either
from symbolic.notation.prose import Prose, listed, prose
from symbolic.numeric import digits
from symbolic.pages.handout import has_decimal
from symbolic.pages.model import Result

SOLUTIONS, VALUE, LEAST = "solutions", "value", "least"


def _worked_out(w: Working, asked: Expr, letter: Sym) -> Expr:
    """With each integral, limit, derivative and sum worked out, where that can be done."""
    values: dict[Expr, Expr] = {}
    for part in (
        dict.fromkeys(tree.outermost(asked, tree.Binder)) if not asked.has(tree.Cases) else ()
    ):
        with w.trial():
            work_out(w.start(part))
            values[part] = w.line
    if not values:
        return asked
    with w.trial():
        return write(w, asked, Move(tree.replaced(asked, values), "put that in"), letter.name)
    return asked


def _record_single(w: Working, x: Unknown, found: single.Found) -> Expr:
    pieces, is_whole = found.pieces, single.is_whole(x)
    answer = sets.condition_of(pieces, x.letter)
    is_sure = not is_whole or all(w.context.is_whole(p.low) for p in pieces if p.low != -INFINITY)
    if found.is_all and len(pieces) == 1 and pieces[0].is_point and is_sure:
        w.results[VALUE] = pieces[0].low
    if pieces and pieces[0].has_low and is_sure and _is_least(x, pieces):
        w.results[LEAST] = pieces[0].low
    if found.is_all:
        w.results[SOLUTIONS] = tree.Solutions(answer, (x.letter.name,), is_whole)
    return answer


def _is_least(x: Unknown, pieces: list[Piece]) -> bool:
    """Pieces with letters may be in any order, or empty."""
    first, *others = pieces
    later = [*(piece.low for piece in others), first.high]
    if not tree.Add((first.low, *later)).free:
        return True
    return all(e == INFINITY or (e != -INFINITY and x.surely(e - first.low, ">=")) for e in later)


def _record_system(w: Working, found: list[Expr], names: tuple[str, ...]) -> Expr:
    answer = either(*found)
    is_whole = w.context.setting(tree.Add(tuple(map(Sym, names)))).domain.integers.issuperset(names)
    w.results[SOLUTIONS] = tree.Solutions(answer, names, is_whole)
    links = [link for each in found if isinstance(each, Rel) for link in each.links()]
    values = {
        str(r.sides[0]): r.sides[1]
        for r in links
        if r.ops == ("=",) and r.sides[1].free.isdisjoint(names)
    }
    whole = w.context.setting(tree.Add(tuple(map(Sym, names)))).domain.integers
    is_sure = all(w.context.is_whole(e) for name, e in values.items() if name in whole)
    if len(found) == 1 and set(values) == set(names) and is_sure:
        w.results.update(values)
    return answer


def _has_no_meaning(x: Unknown, asked: Expr, values: Mapping[str, Expr]) -> bool:
    """As x/a = 2 has none in the case a = 0. It is said at once, so that no line shows x/0."""
    for need in (need for atom in conjuncts(asked) for need in necessities(atom)):
        if not need.expr.free.isdisjoint(values) and x.surely(*need.negated()):
            with x.w.trial():
                move = Move(FALSE, "it has a meaning only if {}", wording.solved(need))
                write(x.w, asked, move, x.letter.name)
                return True
    return False


def _case(w: Working, asked: Expr, letters: Sequence[Sym], values: Mapping[str, Expr]) -> Expr:
    has_decimals = any(number.places for number in asked.find(tree.Num))
    unknowns = [Unknown(w, letter, has_decimals) for letter in letters]
    names = tuple(letter.name for letter in letters)
    if _has_no_meaning(unknowns[0], asked, values):
        if unknowns[1:]:
            return tree.Solutions(_record_system(w, [], names), names)
        return tree.Solutions(_record_single(w, unknowns[0], single.Found([])), names)
    if values and (put := tidy(tree.substitute(asked, values))) != asked:
        with w.trial():
            given = listed(relation(Sym(name), "=", e) for name, e in values.items())
            asked = write(w, asked, Move(put, laws.PUT, given), letters[0].name)
    asked = _worked_out(w, asked, letters[0])
    if unknowns[1:]:
        answer = _record_system(w, systems.solve(w, asked, unknowns), names)
    else:
        answer = _record_single(w, unknowns[0], single.solve(unknowns[0], asked))
    return tree.Solutions(answer, names)


def _look_up(w: Working, value: Expr) -> None:
    """Each normal quantile as tables give it. The kernel checks the rounding."""
    quantiles = (e for e in value.find(tree.Call) if e.name == "Phiinv" and not e.free)
    for e in dict.fromkeys(quantiles):
        if e == value:  # the box shows its decimal
            return
        with w.trial():
            number = digits.fixed(e, 4)
            close = w.prove(relation(tree.call("abs", e - number), "<=", tree.Num(5, 5)))
            move = Move(number, "rounded" if number.has(tree.Pow) else "to 4 decimal places")
            w.say("From the normal table,")
            w.entries.append(Step(relation(e, "~=", number), move, Checked((close,)), w.context))


def _box(w: Working, results: Mapping[str, Expr], letters: Sequence[Sym]) -> None:
    x, found = letters[0], results.get(SOLUTIONS)
    if not isinstance(found, tree.Solutions):
        w.say(
            "This is the least solution. It has not been shown which larger numbers are solutions."
        )
        w.entries.append(Answer(((x, results[LEAST]),), w.context))
    elif found.condition == FALSE:
        w.say("There is no solution.", lead="Answer")
    elif found.condition == TRUE:
        w.say("Every value of {} is a solution.", listed(letters), lead="Answer")
    elif VALUE in results:
        _look_up(w, results[VALUE])
        w.entries.append(Answer(((x, results[VALUE]),), w.context))
    elif all(letter.name in results for letter in letters):
        w.entries.append(Answer(tuple((x, results[x.name]) for x in letters), w.context))
    else:
        w.entries.append(Result((found.condition,)))
        sides = (e for r in found.condition.find(Rel) for e in r.sides if not isinstance(e, Rel))
        surds = [
            e
            for e in dict.fromkeys(sides)
            if e.has(tree.Call, tree.Const, tree.Pow) and has_decimal(e)
        ]
        if surds:
            w.say("Here {}.", listed(relation(e, "~=", digits.fixed(e)) for e in surds))
        if found.whole and LEAST in results:
            w.say("The least is {}.", relation(x, "=", results[LEAST]))


def _in_each(found: list[Case], name: str) -> Expr | None:
    """A result in the cases that have it. It is not one if only special values of a letter give it."""
    own = [case for case in found if name in case.working.results]
    if all(_is_special(case) for case in own):
        return None
    general = (case for case in found if not _is_special(case) and name not in case.working.results)
    if any(case.value.children != (FALSE,) for case in general if isinstance(case.value, Expr)):
        return None
    return cases.formula([case._replace(value=case.working.results[name]) for case in own])


def _is_special(case: Case) -> bool:
    return any(each.ops == ("=",) for each in case.conditions)


def _outcome(condition: Expr, letters: Sequence[Sym]) -> Prose:
    if condition == TRUE:
        return prose("every value of {} is a solution", listed(letters))
    return prose("there is no solution") if condition == FALSE else prose("{}", condition)


def _in_cases(w: Working, found: list[Case], letters: Sequence[Sym]) -> None:
    """No case has a box of its own, which could be taken for the whole answer."""
    start, options, summary = len(w.entries), [], list[Prose]()
    for case in found:
        where = cases.described(case)
        if not case.is_solved:
            w.say("The case {} has not been worked out.", listed(where), lead="Case")
            continue
        w.say("Suppose that {}.", listed(where), lead="Case")
        w.entries += case.working.entries[start:]
        own = case.working.results.get(SOLUTIONS)
        if not isinstance(own, tree.Solutions):
            least = relation(letters[0], "=", case.working.results[LEAST])
            w.say("In this case the least solution is {}.", least)
            continue
        outcome = _outcome(own.condition, letters)
        w.say("So in this case {}.", outcome)
        summary.append(prose("If {}, then {}.", listed(where), outcome))
        parts = (both(*where, part) for part in tree.parted("or", own.condition))
        options.append(own.rebuilt((either(*parts),)))
    if len(options) < len(found):
        w.say(
            "So there is no answer for every value of the letters: assume more of them.",
            lead="Not solved",
        )
        return
    w.say(tuple(part for each in summary for part in (" ", *each))[1:], lead="Answer")
    w.results[SOLUTIONS] = options[0].rebuilt(
        (folded(either(*(each.children[0] for each in options)), {}),)
    )
    for name in (VALUE, LEAST, *(letter.name for letter in letters)):
        if (value := _in_each(found, name)) is not None:
            w.results[name] = value


def solve(w: Working, asked: Expr, unknowns: Sequence[Sym]) -> bool:
    """Write the working for a condition, under what `w` assumes, and box the answer.

    It records "solutions"; "value" if there is exactly one; "least" if there is a least; and for a
    system with one solution, each letter. Returns False, and says why, if it was not solved.
    """
    names = frozenset(x.name for x in unknowns)
    for name in sorted(names & set(w.context.definitions)):
        raise InputError(f"{name} has been given a value, so it is no unknown")
    everything = tree.Add((asked, *unknowns))
    w.context = replace(w.context.settled(everything), provisional=False)
    where = w.context.setting(everything)
    task = cases.Task(partial(_case, w, asked, unknowns), where.domain.names - names)
    found = cases.in_cases(w, task)
    if len(found) > 1:
        _in_cases(w, found, unknowns)
    elif found[0].is_solved:
        w.restore(found[0].working)
        if not w.steps:
            write(w, asked, Move(asked, "this is already solved"), unknowns[0].name)
        _box(w, w.results, unknowns)
    else:
        cause = "we know no method that finds every solution"
        if w.seconds < 0:
            cause = "the time ran out"
        elif isinstance(found[0].value, Unsettled):
            cause = "it has too many cases, so assume more of its letters"
        w.say(prose("No answer was found: {}.", cause), lead="Not solved")
    w.domain = list(dict.fromkeys([*w.domain, *wording.domain_texts(where)]))
    return SOLUTIONS in w.results or LEAST in w.results
