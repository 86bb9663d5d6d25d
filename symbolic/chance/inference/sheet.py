"""The lines of an interval or a test: a formula in symbols, then the numbers, then their rounding."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from symbolic.chance import shown
from symbolic.chance.inference.data import written
from symbolic.derivation.law import Binding, Hypothesis, Law, Move
from symbolic.derivation.step import Step
from symbolic.derivation.working import Working
from symbolic.expr import tree
from symbolic.expr.tree import Expr, Head, Sym, Words
from symbolic.notation.prose import Prose
from symbolic.search import propose

MAX_SHORT = 10**8
P_VALUE = Words("p-value")
DEFINED = Law("definition: {}", "the textbook’s formulas for a statistic", defines=True)
ROUNDED_PARTS = Law("definition: {}, with parts to {} decimal places")


class Sheet:
    def __init__(self, w: Working) -> None:
        self.w = w
        self.is_exact = True  # until an approximate law is cited

    def name(self, symbol: Expr, value: Expr) -> Expr:
        """From here on the symbol stands for the value."""
        context, value = self.w.context, self.w.context.expanded(value)
        if isinstance(symbol, Sym):
            context = replace(context, definitions={**context.definitions, symbol.name: value})
        elif isinstance(symbol, Head):
            context = replace(context, found={**context.found, symbol: value})
        self.w.context = context
        return symbol

    def value(self, e: Expr) -> Expr:
        return self.w.context.expanded(e)

    def define(self, symbol: Expr, formula: Expr, meaning: Binding, *kept: Expr) -> Expr:
        """The symbols in `kept` have long values, and are not written out."""
        w = self.w
        w.cite(symbol, Move(formula, DEFINED, meaning), ())
        self.put_in(*kept)
        exact = propose.arithmetic(self.value(w.line))
        if exact is not None and max(abs(exact.p), exact.q) < MAX_SHORT:
            w.write(written(exact), "work it out")
        self.round()
        return self.name(symbol, w.line)

    def define_rounded(self, symbol: Expr, formula: Expr, meaning: Prose, *long: Expr) -> Expr:
        """The fractions in `long` are printed as decimals. The symbol keeps the exact value."""
        w, start = self.w, len(self.w.entries)
        w.cite(symbol, Move(formula, DEFINED, meaning), ())
        shown.with_rounded(w, *long)
        if len(w.entries) > start + 1 and isinstance(near := w.entries.pop(), Step):
            w.hide(start)
            move = Move(near.move.line, ROUNDED_PARTS, meaning, shown.PLACES)
            w.entries.append(replace(near, move=move, left=symbol))
        self.round()
        return self.name(symbol, formula)

    def put_in(self, *kept: Expr) -> None:
        context = self.w.context
        known: dict[Expr, Expr] = {Sym(name): x for name, x in context.definitions.items()}
        known.update(context.found)
        values = {symbol: x for symbol, x in known.items() if symbol not in kept}
        line = self.w.line
        for power in line.find(tree.Pow):  # a variance is named as a square
            if isinstance(root := values.get(power.base), tree.Call) and root.name == "sqrt":
                values[power] = root.args[0]
        self.w.write(tree.replaced(line, values), "put in the numbers")

    def round(self) -> None:
        shown.rounded(self.w)

    def cite(self, label: Expr, move: Move, *needs: tree.Rel, is_exact: bool = True) -> Expr:
        self.w.cite(label, move, map(Hypothesis, needs), "=" if is_exact else "~=")
        self.is_exact &= is_exact
        self.round()
        return move.line


@contextmanager
def sheet(w: Working) -> Iterator[Sheet]:
    """Its symbols end with it."""
    outer = w.context
    try:
        yield Sheet(w)
    finally:
        w.context = outer
        w.calculations = tuple(each._replace(kept=None) for each in w.calculations)
