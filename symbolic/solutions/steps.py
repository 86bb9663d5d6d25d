"""`steps`: a worked solution for an expression, or a classroom proof for a relation."""

from collections.abc import Callable
from functools import partial

from symbolic.chance import approximations
from symbolic.chance import problems as chance
from symbolic.chance.given import stated_problem
from symbolic.chance.question import PHRASES, questions
from symbolic.chance.unknown.laws import letters_of_moments
from symbolic.derivation import wording
from symbolic.derivation.context import Context, check_timeout
from symbolic.derivation.step import Spelling
from symbolic.derivation.working import OutOfTime, Working
from symbolic.expr import tree
from symbolic.expr.errors import Unsure
from symbolic.expr.tree import Expr, Head, Rel
from symbolic.kernel import PROVED, REFUTED
from symbolic.methods import boundaries, laws, plain_algebra, problems, proofs
from symbolic.methods.explain import explanation
from symbolic.methods.resolved import Resolved
from symbolic.notation.prose import Customary, Prose, listed, prose
from symbolic.notation.reading import reader
from symbolic.notation.reading.assumptions import Assumptions, assumptions, sympy_assumptions
from symbolic.notation.reading.from_sympy import is_sympy
from symbolic.notation.reading.setting import Setting, claim_of, setting
from symbolic.pages.derivation import Derivation
from symbolic.pages.model import Illustration
from symbolic.search.decide import decide
from symbolic.solutions import pictures, showing, solve
from symbolic.solutions.verify import advice, check_meant, is_inhabited, resolver
from symbolic.workers import pool
from symbolic.workers.child import Broken

DERIVES = {"auto": None, "quote": False, "derive": True}


def _is_optimum(e: Expr) -> bool:
    return isinstance(e, Head) and e.name in ("maximise", "minimise")


def _proof(w: Working, e: Rel, resolved: Resolved | None = None) -> None:
    for link in e.links() if set(e.ops) <= {"=", "<", "<=", ">", ">=", "<=>"} else [e]:
        where = w.context.setting(link)
        verdict = decide(claim_of(link, where.domain), 0.7 * w.seconds, repairing=True).verdict
        verdict = resolved.trusted(verdict) if resolved else verdict
        if verdict.status != PROVED:
            w.record(verdict, verdict.reason)
            if not resolved and (said := advice(verdict)):
                w.say(said)
            w.outcome = verdict.status
            return
        before = w.copy()
        try:
            shown = proofs.classroom(w, verdict)
        except OutOfTime:
            shown = False
        if not shown:
            w.restore(before)
            w.record(verdict, laws.CERTIFICATE)
            w.entries += explanation(verdict)
        else:
            w.record(verdict, "the claim", shown=False)
        if provided := wording.provisos(verdict):
            w.say("This needs {}.", provided)
        w.domain = list(
            dict.fromkeys(
                [
                    *w.domain,
                    *wording.domain_texts(where),
                    *(str(r) for r, _ in wording.condition_words(verdict.conditions, where.domain)),
                ]
            )
        )
    w.outcome = PROVED


def _resolved_proof(w: Working, resolved: Resolved) -> None:
    claim = resolved.expr
    assert isinstance(claim, Rel)
    w.restore(resolved.working)
    if resolved.provided:
        w.say("This needs {}.", listed(resolved.provided))
    if resolved.lacking is not None:
        w.say("So {} has no finite value.", resolved.lacking)
    if claim.ops == ("=",) and claim.sides[0] == claim.sides[1] and w.holds(claim):
        w.fact(claim)
        w.say("This is what was claimed.").outcome = PROVED
    else:
        w.say("With these values the claim is {}.", claim)
        _proof(w, claim, resolved)
        if w.outcome == PROVED:
            w.say("This proves the claim.")
    if w.outcome == PROVED and (meanings := letters_of_moments(w.steps)):
        w.entries.append(Spelling(meanings))


def _optimum_of_chance(e: Expr, assumed: Assumptions, seconds: float) -> Working:
    resolved = chance.without_questions(e, assumed, 0.6 * seconds)
    w = Working.searching(assumed, 0.4 * seconds)
    w.restore(resolved.working)
    assert isinstance(resolved.expr, Head)
    if resolved.lacking or resolved.provided or resolved.is_open:
        raise Unsure("what is given does not fix it for every value")
    problems.extremum(w, resolved.expr)
    return w.portable()


def solved(e: Expr, assumed: Assumptions, seconds: float, derives: bool | None = None) -> Working:
    if solve.is_solve(e):
        return solve.solved(e, assumed, 0.85 * seconds)
    if _is_optimum(e) and questions(e):
        return _optimum_of_chance(e, assumed, 0.85 * seconds)
    if chance.is_of_chance(e, assumed) and not isinstance(e, Rel):
        return chance.solve(e, assumed, 0.85 * seconds, derives)
    w = Working.searching(assumed, 0.85 * seconds)
    if questions(e) and derives is not None:
        _resolved_proof(w, chance.as_a_whole(e, assumed, 0.6 * seconds, derives))
    elif isinstance(e, Rel) and (resolve := resolver(e, assumed)):
        _resolved_proof(w, resolve(e, assumed, 0.6 * seconds))
    elif isinstance(e, Rel):
        _proof(w, e)
    elif isinstance(e, Head) and _is_optimum(e):
        problems.extremum(w, e)
    elif isinstance(e, Head) and plain_algebra.is_task(e):
        plain_algebra.solve(w, e)
    else:
        problems.value(w, e)
    return w.portable()


def _ranges(where: Setting) -> list[Prose | Expr]:
    relations = wording.chained(wording.essential(where.relations, where.domain))
    whole = [tree.Sym(name) for name in sorted(where.domain.integers)]
    signs = [tree.relation(n, ">", 0) for n in whole]
    if whole and all(each in relations for each in signs):
        kind = "are positive whole numbers" if whole[1:] else "is a positive whole number"
        return [*(r for r in relations if r not in signs), prose(f"{{}} {kind}", listed(whole))]
    if whole:
        return [*relations, prose("{} are whole" if whole[1:] else "{} is whole", listed(whole))]
    return [*relations]


def _problem(e: Expr, assumed: Assumptions, notes: tuple[Prose, ...]) -> Prose:
    whole_problem = e
    if isinstance(e, Head) and _is_optimum(e):
        asked = prose(
            f"Find the {'greatest' if e.name == 'maximise' else 'least'} value of {{}}", e.args[0]
        )
    elif isinstance(e, Head) and e.name == "approx":
        asked = approximations.phrase(e)
    elif solve.is_solve(e):
        asked, e = solve.asked(e, assumed), e.children[0]
    elif isinstance(e, Head) and plain_algebra.is_task(e):
        asked = plain_algebra.asked(e)
    elif isinstance(e, Head) and e.name == "ways" and isinstance(e.args[0], tree.Sym):
        asked = prose("Find {}, the number of outcomes when order counts", e)
    elif isinstance(e, Head) and PHRASES.get(e.name, "").count("{}") == len(e.args):
        asked = prose(PHRASES[e.name], *e.args)
    else:
        asked = prose("Prove that {}" if isinstance(e, Rel) else "Find {}", e)
    if chance.is_of_chance(e, assumed):
        problem = stated_problem(assumed, e)
        request = problem.request if e == whole_problem else ()
        asked = (*chance.introduction(problem), *(request or asked))
        # A constant is found in terms of the other letters of its law.
        laws_of = () if questions(e) else (x.letter for x in problem.stated if x.law is None)
        letters = problem.model.letters(tree.Add((problem.asked, *laws_of)))
        e = tree.total(map(tree.Sym, sorted(letters)))
        assumed = problem.model.context.assumed
    assumed = boundaries.with_ranges(e, assumed)
    where = setting(e, assumed)
    given = _ranges(where)
    for term in {each.name: each for each in e.find(tree.Term)}.values():
        given[:0] = wording.recurrence(term)
    given[:0] = assumed.equations
    given += [r for r in assumed.relations if assumed.equations and r not in where.relations]
    said = [note for note in notes if not isinstance(note, Customary)]
    conventions = prose(" Here {}.", listed(said, "; ")) if said else ()
    return (*asked, *((", where ", *listed(given)) if given else ()), ".", *conventions)


def steps(problem: object, assume: object = (), timeout: float = 10) -> Derivation:
    """A worked solution. `results["value"]` is missing if none was found."""
    return worked(problem, assume, timeout)


def worked(problem: object, assume: object, timeout: float, detail: str = "auto") -> Derivation:
    """The same, with standard results quoted or derived. Where that finds nothing, we choose."""
    seconds, assumed = check_timeout(timeout), sympy_assumptions(problem) | assumptions(assume)
    scope = assumed.scope._replace(events=True, conditions=True)
    e, notes = reader.problem(problem, scope)
    if isinstance(problem, str):
        reader.check_reach(problem, e, scope)
    check_meant(e, problem)
    plain_algebra.check_alone(e)
    statement = _problem(e, assumed, notes)
    inner = e.children[0] if solve.is_solve(e) else e
    known = stated_problem(assumed, inner).model.context.assumed if questions(e) else assumed
    if not is_inhabited(known, setting(e, known), seconds):
        statement += (" No values were found that meet these conditions, and there may be none.",)
    try:
        found = pool.bounded(seconds, solved, e, assumed, seconds, DERIVES[detail])
    except Broken as error:
        found = Working(Context(assumed)).say(
            "The search did not finish: {}.", str(error), lead="Stopped"
        )
    except Unsure as error:
        found = Working(Context(assumed)).say(
            "No solution was found: {}.", str(error), lead="Not solved"
        )
    if detail != "auto" and chance.is_of_chance(e, assumed) and not is_solved(found):
        return worked(problem, assumed, seconds)
    found.entries[:0] = Working(found.context).say(statement, lead="Problem").entries
    d = Derivation.of(found, seconds)
    d.handout.states_domain = False
    d.handout.exercise = showing.exercise(e, assumed, found)
    if is_sympy(problem):
        d.read(problem)  # so that the results are in the user's own symbols
    pictures.add(d, e, assumed)
    own = (x for x in found.entries if isinstance(x, Illustration) and x.kind)
    d.handout.charts |= {x.kind: x.make for x in own}
    if questions(e) and not isinstance(inner, Rel) and not _is_optimum(e):
        from symbolic.solutions import variables  # it loads every topic

        variables.equip(d, *stated_problem(assumed, e)[:2])
    if chance.is_of_chance(e, assumed) and detail == "auto":
        again = partial(worked, problem, assumed, seconds)
        d.reworked = partial(_reworked, d, tuple(found.entries), again)
    return d


def is_solved(w: Working) -> bool:
    return bool(w.results) or w.outcome in (PROVED, REFUTED, "no value")


def _reworked(
    d: Derivation, own: tuple[object, ...], again: Callable[[str], Derivation], detail: str
) -> list[object]:
    """Whatever the teacher has added since follows the new working."""
    found = set(map(id, own))
    return [*again(detail).working.entries, *(x for x in d.working.entries if id(x) not in found)]
