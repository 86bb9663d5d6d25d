"""pdf, cdf, pmf and mgf: the checks on what is asked, and the choice of a method."""

from collections.abc import Sequence
from dataclasses import replace

from symbolic.chance import conditioning, means
from symbolic.chance.defined import check_defined
from symbolic.chance.joint.density import slice_of
from symbolic.chance.laws import is_combination
from symbolic.chance.model import Model
from symbolic.chance.question import Question, ask, inner_questions
from symbolic.chance.restating import confirm, equated, restate, unconditioned
from symbolic.chance.samples import known
from symbolic.chance.samples.statistic import RANKED, statistics
from symbolic.chance.solver import Solver
from symbolic.chance.topic import Given, Topic
from symbolic.chance.transforms import densities, families, masses, naming, pieces
from symbolic.chance.transforms.densities import Asked, Found
from symbolic.chance.variable import Random
from symbolic.derivation.context import Context
from symbolic.derivation.law import Hypothesis, Law, Move
from symbolic.derivation.working import Working
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.evaluate import integer, rational
from symbolic.expr.functions import uses
from symbolic.expr.tidy import computed, joined, split, tidy
from symbolic.expr.tree import ZERO, Expr, Head, Rel, Sym, call, relation
from symbolic.methods.cases import Impossible, NoValue
from symbolic.methods.optimum import Range
from symbolic.notation.printing.text import text
from symbolic.notation.prose import prose
from symbolic.notation.reading.assumptions import Assumptions

KINDS = ("pdf", "cdf", "pmf", "mgf")
MAX_BITS = 36
DEFINED = Law("definition", "the definition of a law’s function", defines=True)
STATED = Law("definition, for {}", "the formula of a law", defines=True)
AT_A_PLACE = Law("put in {}", densities.TOGETHER.name, defines=True)


def meaning(question: Head) -> Head | None:
    """As a mean or a chance. A density is neither."""
    (plain, given), name = unconditioned(question), question.name
    if name == "mgf":
        return ask("E", call("exp", plain.args[1] * plain.args[0]), given=given)
    op = {"cdf": "<=", "pmf": "="}.get(name)
    return ask("P", relation(plain.args[0], op, plain.args[1]), given=given) if op else None


def _is_whole(model: Model, g: Expr) -> bool:
    return Context(model.context.assumed | model.support(g)).is_whole(g)


def _prepare(problem: Given) -> Given | None:
    """A whole quantity is asked about at whole values."""
    model = problem.model
    for head in (each for each in problem.asked.find(Head) if each.name in KINDS):
        (plain, given), example = unconditioned(head), f"{head.name}(X^2, y)"
        g, place = plain.args
        if isinstance(g, Rel) or isinstance(place, Rel) or model.among(place):
            raise InputError(f"{head.name} takes a quantity and then a letter, as in {example}")
        if not model.among(g):
            raise InputError(f"nothing in {text(g)} is random, so it has no {head.name}")
        if given is not None and not (isinstance(given, Rel) and model.among(given)):
            raise InputError(f"{text(given)} is no event: write one such as X > 2")
        pairs = [*filter(None, [equated(model, given)])]
        if head.name == "pmf":
            pairs.append((g, place))
        for quantity, value in pairs:
            taken = model.context.assumed.names | model.letters(quantity)
            if isinstance(value, Sym) and value.name not in taken and _is_whole(model, quantity):
                whole = Assumptions(((value.name, True),))
                model = replace(model, context=Context(model.context.assumed | whole))
    return problem._replace(model=model)


def _by_definition(solver: Solver, question: Head) -> Expr:
    w, model, own = solver.w, solver.model, meaning(question)
    assert own is not None
    g = question.args[0]
    derives = solver.open == [solver.boxed] and model.variable(g)
    start = len(w.entries)
    try:
        inner = Solver(w, replace(model, derives=bool(derives) and question.name == "mgf"))
        value = inner.answer(own)
    except NoValue as lacking:
        raise NoValue(question, lacking.end) from None
    confirm(model, own, value)
    solver.by_name(question, Move(own, DEFINED), start)
    return value


def _gathered(e: Expr) -> Expr:
    """With its whole numbers as one, such as those of a beta density."""
    scale, *sides = split(e)
    above, below = ([f for f in side if f.free or rational(f) is None] for side in sides)
    numbers = [[f for f in side if f not in (*above, *below)] for side in sides]
    number = rational(joined(scale, *numbers))
    if number is None or number.height_bits() > MAX_BITS:
        return e
    return joined(number, above, below)


def _formula(w: Working, x: Random, y: Sym) -> tuple[Expr, list[Hypothesis]]:
    """Its mass or density, tidied if the kernel can follow."""
    literal, inside = tree.substitute(x.mass, {x.name: y}), x.between(x.low, x.high, y)
    same = relation(literal, "=", _gathered(computed(literal, 1000)))
    with pieces.within(w, inside):
        if not w.holds(same):
            return literal, []
    return same.sides[1], [Hypothesis(same, Assumptions((), tuple(inside)))]


def _together(solver: Solver, label: Head, move: Move, hypotheses: Sequence[Hypothesis]) -> Expr:
    """The cases as one formula, which is not written just before its own box."""
    w, start = solver.w, len(solver.w.entries)
    w.say("So").cite(label, move, hypotheses)
    if solver.open == [solver.boxed] == [label]:
        w.hide(start)
        if not move.law.defines:
            w.say("Here {} (cited).", move.reason)
    return move.line


def _density(solver: Solver, question: Head, asked: Asked, place: Expr) -> Expr:
    from symbolic.chance.transforms.opinion import confirm_density

    w, (g, given, y) = solver.w, asked
    is_free = place == y and not any(y.name in r.free for r in w.context.assumed.relations)
    with pieces.anywhere(w, y):
        x = None if given else families.law_of(solver, g)
        if x is None:
            found = densities.find(solver, asked)
        else:
            law = replace(
                STATED, wording=prose(STATED.wording, x.law.noun) if x.law else "definition"
            )
            formula, hypotheses = _formula(w, x, y)
            found = Found(pieces.alone(x.low, x.high, formula), law, hypotheses)
        parts = pieces.joined(w, found.pieces, y)
        confirm_density(solver.model, asked, parts)
        value = pieces.density(w, parts, y)
        if x is None:
            _together(solver, asked.density, Move(value, found.law), found.hypotheses)
        else:
            w.cite(asked.density, Move(value, found.law), found.hypotheses)
        positive = [piece for piece in parts if piece.value != ZERO]
        if x is None and len(positive) == 1:
            naming.say_law(w, asked.subject, positive[0], y, is_discrete=False)
    if is_free:
        w.start(value, question)
        return value
    w.cite(question, Move(pieces.density_at(w, parts, y, place), AT_A_PLACE, place), ())
    if not w.line.has(tree.Cases):
        solver.finish()
    return w.line


def _mass(solver: Solver, question: Head, asked: Asked) -> Expr | None:
    """That of a standard law, at a whole letter."""
    w, y = solver.w, asked.y
    if asked.given or not w.context.is_whole(y) or (x := families.law_of(solver, asked.g)) is None:
        return None
    span, (value, hypotheses) = Range(x.low, x.high).of(y), _formula(w, x, y)
    if not all(map(w.holds, span)):
        value = tree.Cases((value, *span, ZERO))
    noun = x.law.noun if x.law else x.letter
    return w.cite(question, Move(value, STATED, noun), hypotheses).line


def _shifted_mass(solver: Solver, question: Head, asked: Asked) -> Expr | None:
    """That of a whole multiple of a count, plus a whole number."""
    w, model, (g, given, y) = solver.w, solver.model, asked
    parts = means.combination(model, g)
    (term, c), *others = parts.multiples.items() or [(ZERO, ZERO)]
    x, step = model.variable(term), integer(c)
    if given or others or not (x and step and x.is_discrete and x.has_mass) or model.parents(x):
        return None
    if not w.context.is_whole(y) or not w.context.is_whole(parts.constant):
        return None
    inverse = tidy((y - parts.constant) / c)
    conditions = Range(x.low, x.high).of(inverse)
    if abs(step) > 1:
        conditions.append(relation(call("mod", tidy(y - parts.constant), abs(step)), "=", 0))
    value = tree.Cases(
        (tree.substitute(x.mass, {x.name: inverse}), tree.joined("and", conditions), ZERO)
    )
    hypotheses = [
        is_combination(model, g, parts),
        Hypothesis(relation(c * inverse + parts.constant, "=", y)),
    ]
    return w.cite(question, Move(value, STATED, relation(x.letter, "=", inverse)), hypotheses).line


def _of_sum(solver: Solver, question: Head) -> Expr | None:
    """Each factor is positive, so the product is infinite if one of them is."""
    model, (g, t) = solver.model, question.args
    parts = means.combination(model, g) if not isinstance(g, Rel) else None
    if parts is None or list(parts.multiples) == [g] or not model.are_independent(*parts.multiples):
        return None
    factors = [Head("mgf", (term, tidy(c * t))) for term, c in parts.multiples.items()]
    try:
        for each in factors:
            solver.answer(each)
    except NoValue as lacking:
        raise NoValue(question, lacking.end) from None
    shift = call("exp", tidy(parts.constant * t)) if parts.constant != ZERO else tree.ONE
    law = families.GENERATING if factors[1:] else families.SCALED
    move = Move(tree.product((shift, *factors)), law)
    solver.w.cite(question, move, [is_combination(model, g, parts)])
    solver.put_in()
    solver.finish()
    return solver.w.line


def _of_known_law(solver: Solver, question: Head) -> Expr | None:
    """The teacher's own density is a gamma one, whose generating function is quoted."""
    w, model = solver.w, solver.model
    x, y = model.variable(question.args[0]), model.new_letter("xyu")
    if x is None or x.law or not x.has_mass or x.is_discrete or x.is_bounded or model.parents(x):
        return None
    before, piece = w.copy(), pieces.Piece(x.low, x.high, tree.substitute(x.mass, {x.name: y}))
    with pieces.anywhere(w, y):
        named = naming.say_law(w, x.letter, piece, y, is_discrete=False)
    if named is None or named.law is None or named.law.name not in ("Gamma", "ChiSquared"):
        w.restore(before)
        return None
    after = model.with_variables([Random.named(x.name, named.law, named.args)])
    return restate(solver, question, after, Move(question, DEFINED))


def _without_condition(solver: Solver, question: Head) -> Expr | None:
    """If the condition fixes a variable that has no parents, or is independent of the quantity."""
    w, model, (plain, given) = solver.w, solver.model, unconditioned(question)
    if given is None:
        return None
    q = Question("E", plain.args[:1], given)
    if (fixed := conditioning.fixed_value(model, q)) is not None:
        needs, at = conditioning.possible(*fixed), {fixed[0].name: fixed[1]}
        for need in needs:
            solver.require(need, prose("the condition {} has chance 0", given))
        w.say(conditioning.opening(model, q, model.at(at)))
        move = Move(tree.substitute(plain, at), conditioning.PARENT_FIXED, given)
        return restate(solver, question, model.at(at), move, map(Hypothesis, needs))
    if slice_of(model, given, question) is not None:
        return None
    is_possible = relation(ask("P", given), ">", 0)
    is_idle = model.are_independent(plain.args[0], given)
    solver.look_into(is_possible, [] if is_idle else [ask("P", given)])
    if not is_idle:
        return None
    move = Move(plain, conditioning.IRRELEVANT)
    return restate(solver, question, model, move, [Hypothesis(is_possible)])


def _of_statistics(solver: Solver, question: Head) -> Expr | None:
    """If they are independent of each other, and each has a law."""
    model, before = solver.model, solver.w.copy()
    found = statistics(model, question)
    if not found or not model.are_independent(*(x.letter for x in model.among(question))):
        return None
    if question.name == "cdf" and any(s.kind in RANKED for s in found):
        return None  # that is a chance about every member
    laws = [x for s in found if (x := known.law_of(solver, s)) is not None]
    if len(laws) < len(found):
        solver.w.restore(before)
        return None
    return known.beside(solver, laws).answer(question)


def _answers(solver: Solver, question: Head) -> Expr | None:
    if question.name not in KINDS:
        return None
    w, model, name = solver.w, solver.model, question.name
    if inner := inner_questions(question):
        values = {each: solver.answer(each) for each in inner}
        line = question.map(lambda e: tree.replaced(e, values))
        return restate(solver, question, model, Move(line, DEFINED))
    if (value := _without_condition(solver, question)) is not None:
        return value
    if (value := _of_statistics(solver, question)) is not None:
        return value
    plain, given = unconditioned(question)
    g, place = plain.args
    check_defined(solver, ask("E", g, given=given))
    is_letter = isinstance(place, Sym) and place.name not in model.letters(question.args[0])
    asked = Asked(
        g, given, place if isinstance(place, Sym) and is_letter else model.new_letter("yzu")
    )
    variables = model.among(g)
    is_count = _is_whole(model, g) or all(x.is_discrete for x in variables)
    if name == "pdf":
        if is_count:
            raise Impossible(prose("{} is discrete, so it has no density: ask for its pmf", g))
        return _density(solver, question, asked, place)
    is_smooth = not (uses(g, "floor", "ceiling", "sign") or g.has(tree.Cases))
    is_continuous = is_smooth and any(x.has_mass and not x.is_discrete for x in variables)
    if name == "pmf" and is_continuous and not uses(g, "min", "max", "abs") and not variables[1:]:
        cause = "{} is continuous, so ask for the pdf or the cdf of {}, and not for a mass"
        raise Impossible(prose(cause, variables[0].letter, g))
    if name == "mgf" and (value := _of_sum(solver, question) or _of_known_law(solver, question)):
        return value
    if name == "mgf" or not is_letter:
        return _by_definition(solver, question)
    if name == "pmf" and (value := _mass(solver, question, asked)) is not None:
        return value
    if (value := masses.from_table(solver, question, asked)) is not None:
        return value
    if name == "pmf" and (value := _shifted_mass(solver, question, asked)) is not None:
        return value
    is_bound = any(asked.y.name in r.free for r in w.context.assumed.relations)
    if name == "pmf" or is_count or not is_smooth or is_bound:
        return masses.in_cases(solver, question, asked)
    with pieces.anywhere(w, asked.y):
        value, hypotheses = densities.distribution_function(solver, asked)
    return _together(solver, question, Move(value, densities.FROM_THE_RIGHT), hypotheses)


TOPIC = Topic(prepares=_prepare, answers=_answers)
