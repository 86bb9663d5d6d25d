"""`steps`: a worked solution for an expression, or a classroom proof for a relation."""

from symbolic.derivation import wording
from symbolic.derivation.context import Context, check_timeout
from symbolic.derivation.working import Step, Working
from symbolic.expr import tree
from symbolic.expr.errors import Unsure
from symbolic.expr.tree import Expr, Head, Rel
from symbolic.kernel import PROVED, REFUTED
from symbolic.notation.prose import Prose, listed, prose
from symbolic.notation.reading.assumptions import Assumptions, assumptions, sympy_assumptions
from symbolic.notation.reading.setting import claim_of, setting
from symbolic.pages.derivation import Derivation
from symbolic.search.decide import decide
from symbolic.solutions import pictures
from symbolic.solutions.verify import is_inhabited, read_claim
from symbolic.worked import problems, proofs
from symbolic.worked.board import Board, OutOfTime
from symbolic.worked.explain import explanation
from symbolic.workers import pool


def _is_optimum(e: Expr) -> bool:
    return isinstance(e, Head) and e.name in ("maximise", "minimise")


def _proof(board: Board, e: Rel) -> None:
    w = board.w
    for link in e.links() if set(e.ops) <= {"=", "<", "<=", ">", ">="} else [e]:
        where = w.context.setting(link)
        verdict = decide(claim_of(link, where.domain), 0.7 * board.seconds, repairing=True).verdict
        if verdict.status != PROVED:
            why = (
                ("FALSE: ", *wording.failure(verdict))
                if verdict.status == REFUTED
                else (f"NOT PROVED: {verdict.reason}",)
            )
            w.proved(verdict, why)
            w.outcome = verdict.status
            return
        before = w.copy()
        try:
            shown = proofs.classroom(board, verdict)
        except OutOfTime:
            shown = False
        if not shown:
            w.restore(before)
            w.proved(verdict, prose("proved below"))
            w.entries += explanation(verdict)
        else:
            w.entries.append(
                Step(
                    verdict.claim.statement, ("the claim",), verdict.status, w.context, shown=False
                )
            )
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


def solved(e: Expr, assumed: Assumptions, seconds: float) -> Working:
    board = Board(assumed, 0.85 * seconds)
    if isinstance(e, Rel):
        _proof(board, e)
    elif isinstance(e, Head) and _is_optimum(e):
        problems.extremum(board, e)
    else:
        problems.value(board, e)
    return board.w.portable()


def _problem(e: Expr, assumed: Assumptions, notes: tuple[Prose, ...]) -> Prose:
    if isinstance(e, Head) and _is_optimum(e):
        asked = prose(
            f"Find the {'greatest' if e.name == 'maximise' else 'least'} value of {{}}", e.args[0]
        )
    else:
        asked = prose("Prove that {}" if isinstance(e, Rel) else "Find {}", e)
    where = setting(e, assumed)
    whole = sorted(where.domain.integers)
    given: list[Prose | Expr] = [*wording.essential(where.relations, where.domain)]
    given += [
        prose("{} is whole" if len(whole) == 1 else "{} are whole", listed(map(tree.Sym, whole)))
    ] * bool(whole)
    for term in {each.name: each for each in e.find(tree.Term)}.values():
        given[:0] = wording.recurrence(term)
    given += notes
    return (*asked, *((", where ", *listed(given)) if given else ()), ".")


def steps(problem: object, assume: object = (), timeout: float = 10) -> Derivation:
    """A worked solution. `results["value"]` is missing if none was found."""
    seconds, assumed = check_timeout(timeout), sympy_assumptions(problem) | assumptions(assume)
    e, notes = read_claim(problem, assumed.scope)
    is_inhabited(assumed, setting(e, assumed), seconds)
    try:
        found = pool.bounded(seconds, solved, e, assumed, seconds)
    except Unsure as error:
        found = Working(Context(assumed)).say(
            "No solution was found: {}.", str(error), lead="Not solved"
        )
    found.entries[:0] = (
        Working(found.context).say(_problem(e, assumed, notes), lead="Problem").entries
    )
    d = Derivation.of(found, seconds)
    d.handout.states_domain = False
    d.read(problem) if not isinstance(problem, str) else None
    pictures.add(d, e, assumed)
    return d
