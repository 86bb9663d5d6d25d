"""A number that rounds the line above at its own last digit is never wrong."""

import pytest

from symbolic import mark_working


@pytest.mark.parametrize(
    ("working", "first_wrong"),
    [
        ("5000*1.04^6 | =6327", None),
        ("0.35*0.17 | =0.0595 | =0.06", None),
        ("1250*0.88^3 | =851.84 | =850", None),
        ("1/6*1/6 | =1/36 | =0.03", None),
        ("5000*1.04^6-5000 | =6327-5000 | =1327", None),
        ("A=5000*1.04^6 | A=6327", None),
        ("3x=100 | x=33", None),
        ("x^3+x=3000 | x=14", None),
        ("x^2=50 | x=±7.07 | x=±7.1 | x=±7", None),
        ("x^2=500 | x=22 | x=-22", None),
        ("x+y=100 | x-2y=0 | x=67, y=33", None),
        ("5000*1.04^6 | =6326", 2),
        ("0.35*0.17 | =0.05", 2),
        ("17*23 | =381", 2),
        ("6*7 | =40", 2),
        ("3x=100 | x=34", 2),
        ("x^2=500 | x=±23", 2),
        ("3x=100 | x=33 | x=11", 3),
        ("x+y=100 | x-2y=0 | x=68, y=32", 3),
    ],
)
def test_only_a_false_rounding_is_wrong(working, first_wrong):
    assert mark_working(working.split(" | ")).first_wrong == first_wrong
