"""The bivariate normal law, and normal variables given a sum of them. The laws are trusted.

The second of a pair is normal given the first, so the laws of conditioning apply to it too.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from symbolic.chance import events, means
from symbolic.chance.distributions import NORMAL
from symbolic.chance.laws import Hypotheses, always, is_combination, is_line, require_question
from symbolic.chance.model import Model
from symbolic.chance.multivariate import sums
from symbolic.chance.question import Question, inner_questions
from symbolic.chance.restating import equated, one_quantity, restate, unconditioned
from symbolic.chance.solver import Solver
from symbolic.chance.topic import Given, Topic
from symbolic.chance.variable import Random
from symbolic.derivation.law import Hypothesis, Law, Move
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.functions import sqrt
from symbolic.expr.tidy import computed
from symbolic.expr.tree import ONE, PI, ZERO, Expr, Head, Rel, Sym, call, relation
from symbolic.kernel.logic.condition import fact_of
from symbolic.kernel.logic.domain import require
from symbolic.methods.forms import forms
from symbolic.notation.prose import Prose, listed, prose
from symbolic.notation.reading.givens import Variable


@dataclass(frozen=True, eq=False)
class Paired(Random):
    names: tuple[str, ...] = ()
    parameters: tuple[Expr, ...] = ()  # two means, two variances and the correlation

    def own(self, place: int) -> Expr:
        return self.parameters[place + self.names.index(self.name)]

    def at(self, values: Mapping[str, Expr]) -> Random:
        moved = super().at(values)
        if not values.keys().isdisjoint(self.names):
            return Random.named(self.name, NORMAL, moved.args)
        assert isinstance(moved, Paired)
        return replace(moved, parameters=tuple(tree.substitute(e, values) for e in self.parameters))

    def needs(self) -> list[Rel]:
        *_, u, v, r = self.parameters
        return [relation(u, ">", 0), relation(v, ">", 0), *relation(-1, "<", r, "<", 1).links()]

    def statement(self) -> Prose:
        m, n, u, v, r = self.parameters
        return prose(
            "Let {} be bivariate normal, with means {}, variances {}, and correlation {}. ",
            *(listed(each) for each in (map(Sym, self.names), (m, n), (u, v))),
            r,
        )


def read(v: Variable) -> Random | None:
    if v.law.lower() != "bivariatenormal":
        return None
    if len(v.joint) != 2 or len(v.args) != 5 or any(x.has(Rel, Head) for x in v.args):
        raise InputError(
            "write (X, Y) ~ BivariateNormal(mean, mean, variance, variance, correlation)"
        )
    (m, n, a, b, r), first = v.args, Sym(v.joint[0])
    given_first = (n + computed(r * sqrt(b) / sqrt(a)) * (first - m), b * (1 - r**2))
    x = Random.named(v.name, NORMAL, (m, a) if v.name == first.name else given_first)
    return Paired(**vars(x), names=v.joint, parameters=v.args)


def _prepare(problem: Given) -> Given | None:
    model = problem.model
    pairs = [x for x in model.variables.values() if isinstance(x, Paired)]
    for x in pairs:
        if model.among(tree.Add(x.parameters)):
            raise InputError("the parameters of a bivariate normal law cannot be random")
        for need in (r for r in x.needs() if not r.free and not model.context.holds(r)):
            raise InputError(
                f"BivariateNormal needs positive variances and -1 < correlation < 1, but {need} fails"
            )
    if not pairs:
        return None
    seconds = [x for x in problem.stated if isinstance(x, Paired) and x.name == x.names[1]]
    names = {x.names for x in seconds}  # the second states the law of both
    stated = [x for x in problem.stated if x in seconds or getattr(x, "names", ()) not in names]
    known = replace(model, known_values=(*model.known_values, quoted))
    return problem._replace(model=known, stated=stated)


# Moments


def _is_normal(model: Model, x: Random | None) -> bool:
    return isinstance(x, Paired) or (x is not None and x.law is NORMAL and not model.parents(x))


def _multiples(model: Model, g: Expr) -> dict[Random, Expr] | None:
    """If g is a constant plus multiples of variables that are jointly normal."""
    found = {model.variable(e): c for e, c in means.combination(model, g).multiples.items()}
    if not found or not all(_is_normal(model, x) for x in found):
        return None
    return {x: c for x, c in found.items() if x is not None}


def _covariance(x: Random, y: Random) -> Expr:
    if x == y:
        return x.own(2) if isinstance(x, Paired) else x.variance
    if isinstance(x, Paired) and y.name in x.names:
        *_, u, v, r = x.parameters
        return tree.product((r, *(sqrt(e) for e in (u, v) if e != ONE)))
    return ZERO


def _mean_of(model: Model, g: Expr) -> Expr:
    pairs = (_multiples(model, g) or {}).items()
    terms = (c * (x.own(0) if isinstance(x, Paired) else x.mean) for x, c in pairs)
    return tree.total((*terms, means.combination(model, g).constant))


def _covariance_of(model: Model, g: Expr, h: Expr) -> Expr:
    left, right = ((_multiples(model, e) or {}).items() for e in (g, h))
    return tree.total(c * d * _covariance(x, y) for x, c in left for y, d in right)


def _parameter(model: Model, q: Question) -> Expr | None:
    found = [x for x in map(model.variable, q.args) if isinstance(x, Paired)]
    if q.given or len(found) < len(q.args) or found[0].names != found[-1].names:
        return None
    x, y = found[0], found[-1]
    if q.name == "Corr":
        return ONE if x == y else x.parameters[-1]
    return {"E": x.own(0), "Var": x.own(2), "Cov": _covariance(x, y)}.get(q.name)


def _quoted(model: Model, q: Question, move: Move) -> Hypotheses:
    require_question(q, "E Var Cov Corr")
    value = _parameter(model, q)
    require(value is not None, "what is quoted is of one bivariate normal law")
    yield is_line(move, value or ZERO)


QUOTED = Law("the parameters of the bivariate normal law", "", _quoted)
SUM = Law("a sum of jointly normal variables is normal")
GIVEN = Law("jointly normal variables are normal given one of them")
QUADRANT = Law("a quadrant about the means has chance {}", "the chance of a normal quadrant")


def quoted(model: Model, q: Question) -> Move | None:
    value = _parameter(model, q)
    return None if value is None else Move(value, QUOTED)


# Chances and laws


def _linear(model: Model, *parts: Expr) -> list[Hypothesis]:
    return [is_combination(model, g, means.combination(model, g)) for g in parts]


def _as_normal(solver: Solver, question: Head, fixed: tuple[Expr, Expr] | None) -> Expr | None:
    """The question is about one sum, perhaps given the value of another."""
    w, model, plain = solver.w, solver.model, unconditioned(question)[0]
    if fixed is not None and isinstance(fixed[0], Sym):
        plain = Head(plain.name, tree.substitute(plain, {fixed[0].name: fixed[1]}).children)
    letter = model.new_letter("WVT")
    found = one_quantity(model, plain, letter)
    if found is None or _multiples(model, found[0]) is None:
        return None
    g, line = found
    mean, variance = _mean_of(model, g), _covariance_of(model, g, g)
    hypotheses = _linear(model, g)
    if fixed is not None:
        h, value = fixed
        tie, spread = _covariance_of(model, g, h), _covariance_of(model, h, h)
        mean, variance = (
            mean + tie / spread * (value - _mean_of(model, h)),
            variance - tie**2 / spread,
        )
        hypotheses += _linear(model, h)
    args = tuple(forms(e, w.context)[0] for e in (mean, variance))
    if not w.context.holds(positive := relation(args[1], ">", 0)):
        return None
    hypotheses += [
        Hypothesis(relation(a, "=", b)) for a, b in zip((mean, variance), args, strict=True)
    ]
    if isinstance(g, Sym):
        letter, line = g, tree.substitute(line, {letter.name: g})
    new = Random.named(letter.name, NORMAL, args)
    named = (
        relation(letter, "~", new.described)
        if g == letter
        else relation(letter, "=", g, "~", new.described)
    )
    if fixed is None:
        w.say("A sum of jointly normal variables is normal: {}.", named)
    else:
        ratio = Head("Cov", (g, h)) / Head("Var", (h,))
        w.say(
            "Given {}, {} is normal, with mean {} and variance {}. So {}.",
            relation(h, "=", value),
            g,
            Head("E", (g,)) + ratio * (value - Head("E", (h,))),
            Head("Var", (g,)) - Head("Cov", (g, h)) ** 2 / Head("Var", (h,)),
            named,
        )
    move = Move(line, SUM if fixed is None else GIVEN)
    return restate(
        solver, question, model.with_variables([new]), move, [*hypotheses, Hypothesis(positive)]
    )


def _quadrant(solver: Solver, question: Head) -> Expr | None:
    """Two sums are each on one side of their means."""
    model, parts = solver.model, tree.parted("and", events.spelled_out(question.args[0]))
    atoms = [x for x in parts if isinstance(x, Rel) and len(x.ops) == 1 and x.ops[0][0] in "<>"]
    sides = [fact_of(x).expr for x in atoms]
    if not len(parts) == len(sides) == 2 or not all(_multiples(model, g) for g in sides):
        return None
    centred = [relation(_mean_of(model, g), "=", 0) for g in sides]
    if not all(map(model.context.holds, centred)):
        return None
    spreads = tree.product(_covariance_of(model, g, g) for g in sides)
    literal = _covariance_of(model, *sides) / sqrt(spreads)
    r = forms(literal, model.context)[0]

    def chance(correlation: Expr) -> Expr:
        return ONE / 4 + call("asin", correlation) / (2 * PI)

    facts = [*map(Hypothesis, centred), always(model, literal, "=", r), *_linear(model, *sides)]
    # It need not be the correlation of the law: a side that lies below its mean changes the sign.
    varying = tuple(computed(g - means.combination(model, g).constant) for g in sides)
    solver.w.cite(question, Move(chance(r), QUADRANT, chance(Head("Corr", varying))), facts)
    solver.finish()
    return solver.w.line


def _answers(solver: Solver, question: Head) -> Expr | None:
    model, given = solver.model, unconditioned(question)[1]
    variables = model.among(question)
    if inner_questions(question) or not all(_is_normal(model, x) for x in variables):
        return None
    fixed = equated(model, given)
    is_tied = any(isinstance(x, Paired) and x.name == x.names[1] for x in variables)
    if fixed is not None and _multiples(model, fixed[0]) is not None:
        return _as_normal(solver, question, fixed) if is_tied or fixed[0].children else None
    if not is_tied:
        return None
    value = sums.moment(solver, question, quoted)
    if value is None and given is None and question.name == "P":
        value = _quadrant(solver, question)
    if value is None and given is None:
        value = _as_normal(solver, question, None)
    return value


TOPIC = Topic(reads=read, prepares=_prepare, answers=_answers)
