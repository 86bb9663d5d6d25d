"""The multinomial law: how many of n trials end in each way. Its laws are trusted."""

import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from symbolic.chance import events
from symbolic.chance.distributions import BINOMIAL
from symbolic.chance.laws import Hypotheses, is_line, require_question
from symbolic.chance.model import Model
from symbolic.chance.multivariate import sums
from symbolic.chance.question import Question, ask, inner_questions
from symbolic.chance.restating import equated, one_quantity, restate, settled, unconditioned
from symbolic.chance.solver import Solver
from symbolic.chance.topic import Given, Topic
from symbolic.chance.variable import Random
from symbolic.derivation.context import Context
from symbolic.derivation.law import Hypothesis, Law, Move
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.evaluate import integer, rational
from symbolic.expr.tidy import computed
from symbolic.expr.tree import ONE, ZERO, Expr, Head, Rel, Sym, call, relation
from symbolic.kernel.logic.domain import require
from symbolic.notation.prose import Prose, listed, prose
from symbolic.notation.reading.givens import Variable

MAX_SPELLED = 3  # kinds, for inclusion and exclusion in symbols
MAX_EXCLUDED = 8  # kinds, in a sum over all their subsets
MAX_NUMBER = 10**12  # a value with more digits stays as it is written


@dataclass(frozen=True, eq=False)
class Category(Random):
    """`args` has the number of trials and each chance. A later name has the first as a parent."""

    names: tuple[str, ...] = ()
    has_mass: ClassVar[bool] = False

    @staticmethod
    def among(name: str, names: tuple[str, ...], args: tuple[Expr, ...]) -> "Category":
        parent = () if name == names[0] else (Sym(names[0]),)
        return Category(name, None, (*args, *parent), True, ONE, ZERO, args[0], names)

    @property
    def trials(self) -> Expr:
        return self.args[0]

    @property
    def chances(self) -> tuple[Expr, ...]:
        return self.args[1 : len(self.names) + 1]

    @property
    def chance(self) -> Expr:
        return self.chances[self.names.index(self.name)]

    def needs(self) -> list[Rel]:
        return [relation(e, ">=", 0) for e in (self.trials, *self.chances)]

    def statement(self) -> Prose:
        if self.name != self.names[0]:
            return ()
        law = Head("Multinomial", (self.trials, *self.chances))
        return prose("Let {} have the law {}. ", listed(map(Sym, self.names)), law)

    def drawn(self, rng: Any, draws: dict[str, Any], size: int) -> Any:
        import numpy as np

        from symbolic.chance.sampling import values_of

        if (key := f"#{self.names[0]}") not in draws or self.name == self.names[0]:
            chances = np.stack(
                np.broadcast_arrays(*(values_of(p, draws) for p in self.chances)), -1
            )
            draws[key] = rng.multinomial(values_of(self.trials, draws).astype(int), chances, size)
        return draws[key][:size, self.names.index(self.name)].astype(float)


def read(v: Variable) -> Random | None:
    if v.law.lower() != "multinomial":
        return None
    if not v.joint or len(v.args) != len(v.joint) + 1 or any(x.has(Rel, Head) for x in v.args):
        raise InputError(
            "Multinomial takes the number of trials and a chance for each name,"
            " as in (X, Y, Z) ~ Multinomial(10, 0.2, 0.3, 0.5)"
        )
    if not v.args[0].free and integer(v.args[0]) is None:
        raise InputError(f"Multinomial needs a whole number of trials, but has {v.args[0]}")
    return Category.among(v.name, v.joint, v.args)


def _prepare(problem: Given) -> Given | None:
    model = problem.model
    for x in model.variables.values():
        if not isinstance(x, Category) or x.name != x.names[0]:
            continue
        total = computed(tree.Add(x.chances))
        if not model.context.holds(need := relation(total, "=", 1)):
            if (
                not total.free
                or model.among(total)
                or model.context.holds(relation(total, "!=", 1))
            ):
                raise InputError(
                    f"the chances of a multinomial law total 1, but these total {total}"
                )
            model = replace(model, context=Context(model.context.assumed.given(need)))
        model = replace(model, known_values=(*model.known_values, quoted))
    return problem._replace(model=model)


def _members(model: Model, parts: Sequence[Expr]) -> list[Category]:
    """The variables, if these are all of one law whose parameters are not random."""
    found = [x for x in map(model.variable, parts) if isinstance(x, Category)]
    if len(found) < len(parts) or len({x.names for x in found}) != 1:
        return []
    return [] if model.among(tree.Add((found[0].trials, *found[0].chances))) else found


def _formula(name: str, is_one: bool, n: Expr, p: Expr, q: Expr) -> Expr:
    if name == "E":
        return n * p
    return n * p * (1 - p) if is_one else -(n * p * q)


def _quoted(model: Model, q: Question, move: Move) -> Hypotheses:
    require_question(q, "E Var Cov")
    found = _members(model, q.args)
    require(found, "what is quoted is of one multinomial law")
    x, y = found[0], found[-1]
    yield is_line(move, _formula(q.name, x == y, x.trials, x.chance, y.chance))


QUOTED = Law("for a multinomial law it is {}", "the moments of a multinomial law", _quoted)
MASS = Law("the multinomial law", "the multinomial law", defines=True)
EACH_COMES = Law(
    "inclusion and exclusion, over the kinds that never come", "inclusion and exclusion"
)
ABSENT = Law("each of the {} trials must be of another kind", MASS.name)
BINOMIALS = Law("each count of a multinomial law is binomial, given those before it")


def quoted(model: Model, q: Question) -> Move | None:
    if q.name not in ("E", "Var", "Cov") or q.given or not (found := _members(model, q.args)):
        return None
    x, y = found[0], found[-1]
    general = _formula(q.name, x == y, *map(Sym, "npq"))
    return Move(_formula(q.name, x == y, x.trials, x.chance, y.chance), QUOTED, general)


def _rest(found: Sequence[Category]) -> Expr:
    """The chance of any other kind."""
    return tree.total((ONE, *(-x.chance for x in found)))


def _finish(solver: Solver) -> Expr:
    number = rational(solver.w.line)
    if number is None or max(abs(number.p), number.q) < MAX_NUMBER:
        solver.finish()
    return solver.w.line


def _mass(solver: Solver, question: Head, atoms: list[Expr]) -> Expr | None:
    """Some of the counts have given values. The other kinds are taken as one."""
    w, pairs = solver.w, [equated(solver.model, atom) for atom in atoms]
    values = dict(pair for pair in pairs if pair is not None)
    found = _members(solver.model, list(values))
    if len(found) < len(atoms) or not all(map(w.context.is_whole, values.values())):
        return None
    n, left = found[0].trials, computed(found[0].trials - tree.Add(tuple(values.values())))
    is_all = len(found) == len(found[0].names)
    needs = [
        *(relation(k, ">=", 0) for k in values.values()),
        relation(left, "=" if is_all else ">=", 0),
    ]
    if not all(settled(w, need) for need in needs):
        w.cite(question, Move(ZERO, MASS), ())
        return ZERO
    kinds = [(x.chance, values[x.letter]) for x in found]
    if not is_all:
        kinds.append((_rest(found), left))
    orders = call("factorial", n) / tree.product(call("factorial", k) for _, k in kinds)
    line = tree.product((orders, *(p**k for p, k in kinds)))
    w.cite(question, Move(line, MASS), map(Hypothesis, needs))
    return _finish(solver)


def _by_absent_kinds(found: Sequence[Category]) -> Expr:
    terms: list[Expr] = [ONE]
    for count in range(1, len(found) + 1):
        for kinds in itertools.combinations(found, count):
            chance = ask("P", tree.joined("and", (relation(x.letter, "=", 0) for x in kinds)))
            terms.append(-chance if count % 2 else chance)
    return tree.total(terms)


def _each_comes(solver: Solver, question: Head, atoms: list[Expr]) -> Expr | None:
    def is_positive(atom: Expr) -> bool:
        x = atom.children[0]
        return atom in (relation(x, ">", 0), relation(x, ">=", 1), relation(x, "!=", 0))

    found = _members(solver.model, list(dict.fromkeys(atom.children[0] for atom in atoms)))
    if not 0 < len(found) <= MAX_EXCLUDED or not all(map(is_positive, atoms)):
        return None
    n, terms = found[0].trials, list[Expr]([ONE])
    for count in range(1, len(found) + 1):
        rests = Counter(computed(_rest(each)) for each in itertools.combinations(found, count))
        for chance, times in rests.items():
            if chance != ZERO or not solver.w.holds(relation(n, ">", 0)):
                term = tree.product((tree.lift(times), chance**n))
                terms.append(-term if count % 2 else term)
    w = solver.w
    if len(found) > MAX_SPELLED:
        w.cite(question, Move(tree.total(terms), EACH_COMES), ())
    else:
        first = w.cite(question, Move(_by_absent_kinds(found), EACH_COMES), ()).line
        w.cite(question, Move(tree.total(terms), ABSENT, n), ())
        step = w.steps[-1]
        w.entries[-1] = replace(step, relation=relation(first, "=", w.line), left=None)
    return _finish(solver)


def _merged(solver: Solver, question: Head) -> Expr | None:
    """The question is about the total of some kinds, and so about one binomial variable."""
    model = solver.model
    letter = model.new_letter("STW")
    found = one_quantity(model, question, letter)
    terms = tree.terms_of(found[0]) if found else ()
    members = _members(model, terms)
    if found is None or not len(members) == len(set(terms)) > 1:
        return None
    chance = computed(tree.total(x.chance for x in members))
    new = Random.named(letter.name, BINOMIAL, (members[0].trials, chance))
    solver.w.say(
        "Take these kinds as one: {}.", relation(letter, "=", found[0], "~", new.described)
    )
    return restate(solver, question, model.with_variables([new]), Move(found[1], BINOMIALS))


def _as_binomials(solver: Solver, question: Head, x: Category) -> Expr:
    """The counts in a condition come first. If all are asked about, the last is what is left."""
    model, given = solver.model, unconditioned(question)[1] or ONE
    others = [y for y in model.with_parents(question.free) if y.name not in x.names]
    used = question.free.union(*(tree.Add(y.args).free for y in others))
    names = sorted((n for n in x.names if n in used), key=lambda name: name not in given.free)
    found = [y for name in names if isinstance(y := model.variables[name], Category)]
    new, hypotheses, last = list[Random](), [], dict[str, Expr]()
    for i, y in enumerate(found):
        trials, rest = tree.total((x.trials, *(-z.letter for z in found[:i]))), _rest(found[:i])
        if i == len(x.names) - 1 or rational(rest) == 0:
            last[y.name] = trials if i == len(x.names) - 1 and not last else ZERO
            continue
        chance = computed(y.chance / rest) if i else y.chance
        hypotheses.append(Hypothesis(relation(y.chance / rest, "=", chance), model.support(rest)))
        new.append(Random.named(y.name, BINOMIAL, (trials, chance)))
    laws = listed((relation(y.letter, "~", y.described) for y in new), ", and then ")
    solver.w.say("Here {}.", laws)
    after = model.with_variables([*new, *others]).at(last)
    move = Move(tree.substitute(question, last), BINOMIALS)
    return restate(solver, question, after, move, hypotheses)


def _answers(solver: Solver, question: Head) -> Expr | None:
    model = solver.model
    x = next((y for y in model.with_parents(question.free) if isinstance(y, Category)), None)
    if x is None or inner_questions(question):
        return None
    value = None
    if _members(model, [y.letter for y in model.among(question)]):
        value = sums.moment(solver, question, quoted)
    if value is None and question.name == "P" and Question.of(question).given is None:
        atoms = tree.parted("and", events.spelled_out(question.args[0]))
        if atoms[1:]:
            value = _mass(solver, question, atoms) or _each_comes(solver, question, atoms)
    return value or _merged(solver, question) or _as_binomials(solver, question, x)


TOPIC = Topic(reads=read, prepares=_prepare, answers=_answers)
