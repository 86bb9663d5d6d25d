"""Give each statistic in a question a letter, as a book does, and refuse those that make no sense."""

import itertools
from collections.abc import Iterator, Mapping

from symbolic.chance import events, roles
from symbolic.chance.model import Model
from symbolic.chance.question import NAMES, questions
from symbolic.chance.samples.statistic import LETTERS, PLACED, Statistic, statistic, statistics
from symbolic.chance.samples.urn import Item, reads, spelled
from symbolic.chance.topic import Given, Topic
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.evaluate import integer, rational
from symbolic.expr.plain import is_joined
from symbolic.expr.tidy import computed
from symbolic.expr.tree import INFINITY, ONE, Expr, Head, Rel, Sym, Words, relation
from symbolic.notation.printing.text import text
from symbolic.notation.prose import Prose, listed, prose
from symbolic.notation.reading.assumptions import plainly

COUNTED = ("ways", "hands")
_OF_DATA_TOO = ("median", "quantile", "Var", "SD", "Cov", "Corr")  # a sample has its own
MAX_WRITTEN_OUT = 100  # terms of a sum over some of the members


def _event(e: Expr, whole: Expr) -> Expr:
    if isinstance(e, Head) and e.name == "not":
        return events.negated(_event(e.args[0], whole))
    if not isinstance(e, Rel) or e.ops == ("|",):
        raise InputError(f"{text(whole)} takes an event, such as X > 2, but {text(e)} is none")
    if e.ops[0] in ("and", "or"):
        return Rel(e.ops, tuple(_event(side, whole) for side in e.sides))
    return plainly(e)


def _outside_questions(e: Expr) -> frozenset[str]:
    return tree.replaced(e, dict.fromkeys(questions(e), ONE)).free


def _parts(e: Expr) -> Iterator[Expr]:
    """The quantities and the simple events in the argument of a question."""
    is_conditional = isinstance(e, Rel) and e.ops == ("|",)
    if is_conditional or is_joined(e) or (isinstance(e, Head) and e.name == "not"):
        yield from (part for child in e.children for part in _parts(child))
    else:
        yield e


class Namer:
    """`model` gains a variable for each statistic that is met."""

    def __init__(self, model: Model, sizes: Mapping[str, Expr]) -> None:
        self.model, self.sizes = model, sizes

    def named(self, e: Expr, is_inside: bool = False) -> Expr:
        if is_inside and isinstance(e, tree.Binder) and self.varies(e):
            return self.named(_written_out(e), True)
        typed, e = e, e.map(lambda x: self.named(x, is_inside or questions(e) == [e]))
        if isinstance(e, Rel) and any(map(tree.is_infinite, e.sides)):
            return tree.joined("and", map(self.with_never, e.links()))
        if isinstance(e, Head) and e.name in COUNTED:
            return self.counted(e, typed)
        if isinstance(e, Head) and e.name in LETTERS:
            return self.letter(e, typed)
        return e

    def varies(self, e: tree.Binder) -> bool:
        """Does a statistic change with the letter that is bound?"""
        heads = (x for x in e.body.find(Head) if x.name in LETTERS)
        return any(e.var in x.free and not x.free.isdisjoint(self.sizes) for x in heads)

    def letter(self, e: Head, typed: Expr) -> Expr:
        body, rank = e.args[0], e.args[1] if e.args[1:] else ONE
        names = sorted(_outside_questions(body).intersection(self.sizes))
        if not names and e.name in PLACED and not statistics(self.model, body):
            return e  # of a chain
        if not names:
            raise InputError(f'{text(typed)} needs a sample, as in assume "X[1..5] ~ ..."')
        size = self.sizes[names[0]]
        if other := next((x for x in names if computed(self.sizes[x]) != computed(size)), None):
            raise InputError(f"{text(typed)} pairs {names[0]} with {other}, whose size differs")
        if e.name in ("count", "time"):
            body = _event(body, typed)
        elif isinstance(body, Rel):
            raise InputError(f"{e.name} takes a quantity: count({text(body)}) counts an event")
        self.check_place(e.name, size, rank, typed)
        self.check_names(body, typed, e.name in ("distinct", "member"))
        members = [self.model.variables[name] for name in names]
        found = statistic(self.model, e.name, body, members, size, rank)
        self.model = self.model.with_variables([*self.model.variables.values(), found])
        return found.letter

    def check_place(self, kind: str, size: Expr, rank: Expr, typed: Expr) -> None:
        if size == INFINITY and kind not in PLACED:
            raise InputError(f"an endless sample has no {text(typed)}")
        if self.model.among(size) and kind not in ("sum", "count"):
            raise InputError(
                f"a sample of random size may have a sum or a count, not {text(typed)}"
            )
        if self.model.among(rank):
            raise InputError(f"the index in {text(typed)} cannot be random")
        if not rank.free and (integer(rank) or 0) < 1:
            raise InputError(f"the index in {text(typed)} must be a whole number from 1")
        if kind != "time" and (rational(computed(size - rank)) or 0) < 0:
            raise InputError(f"there is no {text(typed)} in a sample of size {text(size)}")

    def is_name(self, e: Expr) -> bool:
        x = self.model.variable(e)
        if isinstance(x, Statistic) and x.kind == "member":
            x = x.members[0]
        is_drawn = isinstance(x, Item) or (x is not None and x.name in self.sizes)
        return isinstance(e, Words) or bool(x and is_drawn and tree.Add(x.args).has(Words))

    def check_names(self, e: Expr, typed: Expr, may_be_name: bool = False) -> None:
        """An item with a name can only be the same as another, or not."""
        if isinstance(e, Head) and e.name == "option":
            return
        if self.is_name(e) and not may_be_name:
            raise InputError(
                f"{text(typed)} needs numbers, but {text(e)} stands for a name: use = or count(...)"
            )
        compares = isinstance(e, Rel) and set(e.ops) <= {"=", "!="}
        name = next((x for x in e.children if compares and isinstance(x, Words)), None)
        if name and any(s.kind != "member" for s in statistics(self.model, e)):
            raise InputError(
                f"{text(name)} names a kind of item, so it is no number: use another letter"
            )
        for child in e.children:
            self.check_names(child, typed, compares)

    def with_never(self, link: Rel) -> Expr:
        """A time is infinite just when it is not within the sample."""
        (op,), (a, b) = link.ops, link.sides
        if tree.is_infinite(a):
            a, op, b = b, op.translate(events.MIRROR), a
        times = [s for s in statistics(self.model, link) if s.kind == "time"]
        if not times or not tree.is_infinite(b):
            return link
        if a != times[0].letter or times[0].size == INFINITY:
            raise InputError("only a time in a finite sample can be compared with infinity")
        if b != INFINITY or op in ("<=", ">"):
            return link
        return relation(a, ">" if op in ("=", ">=") else "<=", times[0].size)

    def counted(self, e: Head, typed: Expr) -> Expr:
        behind = self.model.with_parents(e.free)
        urns = [x for x in behind if not isinstance(x, Statistic)]
        if not urns or not all(isinstance(x, Item) for x in urns):
            raise InputError(f"{text(typed)} counts draws, so it needs a Draw or a Choice")
        if any(isinstance(x, Item) and x.size == INFINITY for x in urns):
            raise InputError(f"{text(typed)} cannot count endless draws")
        if e.name == "hands" and any(isinstance(x, Item) and x.is_replaced for x in urns):
            raise InputError("hands counts a Draw, without replacement: ways counts a Choice")
        if e.name == "hands" and any(isinstance(x, Statistic) and x.kind in PLACED for x in behind):
            raise InputError(
                f"a hand has no order, so {text(typed)} cannot name a single draw:"
                " use sum, count or distinct, or count ordered draws with ways"
            )
        if e.args[0] == urns[0].letter:
            return e
        outside = _outside_questions(e.args[0])
        if bare := [x for x in urns if x.name in outside and x.name in self.sizes]:
            raise InputError(
                f"{text(typed)} must say which draws: write {bare[0].name}[1] or count"
            )
        return Head(e.name, (_event(e.args[0], typed),))

    def check_question(self, question: Head) -> None:
        """A sample's own letter speaks of any one member, so it cannot stand beside a statistic."""
        inside = tree.Add(question.args)
        if question.name in COUNTED and isinstance(question.args[0], Sym):
            return
        behind = self.model.with_parents(x.name for x in statistics(self.model, inside))
        for x in behind:
            if x.name in self.sizes and x.name in _outside_questions(inside):
                raise InputError(f"{x.name} is a sample: write {x.name}[1] for one of its members")
        self.check_extremes(inside)
        if any(isinstance(x, Item | Statistic) for x in self.model.with_parents(inside.free)):
            self.check_names(inside, Words(question.name))
        for inner in questions(inside):
            self.check_question(inner)

    def check_extremes(self, e: Expr) -> None:
        """As max(|X|) is over the whole sample, max(|X|, |Y|) may be too."""
        samples = (name for name, size in self.sizes.items() if size != ONE)
        for x, each in itertools.product(samples, e.find(tree.Call)):
            if each.name in ("min", "max") and x in _outside_questions(each):
                raise InputError(
                    f"{x} is a sample: in {text(each)}, write {each.name}({x})"
                    f" for all its members, or {x}[1] for one"
                )

    def parameters(self, question: Head) -> Iterator[Head]:
        """Those of a law, such as median(X), that stand where the sample's own may be meant.

        With nothing random beside one, the question would be about a constant.
        """
        for part in (part for arg in question.args for part in _parts(arg)):
            outside = _outside_questions(part)
            random = [x for x in self.model.among(part) if x.name in outside]
            for inner in questions(part):
                yield from self.parameters(inner)
                samples = sorted(_outside_questions(tree.Add(inner.args)).intersection(self.sizes))
                if question.name not in NAMES or inner.name not in _OF_DATA_TOO or not samples:
                    continue
                if not random:
                    raise _not_of_the_sample(inner, samples[0])
                if any(x.is_statistic for x in random):
                    yield inner


def _not_of_the_sample(parameter: Head, x: str) -> InputError:
    is_ranked = parameter.name in ("median", "quantile")
    example = f"order({x}, k)" if is_ranked else f"sum(({x} - mean({x}))^2)/(n - 1)"
    return InputError(
        f"{text(parameter)} belongs to the law, so it is not random:"
        f" write out the statistic of the sample, as in {example}"
    )


def _written_out(e: tree.Binder) -> Expr:
    if isinstance(e, tree.Sum | tree.Product):
        low, high = integer(e.low), integer(e.high)
        if low is not None and high is not None and 0 <= high - low < MAX_WRITTEN_OUT:
            parts = (e.at(i) for i in range(low, high + 1))
            return tree.total(parts) if isinstance(e, tree.Sum) else tree.product(parts)
    raise InputError(
        f"{text(e)} must run over the whole sample, or over at most {MAX_WRITTEN_OUT} numbered members"
    )


def _check_sample(model: Model, name: str, size: Expr) -> None:
    if not size.free and size != INFINITY and (integer(size) or 0) < 1:
        raise InputError(f"the size of {name} must be a whole number from 1, not {text(size)}")
    for x in model.variables.values():
        if x.name.startswith(f"{name}_"):
            raise InputError(f"{x.name} is a member of the sample {name}: use another letter")
        if name in model.parents(x) or name in size.free:
            raise InputError(f"{name} is a sample, so it cannot be a parameter of {x.name}")


def _introduced(model: Model, sizes: Mapping[str, Expr], used: set[str]) -> Prose:
    said: Prose = ()
    for name, size in sizes.items():
        x = model.variables[name]
        if name in used and not isinstance(x, Item) and size != ONE:
            if parents := sorted(model.parents(x)):
                said += prose("Given {}, ", listed(map(Sym, parents)))
            sentence = "{} are independent, each distributed as {}. "
            said += prose(sentence, spelled(name, size), x.letter)
    for s in model.variables.values():
        if isinstance(s, Statistic) and not s.has_notation:
            said += prose("Let {} be {}. ", s.letter, s.meaning())
    return said


def prepares(problem: Given) -> Given | None:
    model = problem.model
    items = [x for x in model.variables.values() if isinstance(x, Item)]
    for name, size in problem.sizes.items():
        _check_sample(model, name, size)
        roles.check_one_law(model, name)
    for x in items:
        x.check()
        if model.parents(x):
            raise InputError(f"the items and the draws of {x.name} cannot be random in number")
    namer = Namer(model, problem.sizes)
    for each in model.stated:
        if namer.named(each) != each and statistics(namer.model, namer.named(each)):
            names = listed(sorted(each.free.intersection(problem.sizes)))
            raise InputError(
                f"{text(each)} cannot be given: say what is known of any one member, {names[0]}"
            )
    asked = namer.named(problem.asked)
    if not problem.sizes and not items:
        return None
    for question in questions(asked):
        namer.check_question(question)
    model = namer.model
    behind = model.with_parents(asked.free)
    more = [x for x in behind if not isinstance(x, Statistic)]
    stated = {x.name: x for x in (*more, *problem.stated)}
    said = _introduced(model, problem.sizes, {x.name for x in behind})
    parameters = (each for question in questions(asked) for each in namer.parameters(question))
    for each in dict.fromkeys(parameters):
        said += prose("Here {} is that of the law, not of the sample. ", each)
    return problem._replace(
        model=model, asked=asked, stated=list(stated.values()), said=problem.said + said
    )


TOPIC = Topic(reads=reads, prepares=prepares)
