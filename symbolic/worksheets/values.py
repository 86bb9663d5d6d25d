"""What a question's `symbolic` block says, and the combinations of values that it allows."""

import itertools
import math
import random
import re
from collections.abc import Iterator
from contextlib import suppress

from symbolic.chance.question import questions
from symbolic.expr import tree
from symbolic.expr.errors import InputError, Undefined
from symbolic.expr.evaluate import Evaluator, integer, rational
from symbolic.expr.tidy import tidy
from symbolic.expr.tree import Expr, Num, Sym
from symbolic.expr.values import precision
from symbolic.grading import precision as asked
from symbolic.notation.reading import numerals, reader
from symbolic.notation.reading.assumptions import Assumptions, assumptions
from symbolic.notation.reading.givens import Variable
from symbolic.notation.reading.scope import Scope
from symbolic.notation.reading.tokens import ReadError
from symbolic.worksheets.listing import MAX_COMBINATIONS, listed, padded
from symbolic.worksheets.markup import at_line, blaming
from symbolic.worksheets.solving import value_of
from symbolic.worksheets.source import Line

MAX_SUSPECTS = 20
Values = tuple[tuple[str, Expr], ...]


def _as_typed(e: Expr) -> Expr:
    """A number worked out: as a decimal if it came from decimals, and otherwise as a fraction."""
    value = rational(e, terms=0) if e.children else None
    if value is None or value.height_bits() > 200:
        return e
    if any(number.places for number in e.find(Num)):
        for places in range(20):
            if (digits := abs(value) * 10**places).q == 1:
                return -Num(int(digits), places) if value < 0 else Num(int(digits), places)
    return tree.lift(value)


def _tidied(e: Expr) -> Expr:
    """Without what no one writes: 1x, x^1, + -3. Nothing is collected or cancelled."""
    e = e.map(_tidied)
    match e:
        case tree.Pow(base, Num(1, 0)) | tree.Div(base, Num(1, 0)) | tree.Neg(tree.Neg(base)):
            return base
        case tree.Mul((tree.Neg(first), *others)) if e.free:
            return -tree.product((first, *others))
        case tree.Mul(factors) if e.free:
            return tree.ZERO if tree.ZERO in factors else tree.product(factors)
        case tree.Add(terms) if e.free:
            return tree.total(term for term in terms if term != -tree.ZERO)
    return e


def filled(e: Expr, values: Values, working: bool = True) -> Expr:
    """With the values put in. With `working`, a part such as n - 1 is worked out."""
    names = dict(values)
    for binder in e.find(tree.Binder):
        if binder.var in names:
            raise InputError(f"{binder.var} is varied, so it cannot also be an index or a variable")

    def put(part: Expr) -> Expr:
        if part.free.isdisjoint(names):
            return part
        new = names[part.name] if isinstance(part, Sym) else part.map(put)
        is_simple = not isinstance(part, Sym | tree.Rel | tree.Head)
        is_simple &= not part.has(tree.Call, tree.Binder)
        return _as_typed(new) if is_simple and working else new

    return e if e.free.isdisjoint(names) else _tidied(put(e))


class Settings:
    """The lines `vary`, `let`, `require` and `given` of one question."""

    def __init__(self, lines: list[Line]) -> None:
        self.varied: dict[str, list[Expr]] = {}
        self.derived: dict[str, Expr] = {}
        self.required: list[tuple[int, list[Assumptions]]] = []  # each is a choice, with "or"
        self.declared = Assumptions()
        self.lines: dict[str, int] = {}  # where each letter gets its values or its distribution
        self.percentages: set[str] = set()  # the letters whose values are percentages
        self.padded: dict[str, dict[Expr, str]] = {}  # the values that were typed as 05
        self.doubts: list[tuple[int, str]] = []  # of how a line was read
        self.crossed: list[int] = []  # the `let` lines whose x may be a times sign
        order = ("vary", "let", "require", "given")
        for line in lines:
            if line.word not in order:
                raise at_line(
                    line.number, f"'{line.word}' is not one of {', '.join(order)}, space or style"
                )
        for line in sorted(lines, key=lambda each: order.index(each.word)):
            with blaming(line.number):
                if line.word in ("vary", "let"):
                    self._name(line)
                elif line.word == "require":
                    ways = [assumptions(way, self.declared) for way in line.rest.split(" or ")]
                    self.check_known(
                        *(r for way in ways for r in way.relations),
                        *(Sym(x) for way in ways for x in way.names),
                    )
                    self.required.append((line.number, ways))
        self._check_order()
        self.given_lines = [line for line in lines if line.word == "given"]
        self.given = self._given(self.given_lines)
        self.statements = list(self._statements())

    def _name(self, line: Line) -> None:
        found = re.fullmatch(r"(\\?\w+)\s*(?::|=|\bin\b)(.+)", line.rest)
        if found is None:
            raise InputError(
                "write a letter and its values, as in 'vary n: 8, 10, 12' or 'let q = 1 - p'"
            )
        declared = assumptions(f"{found[1]} real")
        (name,) = declared.names
        if name in self.declared.names:
            raise InputError(f"{found[1]} already has its values")
        if line.word == "vary":
            self.varied[name] = list(dict.fromkeys(listed(found[2].strip(" ,"))))
            self.padded[name] = padded(found[2].strip(" ,"), self.varied[name])
            if re.search(r"(?:^|,)\s*\+-", found[2]):
                self.doubts.append(
                    (line.number, "+- is read as -: for both signs, list each value")
                )
            if re.search(r"(?:^|,)\s*[-−]?\d+·\d+\s*(?:,|$)", found[2]):
                self.doubts.append((line.number, "· is read as a product: write a decimal as 2.5"))
        else:
            self.derived[name] = reader.expression(found[2].strip(), self.declared.scope)
            causes = self.misreadings(found[2].strip(), self.derived[name], self.declared.scope)
            self.doubts += [(line.number, f"in `let`, {cause}") for cause in causes]
            if self.may_multiply_by_x(found[2], self.derived[name]):
                self.crossed.append(line.number)
        if found[2].strip(" ,").endswith("%") or self._is_share(name):
            self.percentages.add(name)
        self.declared |= declared
        self.lines[name] = line.number

    def misreadings(self, text: str, e: Expr, scope: Scope) -> Iterator[str]:
        """Why the text, which was read as e, may not be what was meant."""
        yield from reader.doubts(text, e, scope)
        has_share = re.search(r"[-+−]\s*[\w.]+\s*\\?%", text) or e.free & self.percentages
        if has_share and self._adds_share_to_amount(e):
            yield "if the percentage is of the amount before it, write a * (1 + 10%); if not, a decimal"

    def may_multiply_by_x(self, text: str, e: Expr) -> bool:
        """As in a x b, where each x stands between two things that have values."""
        if e.free - self.varied.keys() - self.derived.keys() != {"x"} or e.has(tree.Binder):
            return False
        return "x" not in re.sub(r"(?<=[\w)%²³])\s*x\s*(?=[\w(√])(?![²³])", "", text)

    def _adds_share_to_amount(self, e: Expr) -> bool:
        """The reader refuses 50 + 10%, but cannot see that the a of a + 10% is 50."""
        for name in reversed(self.derived):
            e = tree.substitute(e, {name: self.derived[name]})
        shares = {name: self.varied[name][0] for name in self.percentages & self.varied.keys()}
        sums = e.find(tree.Add)
        for before, term in (pair for s in sums for pair in itertools.combinations(s.terms, 2)):
            if isinstance(before, tree.Mul) and any(Sym(p) in before.factors for p in term.free):
                continue  # np + p is (n + 1)p
            match tree.substitute(term, shares):
                case tree.Div(_, Num(100, 0)) | tree.Neg(tree.Div(_, Num(100, 0))):
                    names = sorted(before.free & self.varied.keys())
                    rows = itertools.product(*(self.varied[name] for name in names))
                    for row in itertools.islice(rows, MAX_COMBINATIONS):
                        values = dict(zip(names, row, strict=True))
                        if self._is_amount(before, values):
                            return True
        return False

    def _is_amount(self, e: Expr, values: dict[str, Expr]) -> bool:
        """A percentage is none, however large. But a(1 - p) and a/p may be."""
        number = tree.substitute(e, values)
        if e.free & self.percentages and not isinstance(e, Sym):
            value = rational(number)
            return value is not None and abs(value) > 1
        return numerals.is_amount(number)

    def _is_share(self, name: str) -> bool:
        """As q = 1 - p is, where p is a percentage. But 100p is not."""
        e = self.derived.get(name)
        if e is None or not e.free or not e.free <= self.percentages:
            return False
        return all(number.value <= 1 for number in e.find(Num))

    def _check_order(self) -> None:
        """A letter that has no value yet would stay in the paper as a letter."""
        for name, values in self.varied.items():
            for other in sorted(tree.Add(tuple(values)).free & self.declared.names):
                raise at_line(
                    self.lines[name], f"a value made from {other} needs 'let', not 'vary'"
                )
        waiting = set(self.derived)
        for name, e in self.derived.items():
            for other in sorted(e.free & waiting):
                raise at_line(
                    self.lines[name], f"{other} is used before a line above gives its value"
                )
            waiting.remove(name)

    def _given(self, lines: list[Line]) -> Assumptions:
        """They are read together, since a recurrence takes several."""
        try:
            return assumptions([line.rest for line in lines], self.declared)
        except InputError as error:
            failure = error

        def reads(chosen: list[Line]) -> bool:
            with suppress(InputError):
                assumptions([line.rest for line in chosen], self.declared)
                return True
            return False

        def suspicion(line: Line) -> tuple[bool, bool, bool, int]:
            is_quoted = isinstance(failure, ReadError) and line.rest.endswith(failure.text.strip())
            others = [each for each in lines if each != line]
            repeats = line.number * reads(others)  # of two that clash, the later is at fault
            return is_quoted, reads(others), not reads([line]), repeats

        raise at_line(max(lines[:MAX_SUSPECTS], key=suspicion).number, failure)

    def _statements(self) -> Iterator[tuple[int, Assumptions]]:
        """What each `given` says by itself, with its line."""
        known = self.declared | self.given
        for line in self.given_lines:
            if re.match(r"[A-Z]\s*=\s*[A-Z][a-z]+\s*\(", line.rest):
                raise at_line(line.number, "a distribution is given with ~, as in X ~ Poisson(2)")
            try:
                said = assumptions(line.rest, known)
            except InputError:  # one line of a recurrence
                continue
            for x in said.variables:
                if x.name in self.lines:
                    cause = f"{x.name} already has its values, from line {self.lines[x.name]}"
                    raise at_line(line.number, cause)
                self.lines[x.name] = line.number
            if not said.functions:
                yield line.number, said

    def check_known(self, *formulas: Expr) -> None:
        if unknown := sorted(tree.Add(formulas).free - self.declared.names):
            raise InputError(f"{unknown[0]} has no value: no line varies it")

    @property
    def scope(self) -> Scope:
        return (self.declared | self.given).scope._replace(events=True)

    @property
    def facts(self) -> list[Expr]:
        """What is given of events, moments and data, and each variable that is made from others."""
        random = self.given.scope.random
        made = (r for r in self.given.relations if r.ops == ("=",) and r.free & random)
        return [*self.given.stated, *made]

    @property
    def of_chance(self) -> frozenset[str]:
        """The names of the random variables, the events, and whatever there are data about."""
        names = {x.name for x in self.given.variables}
        names |= {x for each in self.facts for x in each.free if x[0].isupper()}
        data = (x for x in self.given.stated if isinstance(x, tree.Head) and x.name == "data")
        return frozenset(names.union(*(x.args[0].free for x in data))) - self.declared.names

    def slot(self, text: str) -> Expr:
        """{@text@}, before any value is put in."""
        text = asked.split(text)[0]
        if self.given.variables or self.given.stated:
            with suppress(InputError):
                if questions(e := reader.expression(text, self.scope)):
                    return e
        e = reader.expression(text, self.scope._replace(chance=False, events=False))
        if e.free.isdisjoint(self.declared.names):
            self.check_known(e)
        return e

    def shown(self, text: str, values: Values) -> Expr:
        """What stands for {@text@}."""
        e, wanted = self._exact(self.slot(text), values), asked.split(text)[1]
        if wanted is None or wanted == asked.EXACTLY:
            return e
        if not asked.is_number(e):
            raise InputError(f"{e} is not a number, so it cannot be given {wanted.words}")
        return asked.rounding(e, wanted).shown

    def spelled(self, text: str, values: Values) -> str:
        """The digits for {@text@}, if they were typed with leading zeros."""
        name = text.strip()
        return self.padded[name].get(dict(values)[name], "") if name in self.padded else ""

    def _exact(self, e: Expr, values: Values) -> Expr:
        if questions(e):
            return value_of(filled(e, values), self.assumed(values))
        put = tree.replaced(e, {Sym(name): value for name, value in values})
        if isinstance(e, Sym) or put.has(tree.Binder):
            return filled(e, values)
        if not put.free:
            return _number(put)
        return tree.total(map(tidy, tree.terms_of(filled(e, values))))  # in the teacher's order

    def sources(self, names: frozenset[str]) -> frozenset[str]:
        """The varied letters that these are made from."""
        for name, e in reversed(self.derived.items()):
            if name in names:
                names |= e.free
        return names.intersection(self.varied)

    def assumed(self, values: Values) -> Assumptions:
        def put(e: Expr) -> Expr:
            return filled(e, values)

        def variable(x: Variable) -> Variable:
            return x._replace(args=tuple(map(put, x.args)), size=x.size and put(x.size))

        given, names = self.given, self.declared.names
        return Assumptions(
            tuple((name, whole) for name, whole in given.kinds if name not in names),
            tuple(tree.Rel(r.ops, tuple(map(put, r.sides))) for r in given.relations),
            tuple((name, d and d._replace(body=put(d.body))) for name, d in given.functions),
            tuple(map(variable, given.variables)),
            tuple(tree.Rel(r.ops, tuple(map(put, r.sides))) for r in given.equations),
            tuple(each.map(put) for each in given.stated),
        )

    def combinations(self, rng: random.Random) -> list[Values]:
        axes = list(self.varied.values())
        grid: Iterator[tuple[Expr, ...]] = itertools.product(*axes)
        if math.prod(map(len, axes)) > MAX_COMBINATIONS:
            grid = (tuple(map(rng.choice, axes)) for _ in range(MAX_COMBINATIONS))
        found = []
        for chosen in dict.fromkeys(grid):
            values = dict(zip(self.varied, chosen, strict=True))
            for name, e in self.derived.items():
                put = tree.replaced(e, {Sym(x): value for x, value in values.items()})
                values[name] = filled(e, tuple(values.items())) if put.free else _number(put)
            found.append(tuple(values.items()))
        for line, ways in self.required:
            with blaming(line):
                found = [each for each in found if any(holds(way, each) for way in ways)]
            if not found:
                raise at_line(line, "no combination of the values meets what is required")
        return found


def holds(way: Assumptions, values: Values) -> bool:
    """Of assumptions whose letters all have values."""
    put = {Sym(name): value for name, value in values}
    whole = all(integer(put[Sym(name)]) is not None for name, is_whole in way.kinds if is_whole)
    relations = (
        tree.Rel(r.ops, tuple(tree.replaced(x, put) for x in r.sides)) for r in way.relations
    )
    return whole and all(map(_is_true, relations))


def _number(e: Expr) -> Expr:
    worked = _as_typed(e)
    return worked if rational(worked, terms=0) is not None else tidy(e.map(_number))


def _is_true(relation: tree.Rel) -> bool:
    if relation.free:
        raise InputError(f"{relation} cannot be tested, since it has letters")
    try:
        with precision(200):
            return Evaluator(10_000).is_true(relation, {})
    except Undefined:
        return False
