"""Chi-squared tests of fit and of independence, with no correction."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from flint import fmpq

from symbolic.chance.inference import data, decision, pictures
from symbolic.chance.inference.data import written
from symbolic.chance.inference.sheet import P_VALUE, Sheet
from symbolic.chance.inference.significance import UNDER_THE_NULL
from symbolic.derivation.law import Move
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.tree import Expr, Head, Sym, call, lift, relation
from symbolic.notation.printing.text import text
from symbolic.notation.prose import Prose, listed, prose
from symbolic.numeric import digits
from symbolic.pages.model import Table

MAX_CELLS, FEW = 200, 5
STATISTIC = Head("chi-squared", ())


def _cell(observed: int, expected: fmpq) -> Prose:
    is_short = (expected * 100).q == 1
    return prose(
        "{} ({})", observed, written(expected) if is_short else digits.fixed(lift(expected), 2)
    )


class CountTest(NamedTuple):
    observed: Sequence[Sequence[int]]
    expected: Sequence[Sequence[fmpq]]
    chances: tuple[Expr, ...]  # for a test of fit
    options: Mapping[str, Expr]

    def request(self) -> Prose:
        if self.chances:
            counts = listed(map(lift, self.observed[0]))
            said = prose(
                "Test whether the counts {} fit the chances {}", counts, listed(self.chances)
            )
        else:
            rows = (Head("list", tuple(map(lift, row))) for row in self.observed)
            said = prose(
                "Test whether row and column are independent, for the rows {}", listed(rows)
            )
        return said + decision.at_level(self.options)

    def table(self) -> Table:
        columns = range(1, len(self.observed[0]) + 1)
        pairs = enumerate(zip(self.observed, self.expected, strict=True), 1)
        rows = [((f"Row {i}",), *map(_cell, *pair), prose(lift(sum(pair[0])))) for i, pair in pairs]
        if self.chances:
            rows = [(("Count",), *rows[0][1:])]
        else:
            totals = [sum(column) for column in zip(*self.observed, strict=True)]
            rows.append((("Total",), *(prose(lift(x)) for x in (*totals, sum(totals)))))
        word = "Class" if self.chances else "Column"
        return Table((("",), *((f"{word} {j}",) for j in columns), ("Total",)), tuple(rows))

    def freedom(self, s: Sheet) -> Expr:
        if "df" in self.options:
            s.w.say("The number of degrees of freedom is {}, as asked.", self.options["df"])
            return self.options["df"]
        formula = lift(len(self.observed[0])) - 1
        if not self.chances:
            formula = (lift(len(self.observed)) - 1) * formula
        return s.value(s.define(Sym("nu"), formula, "the degrees of freedom"))

    def work(self, s: Sheet) -> dict[str, Expr]:
        w = s.w
        if self.chances:
            null, alternative = "the chances are as stated", "some chance is not as stated"
            rule = "the total times its chance"
        else:
            null, alternative = "row and column are independent", "row and column are dependent"
            rule = "its row’s total times its column’s, over the whole total"
        decision.hypotheses(s, prose(null), prose(alternative))
        rows = zip(self.observed, self.expected, strict=True)
        cells = [cell for pair in rows for cell in zip(*pair, strict=True)]
        check = (
            ". That holds here."
            if all(e >= FEW for _, e in cells)
            else ". That fails here, so the result is only rough."
        )
        w.say(
            "We take on trust that the observations are random and independent."
            f" The approximation usually needs each expected count to be at least {FEW}{check}",
            lead="Conditions",
        )
        seen, due = Sym("O"), Sym("E")
        w.say(
            f"Beside each observed count {{}} stands the expected count {{}}: {rule}.",
            seen,
            due,
            lead="Data",
        )
        w.entries.append(self.table())
        terms = (tree.Div(tree.Add((lift(o), -written(e))) ** 2, written(e)) for o, e in cells)
        total, meaning = tree.Add(tuple(terms)), prose("the sum of {}", (seen - due) ** 2 / due)
        if long := [x for _, e in cells if isinstance(x := written(e), tree.Div)]:
            s.define_rounded(STATISTIC, total, meaning, *long)
        else:
            s.define(STATISTIC, total, meaning)
        freedom = self.freedom(s)
        how = "it has approximately a chi-squared distribution; take the upper tail"
        move = Move(call("chisqtail", STATISTIC, freedom), UNDER_THE_NULL, decision.NULL, how)
        s.cite(P_VALUE, move, relation(freedom, ">", 0), is_exact=False)
        w.entries.append(
            pictures.skewed(*(digits.approximate(s.value(e)) for e in (STATISTIC, freedom)))
        )
        return decision.conclude(s, STATISTIC, move.line, self.options, prose(alternative))


def _counts(e: Expr) -> list[int]:
    return [data.count(x, "an observed count") for x in data.items(e, "a row of counts")]


def _fit(claim: Head, options: Mapping[str, Expr]) -> CountTest:
    observed, chances = _counts(claim.args[0]), data.items(claim.args[1], "the chances")
    shares = [data.number(x, "a chance") for x in chances]
    if len(shares) != len(observed) or len(shares) < 2:
        raise InputError("fit needs two or more counts, and a chance for each")
    if (total := sum(shares, fmpq(0))) != 1:
        raise InputError(f"the chances in fit add up to {text(written(total))}, not to 1")
    if min(shares) <= 0 or not sum(observed):
        raise InputError("every expected count must be positive")
    return CountTest([observed], [[sum(observed) * x for x in shares]], chances, options)


def _independence(claim: Head, options: Mapping[str, Expr]) -> CountTest:
    rows = [_counts(row) for row in data.items(claim.args[0], "a table of counts")]
    if len({len(row) for row in rows}) > 1 or min(len(rows), len(rows[0])) < 2:
        raise InputError("a table of counts needs two or more rows of one length, and two columns")
    across, down = [sum(row) for row in rows], [sum(x) for x in zip(*rows, strict=True)]
    if 0 in across or 0 in down:
        raise InputError("a row or a column of the table has total 0: leave it out")
    return CountTest(rows, [[fmpq(a * b, sum(down)) for b in down] for a in across], (), options)


def test(claim: Head, rest: Sequence[Expr]) -> CountTest:
    options = data.settings(rest, "df level", "a chi-squared test")
    found = (_fit if claim.name == "fit" else _independence)(claim, options)
    if len(found.observed) * len(found.observed[0]) > MAX_CELLS:
        raise InputError(f"a chi-squared test takes at most {MAX_CELLS} counts")
    return found
