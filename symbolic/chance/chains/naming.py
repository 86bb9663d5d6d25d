"""Give a letter to each state and time of a chain that a question names."""

from dataclasses import replace

from symbolic.chance.chains.chain import NEVER, Arrival, Chain, State, chains, happens, is_same
from symbolic.chance.model import Model
from symbolic.chance.question import NAMES, Question
from symbolic.chance.topic import Given
from symbolic.chance.variable import Random
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.evaluate import integer, rational
from symbolic.expr.tidy import computed
from symbolic.expr.tree import INFINITY, ONE, Expr, Head, Rel, Sym, Words
from symbolic.notation.printing.text import text
from symbolic.notation.prose import Prose

MAX_VISITS = 20


class Namer:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.said: Prose = ()
        self.letters: dict[Expr, Sym] = {}

    def chain(self, e: Expr) -> Chain | None:
        x = self.model.variable(e)
        return x if isinstance(x, Chain) else None

    def add(self, key: Expr, x: Random) -> Sym:
        if key not in self.letters:
            x = replace(x, name=tree.fresh(x.name, self.model.taken.union(self.model.variables)))
            self.model = self.model.with_variables([*self.model.variables.values(), x])
            self.letters[key] = x.letter
        return self.letters[key]

    def named(self, e: Expr) -> Expr:
        if isinstance(e, tree.Limit) and (found := self.in_the_long_run(e)) is not None:
            return found
        if isinstance(e, Head) and e.name == "stationary":
            return self.stationary(e)
        if isinstance(e, Head) and e.name == "member" and (x := self.chain(e.args[0])):
            return self.state(x, e)
        if isinstance(e, Head) and e.name == "time" and chains(self.model, e):
            return self.arrival(e)
        if self.chain(e):
            raise InputError(
                f"{e} is a chain: write {e}[n] for its state at time n, or time({e} = ...)"
            )
        if isinstance(e, Rel):
            self.check_words(e)
        e = e.map(self.named)
        if isinstance(e, Rel) and any(isinstance(x, Arrival) for x in self.model.among(e)):
            return Rel(e.ops, tuple(NEVER if side == INFINITY else side for side in e.sides))
        return e

    def check_words(self, e: Rel) -> None:
        """Where the states are words, a number is a slip, though the chance of it is 0."""
        numbers = [side for side in e.sides if rational(side) is not None]
        members = (side for side in e.sides if isinstance(side, Head) and side.name == "member")
        for x in filter(None, (self.chain(each.args[0]) for each in members)):
            if numbers and all(isinstance(state, Words) for state in x.states):
                raise InputError(f"{text(numbers[0])} is none of the states {text(x.args[1])}")

    def stationary(self, e: Head) -> Expr:
        if (x := self.chain(e.args[0])) is None:
            raise InputError('stationary takes a chain, as in assume "X ~ Chain([[...], ...])"')
        if not any(is_same(state, e.args[1]) for state in x.states):
            raise InputError(f"{text(e.args[1])} is none of the states {text(x.args[1])}")
        return e

    def state(self, x: Chain, e: Head) -> Expr:
        time = computed(e.args[1])
        if self.model.among(time) or (
            not time.free and (integer(time) is None or time.has(tree.Neg))
        ):
            raise InputError(f"the time in {text(e)} must be a whole number from 0, and not random")
        index = text(time).replace(" ", "")
        name = f"{x.name}_{index}" if index.isalnum() else f"{x.name}_({index})"
        return self.add(
            Head("member", (x.letter, time)),
            State(name, None, (x.letter, time), x.is_discrete, ONE, x.low, x.high),
        )

    def arrival(self, e: Head) -> Expr:
        (x, *others), event = self.model.with_parents(e.free), e.args[0]
        visit = integer(e.args[1]) if e.args[1:] else 1
        if visit is None or not 1 <= visit <= MAX_VISITS:
            raise InputError(
                f"the count in {text(e)} must be a whole number from 1 to {MAX_VISITS}"
            )
        assert isinstance(x, Chain) or others
        hits = (
            [happens(event, {x.name: state}) for state in x.states]
            if isinstance(x, Chain)
            else [None]
        )
        if others or None in hits:
            raise InputError(
                f"{text(e)} must name states of one chain, as time(X = 2 or X = 3) does"
            )
        targets = frozenset(i for i, hit in enumerate(hits) if hit)
        if not targets:
            raise InputError(f"{text(event)} holds in none of the states {text(x.args[1])}")
        is_new, name = e not in self.letters, self.model.new_letter("TUVW").name
        letter = self.add(
            e, Arrival(name, None, (x.letter,), True, ONE, ONE, INFINITY, targets, visit, e)
        )
        if is_new:
            added = self.model.variables[letter.name]
            assert isinstance(added, Arrival)
            self.said += (*added.meaning(), " ")
        return letter

    def in_the_long_run(self, e: tree.Limit) -> Expr | None:
        """The limit of a chance or a mean of the state at time n."""
        body, n = e.body, Sym(e.var)
        if e.to != INFINITY or not isinstance(body, Head) or body.name not in ("P", "E"):
            return None
        if len(found := chains(self.model, body)) != 1 or e.var in tree.Add(found[0].args).free:
            return None
        (x,), q = found, Question.of(body)
        late = Head("member", (x.letter, n))
        rest = tree.replaced(q.subject, {late: ONE})
        if not rest.free.isdisjoint((x.name, e.var)) or e.var in (q.given or ONE).free:
            return None
        state = State(f"{x.name}_{e.var}", None, (x.letter,), x.is_discrete, ONE, x.low, x.high)
        letter = self.add(Head("longrun", (late,)), state)
        return Head("longrun", (self.named(tree.replaced(body, {late: letter})), Words(e.var)))


def prepares(problem: Given) -> Given | None:
    model = problem.model
    found = [x for x in model.variables.values() if isinstance(x, Chain)]
    if not found and not any(e.name == "stationary" for e in problem.asked.find(Head)):
        return None
    for x in model.variables.values():
        if model.parents(x) and (x in found or chains(model, tree.Add(x.args))):
            raise InputError(f"{x.name} ties a chain to another variable, which is not supported")
    for each in model.stated:
        if chains(model, each) and any(e.name in NAMES for e in each.find(Head)):
            raise InputError(
                f"{text(each)} cannot be given: write start = [...] in the chain,"
                " or find a letter from it with solve"
            )
    namer = Namer(model)
    asked = namer.named(problem.asked)
    return problem._replace(model=namer.model, asked=asked, said=problem.said + namer.said)
