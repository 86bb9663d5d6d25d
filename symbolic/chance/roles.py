"""A name has one role: an event, an outcome, an index, a variable or a constant.

Taken in another, it would give a confident answer to a question that was not asked.
"""

import itertools
from collections.abc import Container, Iterable

from symbolic.chance.model import Model
from symbolic.chance.question import Question, questions
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.tree import ZERO, Expr, Head, Rel, Sym, Words
from symbolic.notation.letters import GREEK
from symbolic.notation.printing.text import text
from symbolic.notation.reading.assumptions import Assumptions

SENTENCES = ("independent", "disjoint", "partition")
_SPREADS = ("Var", "SD", "Cov", "Corr")
_INDICES = ("i", "j", "k")


def stem(name: str) -> str:
    """The letter without its subscript or primes."""
    return name.rstrip("'").partition("_")[0]


def _subscript(name: str) -> str:
    return name.rstrip("'").partition("_")[2]


def _outside(e: Expr) -> Expr:
    return tree.replaced(e, dict.fromkeys(questions(e), ZERO))


def check_labels(asked: Expr, assumed: Assumptions) -> None:
    """After Draw(r: r, b: 3), the r of "r = 2" is the colour, so the count would get no value."""
    scope = assumed.scope
    outside = _outside(tree.Add((asked, *assumed.relations)))
    if found := sorted(scope.labels.intersection(x.text for x in outside.find(Words))):
        raise InputError(f"{found[0]} names a kind of item, so it is no number: use another letter")
    used = {x.text for x in tree.Add((asked, *assumed.stated)).find(Words)}
    if found := sorted(used.intersection(scope.labels, scope.roles)):
        raise InputError(f"{found[0]} names both a kind of item and a variable: use another letter")


def check_stated_values(assumed: Assumptions) -> None:
    """In P(A) = p, a random p would pass for a constant."""
    for fact in (each for each in assumed.stated if isinstance(each, Rel)):
        if found := sorted(_outside(fact).free & assumed.scope.random):
            raise InputError(
                f"{found[0]} is random, but {text(fact)} takes it for a constant:"
                " it stands only inside E, Var, Cov or P"
            )


def check_listed(assumed: Assumptions) -> None:
    """A list takes AB or b for a name, which no event inside P can be.

    A capital may be an event or a variable that only another question uses.
    """
    known = assumed.names.union(assumed.scope.random)
    lists = (x for x in assumed.stated if isinstance(x, Head) and x.name in SENTENCES)
    sampled = {str(x.args[0]) for x in assumed.stated if isinstance(x, Head) and x.name == "data"}
    for each in lists:
        for name in sorted(each.free - known - sampled):
            is_letter = len(stem(name)) == 1 or stem(name) in (*GREEK, "Lamda")
            if not is_letter or not name[0].isupper():
                raise InputError(
                    f"{name} is said to be {'in a ' * (each.name == 'partition')}{each.name},"
                    " but is no event and is not random: name an event by one capital"
                )


def check_events(e: Expr, named: frozenset[str]) -> None:
    """Books write Ω for the whole space, and HT or TH for two tosses in either order."""
    if "Omega" in named:
        raise InputError(
            "Ω is not read as the whole space: write A or not A, or use another letter"
        )
    for union in (x for x in e.find(Rel) if x.ops[0] == "or"):
        meets = {x.sides for x in union.sides if isinstance(x, Rel) and x.ops[0] == "and"}
        words = [x for x in meets if all(isinstance(part, Sym) for part in x)]
        if len(set(map(frozenset, words))) < len(words):
            raise InputError(
                f"{text(union)} has one intersection twice, since order plays no part:"
                " for separate trials give each its own name, as in H_1 T_2"
            )


def check_powers(e: Expr, constants: Container[str]) -> None:
    """Schools write P(A or B)^c for the chance of the complement."""
    for power in e.find(tree.Pow):
        chance, mark = power.base, power.exponent
        is_marked = mark in (Sym("c"), Sym("C")) and mark.free <= e.free
        is_chance = isinstance(chance, Head) and chance.name == "P"
        if is_chance and is_marked and str(mark) not in constants:
            raise InputError(
                f"is the {mark} of {text(power)} a complement? Put it inside, as in P((A or B)^c),"
                f' or assume "{mark} real" for a power'
            )


def check_subscripts(stated: Iterable[Expr], named: frozenset[str], fixed: Container[str]) -> None:
    """The event A_i is one name, so what is given of it says nothing of A_1."""
    given = named & tree.Add(tuple(stated)).free
    for old, new in itertools.product(sorted(given), sorted(named - given)):
        indices = _subscript(old), _subscript(new)
        is_general = indices[0] in (*_INDICES, "n") or any(x in fixed for x in indices)
        if stem(old) == stem(new) and all(indices) and is_general:
            raise InputError(
                f"a subscript is part of a name, so what is given of {old} says nothing of {new}:"
                " give each event by its own name"
            )


def check_trials(assumed: Assumptions, named: frozenset[str]) -> None:
    """Books write R_1 for red at the first draw, but it would be an event with no tie to the draws."""
    given = tree.Add(assumed.stated).free
    for name, x in itertools.product(sorted(named - given), assumed.variables):
        if _subscript(name) and stem(name) in x.labels:
            member = f"{x.name}[{_subscript(name)}]" if x.size else x.name
            raise InputError(
                f"{stem(name)} is a value of {x.name}, but nothing ties the event {name} to it:"
                f" write {member} = {stem(name)}"
            )


def check_one_law(model: Model, sample: str) -> None:
    """With X[1..n] ~ Bernoulli(p_i), a book means a chance for each member."""
    letters = tree.Add(model.variables[sample].args).free.difference(model.variables)
    for name in sorted(letters - model.context.assumed.names):
        if name in ("i", "j") or _subscript(name) in _INDICES:
            raise InputError(
                f"the members of {sample} share one law, so {name} cannot vary with them:"
                f' give each its own name and law, or assume "{name} real" for a constant'
            )


def check_capitals(asked: Expr, model: Model, constants: frozenset[str]) -> None:
    """A capital that has no law, and looks like a variable, would pass for a constant.

    In a variance it would vanish unseen, so more letters are in doubt there.
    """
    inside = tree.Add(tuple(questions(asked))).free
    spreads = (Question.of(x) for x in asked.find(Head) if x.name in _SPREADS)
    varied = tree.Add(tuple(arg for each in spreads for arg in each.args)).free
    varied -= _outside(tree.Add(tuple(x for x in model.stated if isinstance(x, Rel)))).free
    stems = {*"NQRST", *(stem(x) for x in model.variables if x[0].isupper())}
    for name in sorted(inside.difference(model.variables, model.events, constants)):
        if stem(name) in tuple("UVWXYZ") or (name in varied and stem(name) in stems):
            raise InputError(
                f'{name} has no distribution: assume "{name} ~ ...", or "{name} real" for a constant'
            )
