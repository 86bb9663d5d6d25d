"""The derivation of a game's answer: a tree or table, Bayes' rule, or first-step equations."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from symbolic.expr import tree
from symbolic.expr.tree import ZERO, Expr, Head, Num, Sym, Words, relation
from symbolic.games import equations, paths
from symbolic.games.paths import shown
from symbolic.games.solution import EVERYTHING, Function, Solution
from symbolic.games.weights import Weight, divided
from symbolic.notation.prose import Prose, prose, words
from symbolic.notation.reading.from_sympy import from_sympy
from symbolic.numeric.digits import fixed
from symbolic.pages.arrange import measured
from symbolic.pages.derivation import Derivation
from symbolic.pages.model import Block, Paragraph, Table
from symbolic.search.written import size

MAX_ROWS, MAX_TERMS, MAX_EQUATIONS, MAX_CHECKED = 40, 40, 16, 300
LONG = ("(too long to print)",)
OBSERVED = Words("observed")


def _cells(e: Expr) -> tuple[Prose, Prose]:
    """Exact, unless that is too long for a table, and rounded."""
    return (e,) if measured((e,)) < 26 or e.free else LONG, ("",) if e.free else (fixed(e),)


def _table(header: tuple[str, ...], rows: Sequence[tuple[Prose, ...]]) -> Table:
    """Without a last column that is empty."""
    keep = len(header) - all(row[-1] == ("",) for row in rows)
    return Table(tuple((each,) for each in header[:keep]), tuple(row[:keep] for row in rows))


def distribution_table(s: Solution) -> Iterator[Block]:
    order = s.ordered()
    spread = order[:: -(-len(order) // MAX_ROWS)]
    rows = [
        (
            shown(s.chain.states[i]),
            *_cells(paths.expr(s.chain.field, divided(s.masses[i], s.total))),
        )
        for i in spread
    ]
    yield _table(("Outcome", "Probability", "rounded"), rows)
    if len(spread) < len(order):
        yield Paragraph((f"The table shows {len(spread)} of the {len(order):,} outcomes.",))


def _chance(event: Expr, given: bool = False) -> Head:
    return Head("P", (tree.Rel(("|",), (event, OBSERVED)) if given else event,))


class _Working:
    def __init__(self, s: Solution, title: str) -> None:
        self.s, self.field = s, s.chain.field
        symbols = sorted({x for atom in self.field.atoms for x in atom.free_symbols}, key=str)
        chances = [
            relation(0, "<", from_sympy(x), "<", 1) for x in symbols if x in self.field.chances
        ]
        self.d = Derivation(title, chances, timeout=60 if symbols else None)
        for symbol in symbols:
            self.d.read(symbol)

    def expr(self, weight: Weight) -> Expr:
        return paths.expr(self.field, weight)

    def add_up(self, label: Expr, terms: Sequence[Expr], value: Weight, reason: str) -> Expr:
        result = self.expr(value)
        if len(terms) > MAX_TERMS or sum(map(size, terms)) > 600:
            self.d.model(label, result, f"{reason}; the solver added {len(terms):,} terms")
        elif self.d.model(label, tree.total(terms), reason).line != result:
            self.d.equals(result, "work it out")
        return result

    def conditioned(self, label: Expr, top: Expr, bottom: Expr, value: Weight) -> None:
        self.d.model(label, top / bottom, "Bayes’ rule")
        self.d.equals(self.expr(value), "simplify")

    def chance(
        self, name: Expr, wanted: set[int], terms: Callable[[set[int]], list[Expr]], reason: str
    ) -> Expr:
        s, mass = self.s, divided(sum(self.s.masses[i] for i in wanted), self.s.total)
        if not s.chain.observes:
            self.add_up(_chance(name), terms(wanted), mass, reason)
            return _chance(name)
        bottom = self.add_up(_chance(OBSERVED), terms(set(s.masses)), s.kept, reason)
        top = self.add_up(Head("P", (name, OBSERVED)), terms(wanted), mass * s.kept, reason)
        self.conditioned(_chance(name, given=True), top, bottom, mass)
        return _chance(name, given=True)

    def mean(self, f: Function | None) -> None:
        s, values = self.s, self.s.values(f)
        grouped: dict[Expr, Weight] = {}
        for i in s.ordered():
            grouped[self.expr(values[i])] = grouped.get(self.expr(values[i]), 0) + s.masses[i]
        terms = [
            tree.Mul((x, self.expr(divided(mass, s.total))))
            for x, mass in grouped.items()
            if x != ZERO
        ]
        label = Head("E", (Sym("X"),))
        self.d.say(
            "Let {} be the value of the outcome. Weight each value by its probability.",
            Sym("X"),
            lead="Mean",
        )
        self.add_up(
            label, terms, divided(s.moment(values), s.total), "the definition of expectation"
        )
        self.d.result("mean", label)

    def by_paths(self, wanted: set[int]) -> tuple[Callable[[set[int]], list[Expr]], str]:
        s, found = self.s, paths.paths(self.s)
        if found is None:
            return self.by_rounds()
        if paths.is_small(found):
            marked = " The heavy paths are those that we want." * bool(wanted)
            self.d.say("Multiply the chances along each path." + marked, lead="The tree")
            self.d.working.entries.append(paths.tree(s, found, wanted))
        else:
            groups = Counter((path.state, path.chance) for path in found)
            order = {state: at for at, state in enumerate(s.ordered())}
            rows = [
                (
                    ("ruled out",) if state is None else shown(s.chain.states[state]),
                    (Num(n),),
                    (chance,),
                )
                for (state, chance), n in sorted(
                    groups.items(), key=lambda each: order.get(each[0][0] or -1, len(order))
                )
            ]
            self.d.say(
                f"The game has {len(found):,} path{'s' * (len(found) > 1)}. Group them by outcome and by chance.",
                lead="The paths",
            )
            if len(rows) <= MAX_ROWS:
                self.d.working.entries.append(_table(("Outcome", "Paths", "Chance of each"), rows))
        return partial(paths.terms, found), "add up the paths"

    def by_rounds(self) -> tuple[Callable[[set[int]], list[Expr]], str]:
        chain, rounds = self.s.chain, self.s.rounds or 0
        layers = chain.rounds(max(rounds - 1, 0))
        before = [(i, divided(w, den)) for _, masses, den in layers for i, w in masses.items()]
        names: dict[int, Expr] = {}  # for chances too long to write in a line
        if self.s.game is None:
            self.d.say(
                "The game starts from {}. Carry the chance of each state forward a round at a time, merging"
                " equal states; the last of the {} rounds is shown.",
                shown(chain.states[0]),
                rounds,
                lead="Rounds",
            )
            if 1 < len(before) <= MAX_EQUATIONS:
                rows = []
                for n, (i, p) in enumerate(before, 1):
                    exact, rounded = _cells(self.expr(p))
                    if exact == LONG and not self.field.atoms and chain.until is None:
                        names[i] = self.d.let(Sym(f"w_{n}"), self.expr(p), show=False).sides[0]
                    rows.append(
                        (shown(chain.states[i]), (names[i],) if i in names else exact, rounded)
                    )
                self.d.working.entries.append(
                    _table(("State before the last round", "Probability", "rounded"), rows)
                )

        def terms(wanted: set[int]) -> list[Expr]:
            found = []
            for i, p in before:
                row = chain.rows[i] if rounds and not chain.ended[i] else None
                moves, den = row or ({i: 1}, 1)
                if onward := sum(w for j, w in moves.items() if j in wanted):
                    chance = names.get(i) or self.expr(p)
                    found.append(tree.product([chance, self.expr(divided(onward, den))]))
            return found

        return terms, "total probability over the last round"

    def first_step(
        self, letter: str, meaning: Prose, ends: dict[int, Weight], gain: list[Weight] | None = None
    ) -> list[Weight]:
        """Set out x_s = gain_s + sum of P(s -> t) x_t, solve it, and check the solution in it."""
        chain, d = self.s.chain, self.d
        edges = equations.chances(chain)
        start = [
            ends.get(i, gain[i] if gain and not chain.ended[i] else 0) for i in range(len(edges))
        ]
        x = equations.solve(
            equations.transposed(edges), start, list(equations.components(edges))[::-1]
        )
        live = [i for i, ended in enumerate(chain.ended) if not ended]

        def name(i: int) -> Expr:
            state = shown(chain.states[i])[0]
            return Head(letter, (Words(state) if isinstance(state, str) else state,))

        def side(i: int, unknown: Callable[[int], Expr]) -> Expr:
            onward = [(j, self.expr(x[j]) if chain.ended[j] else unknown(j)) for j in edges[i]]
            return tree.total(
                [
                    self.expr(start[i]),
                    *(tree.product([self.expr(edges[i][j]), e]) for j, e in onward if e != ZERO),
                ]
            )

        d.say(
            "Let {} be {} from the state {}. Condition on the first step:",
            Head(letter, (Sym("s"),)),
            meaning,
            Sym("s"),
            lead="First-step equations",
        )
        for i in live[:MAX_EQUATIONS]:
            d.model(name(i), side(i, name))
        for i in live[:MAX_CHECKED]:
            check = relation(self.expr(x[i]), "=", side(i, lambda j: self.expr(x[j])))
            d.fact(check)
        more = f"There are {len(live):,} such equations. " * (len(live) > MAX_EQUATIONS)
        which = "each of them" if len(live) <= MAX_CHECKED else f"the first {MAX_CHECKED}"
        d.say(
            f"{more}The game ends for certain, so they have one solution. It has been checked in {which}."
        )
        if live:
            rows = [((name(i),), *_cells(self.expr(x[i]))) for i in live[:MAX_EQUATIONS]]
            d.working.entries.append(_table(("Unknown", "Value", "rounded"), rows))
        return x

    def from_start(self, name: str, label: Expr, top: Weight, kept: Weight | None) -> None:
        if kept is None:
            self.d.model(
                label,
                self.expr(top),
                prose("the game starts from {}", shown(self.s.chain.states[0])),
            )
        else:
            self.conditioned(label, self.expr(top), self.expr(kept), divided(top, kept))
        self.d.result(name, label)

    def by_equations(self, events: list[tuple[str, Expr, set[int]]], with_steps: bool) -> None:
        s, observes = self.s, self.s.chain.observes
        kept = (
            self.first_step(
                "v", ("the chance that every observation holds",), dict.fromkeys(s.masses, 1)
            )
            if observes
            else None
        )
        also = " with every observation holding" * observes
        for key, name, wanted in events:
            x = self.first_step(
                "u", prose("the chance of ending in {}{}", name, also), dict.fromkeys(wanted, 1)
            )
            self.from_start(key, _chance(name, observes), x[0], kept and kept[0])
        if with_steps:
            meaning = (
                "the expected number of steps left"
                + ", counting 0 for a run that is ruled out," * observes
            )
            x = self.first_step("t", (meaning,), {}, kept or [1] * len(s.chain.states))
            self.from_start("expected_steps", Head("E", (Words("steps"),)), x[0], kept and kept[0])


def derivation(s: Solution, value: object, mean: Function | bool, title: str) -> Derivation:
    working, whole = _Working(s, title), value is EVERYTHING and not mean
    d, states = working.d, s.chain.states
    if s.game is not None and s.game.__doc__:
        d.say(" ".join(s.game.__doc__.split()), lead="Problem")
    events: list[tuple[str, Expr, set[int]]] = []
    if value is not EVERYTHING:
        called = getattr(value, "__name__", "").replace("_", " ").replace("<lambda>", "the event")
        events = [("probability", Words(called or words(shown(value))), s.event(value))]
    elif whole and len(s.masses) <= 3:
        chosen = [i for i in s.ordered() if states[i] is True] or s.ordered()
        events = [(f"P({states[i]!r})", Words(words(shown(states[i]))), {i}) for i in chosen]
    if s.rounds is None:
        working.by_equations(
            events[: max(len(events) - 1, 1)] if len(s.masses) > 1 or not whole else [],
            with_steps=not events or whole,
        )
    else:
        terms, reason = (
            working.by_paths(events[0][2] if len(events) == 1 else set())
            if s.game
            else working.by_rounds()
        )
        for key, name, wanted in events:
            d.result(key, working.chance(name, wanted, terms, reason))
    if value is EVERYTHING and len(s.masses) > 1:
        d.say(
            "In all, the outcomes have these probabilities"
            + ", given the observations" * s.chain.observes
            + ".",
            lead="Distribution",
        )
        d.working.entries += distribution_table(s)
    if mean or (whole and s.is_numeric()):
        working.mean(mean if callable(mean) else None)
    return d
