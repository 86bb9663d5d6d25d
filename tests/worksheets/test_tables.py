"""A table is printed whole, or refused."""

import pytest

from symbolic.expr.errors import InputError
from symbolic.worksheets.markup import found, parsed


@pytest.mark.parametrize(
    "table, message",
    [
        ("| a | b |\n|---|---|\n| 1 | 2 | 3 |", "line 3: this row has more cells"),
        ("| a | b |\r\n|---|---|\r\n| 1 | 2 |\r\n| $|x|$ | 2 |", "line 4: this row has more"),
        ("> a | b\n> --- | ---\n> P(A|B) | 2", "line 3: this row has more cells"),
        ("| a | b | c | d |\n|---|---|---|---|\n| $|x|$ | 2 |", "line 3: a formula is cut"),
        ("| $P(A|B)$ | b |\n|---|---|\n| 1 | 2 |", "line 2: these dashes"),
        ("Here:\n| x | 0 | 1 |\n|:--|--:|\n| p | 2 | 3 |", "line 3: these dashes"),
    ],
)
def test_a_table_that_would_lose_its_cells_is_refused(table, message):
    with pytest.raises(InputError, match=message):
        parsed(table)


@pytest.mark.parametrize(
    "row, cells",
    [
        (r"| $P(A \| B)$ | 2 |", ["$P(A | B)$", "2"]),
        ("| $5 | $10 | |", ["$5", "$10"]),
        ("| | 2 | <!-- a | b -->", ["", "2"]),
        ("| 1 |", ["1", ""]),
    ],
)
def test_a_row_that_fits_is_kept(row, cells):
    nodes = parsed(f"| a | b |\n|---|---|\n{row}")
    assert [each.children[0].content for each in found(nodes, "td")] == cells
