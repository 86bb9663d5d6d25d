from fractions import Fraction

import pytest

from symbolic.search.decide import decide
from tests.support import DATA, brute_force, claim, rows

OUT_OF_REACH = ("borwein-integral", "sum(1/C(2k,k), k, 1, oo)")
CASES = [row for row in rows("claims.jsonl") if row["id"] not in OUT_OF_REACH]
LINES = (DATA / "textbook.txt").read_text().splitlines()[1:]
FURTHER = (DATA / "further.txt").read_text().splitlines()[1:]


@pytest.mark.parametrize("row", CASES, ids=lambda row: row["id"])
def test_cases(row):
    for text in filter(None, (row["claim"], row.get("latex"))):
        verdict = decide(claim(text, *row["assume"]), 60).verdict
        assert verdict.status == ("proved" if row["true"] else "refuted")
        assert not (row["true"] and verdict.conditions)


@pytest.mark.parametrize("line", [line for line in LINES if not line.startswith(OUT_OF_REACH)])
def test_textbook_identities(line):
    text, _, assume = line.partition(" | ")
    verdict = decide(claim(text, *filter(None, assume.split("; "))), 60).verdict
    assert (verdict.status, verdict.conditions) == ("proved", ())


@pytest.mark.parametrize("line", FURTHER)
def test_inequalities_calculus_and_differences(line):
    status, text, assume = (*line.split(" | "), "")[:3]
    stated = claim(text, *filter(None, assume.split("; ")))
    verdict = decide(stated, 60).verdict
    assert verdict.status == status
    if status == "refuted":
        assert decide(stated, 0.5, hunting=False, conditional=False).verdict.status == "undecided"


@pytest.mark.parametrize(
    "text",
    [
        "Sum(binomial(n,k), (k,0,30)) = 2**n",
        "Sum(Abs(100-k), (k,0,n)) = (n+1)*(200-n)/2",
        "1 + binomial(n,2) + binomial(n,4) = 2**n/2 + binomial(0,n)/2",
    ],
)
def test_the_counterexample_is_the_smallest(text):
    left, right = text.split(" = ")
    first = next(
        n for n in range(200) if brute_force(left, {"n": n}) != brute_force(right, {"n": n})
    )
    verdict = decide(claim(text), 60).verdict
    assert verdict.point == {"n": first}
    assert Fraction(str(verdict.values[0])) == brute_force(left, {"n": first})
