"""Monty Hall: by the tree and by Bayes' rule, for any doors and for three kinds of host."""

from typing import NamedTuple

from symbolic import rules
from symbolic.derivation.algebra import simplified
from symbolic.derivation.steps import Derivation
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.evaluate import integer, rational
from symbolic.expr.functions import binomial
from symbolic.expr.tidy import computed
from symbolic.expr.tree import ONE, ZERO, Expr, Num, Sym, lift, relation
from symbolic.notation.prose import prose
from symbolic.numeric.digits import fixed
from symbolic.pages.model import Branch, Table, Tree
from symbolic.puzzles import monty_hall_checks
from symbolic.puzzles.parameters import (
    Letters,
    chance,
    chance_of,
    closing,
    count,
    instance,
    plural,
    puzzle,
    whole,
)

MAX_DOORS = 1_000_000
HOSTS = ("knows", "ignorant", "biased")
THIRD, HALF = ONE / 3, ONE / 2
STAY, SWITCH = chance_of("staying wins"), chance_of("switching wins")
Chances = tuple[Expr, Expr]  # of staying and of switching


class Doors(NamedTuple):
    n: Sym
    c: Sym
    k: Sym

    def limits(self, host: str) -> list[tree.Rel]:
        n, c, k = self
        room = (
            [relation(k, "<=", n - c - 1)]
            if host == "knows"
            else [relation(k, "<=", n - c), relation(k, "<=", n - 2)]
        )
        return [relation(1, "<=", c, "<", n), relation(k, ">=", 0), *room]


def monty_hall(
    doors: object = 3,
    cars: object = 1,
    opened: object = 1,
    host: str = "knows",
    bias: object = None,
) -> Derivation:
    """The host opens doors that show goats. Should the player stay or switch?"""
    sizes = (
        count("doors", doors, 2, MAX_DOORS),
        count("cars", cars, 1, MAX_DOORS),
        count("opened", opened, 0, MAX_DOORS),
    )
    classic = sizes == (Num(3), ONE, ONE)
    _check_game(sizes, host, bias, classic)
    favour = HALF if bias is None else chance("bias", bias)
    letters = Letters([*sizes, favour])
    doors_ = Doors(*map(letters.of, "nck", sizes))
    d = puzzle("The Monty Hall problem")
    _story(d, sizes, host, favour)
    if classic:
        _conclude(d, _three_doors(d, host, favour))
    formulas = {}
    for kind, derive in sorted(
        (("knows", _host_knows), ("ignorant", _host_is_ignorant)), key=lambda each: each[0] != host
    ):
        with d.assuming(*whole(*doors_, *sizes), *doors_.limits(kind), show=False):
            formulas[kind] = derive(d, doors_)
            if kind == host and not classic:
                _conclude(d, _particular(d, letters, formulas[kind]))
    _table(d, doors_, formulas, _biased_in_general(d, letters.new("b")))
    monty_hall_checks.attach(d, sizes, host, favour)
    closing(d)
    return d


def _check_game(sizes: tuple[Expr, ...], host: str, bias: object, classic: bool) -> None:
    if host not in HOSTS:
        raise InputError(f"host is 'knows', 'ignorant' or 'biased', not {host!r}")
    if (host == "biased") != (bias is not None):
        raise InputError("a bias goes with the host 'biased', and that host needs one, such as 3/4")
    if host == "biased" and not classic:
        raise InputError("the biased host needs three doors, one car and one door opened")
    n, c, k = sizes
    goats, spare, left = (
        integer(computed(e)) for e in (n - c, n - c - k - int(host == "knows"), n - 2 - k)
    )
    if goats is not None and goats < 1:
        raise InputError(f"{n} doors cannot hide {c} cars and a goat")
    if spare is not None and spare < 0:
        raise InputError(
            f"with cars behind {c} of {n} doors, the host cannot be sure of opening {k} on goats"
        )
    if left is not None and left < 0:
        raise InputError(f"if the host opens {k} of {n} doors, none is left to switch to")


def _story(d: Derivation, sizes: tuple[Expr, ...], host: str, favour: Expr) -> None:
    n, c, k = sizes
    d.say(
        "Behind {} there {} {}, and the other doors hide goats. You pick door 1. The host opens {} with"
        " no car, and offers you a switch. Should you take it?",
        plural(n, "door"),
        "is" if c == ONE else "are",
        plural(c, "car"),
        plural(k, "other door"),
        lead="Problem",
    )
    habit = {
        "knows": prose(
            "The host knows what is where, opens only goat doors, and picks at random when he has a choice."
        ),
        "ignorant": prose(
            "The host does not know what is where. He opens other doors at random, and this time no car appeared."
        ),
        "biased": prose(
            "The host knows where the car is and never shows it. When he has a choice,"
            " he opens door 3 with probability {}.",
            favour,
        ),
    }[host]
    d.say(
        "Every placement is equally likely. {} He always offers the switch. The answer depends on these rules.",
        habit,
        lead="Model",
    )


def _three_doors(d: Derivation, host: str, favour: Expr) -> Chances:
    C, H = Sym("C"), Sym("H")
    opens_third = {
        1: favour,
        2: HALF if host == "ignorant" else ONE,
        3: HALF if host == "ignorant" else ZERO,
    }

    def branch(car: int) -> Branch:
        leaves = []
        for door, p in ((2, computed(1 - opens_third[car])), (3, opens_third[car])):
            outcome = "car shown" if door == car else "loses" if car == 1 else "wins"
            notes = ((instance(d, THIRD * p, {}),), (outcome,))
            leaves += (
                [Branch((relation(H, "=", door),), p, (), notes, door == 3 != car)]
                if p != ZERO or car == 1
                else []
            )
        return Branch((relation(C, "=", car),), THIRD, tuple(leaves), heavy=car != 3)

    d.say(
        "Let {} be the car’s door and {} the host’s, and say that he opened door 3. Multiply along each"
        " path; the heavy paths end in what you saw.",
        C,
        H,
        lead="Step 1: list the outcomes",
    )
    d._add(Tree(("Car", "Host opens"), ("Probability", "Switching"), tuple(map(branch, (1, 2, 3)))))
    d.say(
        "Only the heavy paths are still possible, so compare them.",
        lead="Step 2: condition on what you saw",
    )
    seen = tree.Words("goat at 3") if host == "ignorant" else relation(H, "=", 3)
    found = []
    with d.assuming(*([relation(0, "<=", favour, "<=", 1)] if favour.free else []), show=False):
        for car, other in ((1, 2), (2, 1)):
            posterior = rules.bayes((THIRD, opens_third[car]), (THIRD, opens_third[other]))
            d.model(chance_of(relation(C, "=", car), seen), posterior, "Bayes’ rule").then(
                rules.simplify
            )
            found.append(d.line)
    if found[0] != found[1]:
        d.say(
            "Two doors are left, but that does not make them equally likely. The host opens door 3 for"
            " certain if the car is behind door 2, and only with probability {} if it is behind yours.",
            favour,
        )
    return found[0], found[1]


def _conclude(d: Derivation, chances: Chances) -> None:
    gain = rational(chances[1] - chances[0])
    d.say(
        ""
        if gain is None
        else "You should switch."
        if gain > 0
        else "Switching makes no difference.",
        lead="Result",
    )
    d._results |= {"switch": chances[1], "stay": chances[0]}
    d._box((SWITCH, chances[1]), (STAY, chances[0]))


def _host_knows(d: Derivation, doors: Doors) -> Chances:
    n, c, k = doors
    d.say(
        "Let {} doors hide {} cars. A host who knows can always open {} goat doors if {}. You switch at"
        " random to one of the {} other closed doors. His goats tell you nothing about your own door, so",
        n,
        c,
        k,
        relation(k, "<=", n - c - 1),
        n - 1 - k,
        lead="General formula",
    )
    stay = d.model(STAY, c / n, "your first pick").line
    cases = (c / n, (c - 1) / (n - 1 - k)), ((n - c) / n, c / (n - 1 - k))
    d.model(
        SWITCH,
        rules.total_probability(*cases),
        "total probability: your first pick was a car, or a goat",
    )
    switch = d.then(simplified("add the fractions")).line
    with d.assuming(relation(k, ">=", 1), show=False):
        d.say(
            "Switching is better whenever {}, since then {}.",
            relation(k, ">=", 1),
            d.fact(relation(switch, ">", stay)),
        )
    return stay, switch


def _host_is_ignorant(d: Derivation, doors: Doors) -> Chances:
    n, c, k = doors
    d.say(
        "Suppose that {} doors hide {} cars, and the host blindly opens {} of the others, which happen"
        " to show goats. That is likelier if your own door has a car, so it is evidence:",
        n,
        c,
        k,
        lead="An ignorant host",
    )
    cases = (c, binomial(n - c, k)), (n - c, binomial(n - c - 1, k))
    for yours, (_, ways) in zip(("yours a car", "yours a goat"), cases, strict=True):
        d.model(chance_of("only goats", yours), ways / binomial(n - 1, k), "count his choices")
    d.model(STAY, rules.bayes(*cases), "Bayes’ rule, less the common denominators")
    stay = d.then(simplified("cancel the factorials")).line
    given = (stay, (c - 1) / (n - 1 - k)), (1 - stay, c / (n - 1 - k))
    switch = (
        d.model(SWITCH, rules.total_probability(*given), "total probability")
        .then(rules.simplify)
        .line
    )
    d.say("You see the same goats, but now switching gains nothing.")
    return stay, switch


def _particular(d: Derivation, letters: Letters, formulas: Chances) -> Chances:
    letters.put_in(d)
    found = list(formulas)
    for i, label in enumerate((STAY, SWITCH)):
        if names := [letter for letter in letters.values if letter.name in formulas[i].free]:
            d.say("In our case,") if found == list(formulas) else None
            line = d.start(formulas[i], label).then(rules.substitute(*names)).line
            value = rational(line)
            found[i] = (
                line
                if value is None or lift(value) == line
                else d.equals(lift(value), "simplify").line
            )
    return found[0], found[1]


def _biased_in_general(d: Derivation, b: Sym) -> tuple[Sym, Chances]:
    d.say(
        "Take three doors and a host who knows. When he has a choice he opens door 3 with probability {},"
        " and he has just opened it.",
        b,
        lead="A biased host",
    )
    with d.assuming(relation(0, "<=", b, "<=", 1), show=False):
        switch = (
            d.model(SWITCH, rules.bayes((THIRD, ONE), (THIRD, b)), "Bayes’ rule")
            .then(rules.simplify)
            .line
        )
        d.say("Since {}, switching never hurts.", d.fact(relation(switch, ">=", HALF)))
    return b, (1 - switch, switch)


def _table(
    d: Derivation, doors: Doors, formulas: dict[str, Chances], biased: tuple[Sym, Chances]
) -> None:
    games = [
        ("knows", 3, 1, 1),
        ("knows", 5, 2, 2),
        ("knows", 100, 1, 98),
        ("ignorant", 3, 1, 1),
        ("biased", 3, 1, 1),
    ]
    rows = []
    for host, *numbers in games:
        values = {**dict(zip(doors, map(lift, numbers), strict=True)), biased[0]: Num(3) / 4}
        cells = [instance(d, e, values) for e in formulas.get(host, biased[1])]
        name = (
            prose("biased, {}", relation(biased[0], "=", values[biased[0]]))
            if host == "biased"
            else (host,)
        )
        rows.append(
            (name, *((Num(x),) for x in numbers), *((y,) for x in cells for y in (x, fixed(x, 4))))
        )
    header = ("Host", "Doors", "Cars", "Opened", "Stay", "rounded", "Switch", "rounded")
    d._add(Table(tuple((each,) for each in header), tuple(rows)))
