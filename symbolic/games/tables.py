"""The tables in a game's derivation."""

from collections.abc import Sequence

from symbolic.expr.tree import Expr
from symbolic.notation.prose import Prose
from symbolic.numeric.digits import fixed
from symbolic.pages.arrange import measured
from symbolic.pages.model import Table

LONG = ("(too long to print)",)
MAX_WIDTH = 26  # ems, for an exact value


def cells(e: Expr) -> tuple[Prose, Prose]:
    """Exact, unless that is too long for a table, and rounded."""
    return (e,) if measured((e,)) < MAX_WIDTH or e.free else LONG, ("",) if e.free else (fixed(e),)


def table(header: tuple[str, ...], rows: Sequence[tuple[Prose, ...]]) -> Table:
    """Without a last column that is empty."""
    keep = len(header) - all(row[-1] == ("",) for row in rows)
    return Table(tuple((each,) for each in header[:keep]), tuple(row[:keep] for row in rows))
