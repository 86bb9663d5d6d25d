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
        ("800*1.05^3*0.8 | =926*0.8 | =741", None),
        ("1/3*pi*6^2*10 | =1/3*113*10 | =377", None),
        ("2*pi*3^2+2*pi*3*5 | =57+94 | =151", None),
        ("V=pi*12^2*5 | V=452*5 | V=2260", None),
        ("x=sqrt(20000)+5 | x=141+5 | x=146", None),
        ("A=5000*1.04^6 | A=6327", None),
        ("3x=100 | x=33", None),
        ("x^3+x=3000 | x=14", None),
        ("x^2=50 | x=±7.07 | x=±7.1 | x=±7", None),
        ("x^2=500 | x=22 | x=-22", None),
        ("x+y=100 | x-2y=0 | x=67, y=33", None),
        ("5000*1.04^6 | =6326", 2),
        ("0.35*0.17 | =0.05", 2),
        ("pi*12^2*5 | =462*5", 2),
        ("V=pi*12^2*5 | V=452*6", 2),
        ("20/56+6/56 | =26/57", 2),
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
