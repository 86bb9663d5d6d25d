import math
import random
from fractions import Fraction

import pytest
import sympy

from symbolic import InputError, mark

# answer | key | status | a word of the feedback
CASES = r"""
10/72 | 5/36 | right
5 out of 36 | 5/36 | right
0,25 | 1/4 | right
−0,5 | -1/2 | right
-1 1/2 | -3/2 | right
3½ | 7/2 | right
33 1/3% | 1/3 | right
10c3 | 120 | right
4C2*48C3/52C5 | 2162/54145 | right
10C3(0.5)^3(0.5)^7 | 15/128 | right
nC2 | n(n-1)/2 | right
(n+1)C2 | n(n+1)/2 | right
C(100,2) | 4950 | right
10x9x8 | 720 | right
2 598 960 | C(52,5) | right
2,598,960 | C(52,5) | right
671/1,296 | 1-(5/6)^4 | right
120 ways | 120 | right
x = 3 | 3 | right
P(X ≥ n-1) = 1/4 | 1/4 | right
5!=120 | 120 | right
integral(x,x,0,1) = 1/2 | 1/2 | right
1/3 = 0.33 | 1/3 | right
0.666… | 2/3 | right
0.1666... | 1/6 | right
$\frac{1}{2}$ | 1/2 | right
2xsinx | 2*x*sin(x) | right
npq | n*p*q | right
∞ | oo | right
2^ln(3) | 3^ln(2) | right
(1-t)^999 | -(t-1)^999 | right
x^2/2 + 7 | integral(x, x) | right
-cos(x)^2/2 + c | sin(x)^2/2 + C | right
13.9% | 5/36 | rounded
0.139 (3 s.f.) | 5/36 | rounded
1,54e-6 | 4/C(52,5) | rounded
3.1415... | pi | rounded
0.12 | 1/8 | rounded
0.13 | 1/8 | rounded
1.0 | 0.996 | rounded
15 | 14.7 | rounded
0.6915 | Phi(1/2) | rounded
1.0 | 0.96 | wrong
0.1 | 5/36 | wrong | rough
0.6666 | 2/3 | wrong | last digit
14/100 | 5/36 | wrong | large
31/36 | 5/36 | wrong | complement
0.861 | 5/36 | wrong | complement
-5/36 | 5/36 | wrong | sign
5/18 | 5/36 | wrong | factor of 2
-4 | -1 | wrong | Its size is too large
36/5 | 5/36 | wrong | upside down
2x | x^2 | wrong | At x = 1
x^2 + c | x^2/2 + C | wrong | derivative
X+1 | x+1 | unclear | capital
X+2 | x+1 | wrong | Capital
1/0 | 5 | wrong | undefined
(1-t)^999 | (t-1)^999 | wrong
2^ln(3) | 3^ln(3) | wrong
sum(k,k,1,3) | 5 | wrong
SQRT(2)/Pi | sqrt(2)/pi | right
10nCr3 | 120 | right
∛8 | 2 | right
５/３６ | 5/36 | right
x^2/2 + const | x^2/2 + C | right
P(A) = 1 - P(B, C) = 3/4 | 3/4 | right
E[X] = np = 5 | 5 | right
x = 2 or x = 3 | 3 | unclear | more than one
x=2, x=3 | 3 | unclear | more than one
log(100) | 2 | unclear | base 10
log(100) | 3 | wrong
sin(30) | 1/2 | unclear | degrees
q/p^2 | (1-p)/p^2 | unclear | q is 1 - p
(-8)^(1/3) | -2 | unclear | real root
0.6666666666666666 | 2/3 | unclear | noise
5m | 5 | unclear | unit
1,296 | 1296 | unclear | thousands
1.296 | 1296 | unclear | thousands
1,500 | 3/2 | unclear | decimal point
2600000 | 2598960 | unclear | zeros
0.5 | 0.504 | unclear | dropped
2nC2 | n(2n-1) | unclear
1/2x | x/2 | unclear | either
x2 | x^2 | unclear
5 cm | 5 | unclear | unit
5 million | 5 | unclear
no | 5 | unclear
3 or 4 | 3 | unclear
5/36 = 0.2 | 5/36 | unclear
02-Jan | 1/2 | unclear | date
1/2/2026 | 1/2 | unclear | date
sum(k,k,1,n) | n(n+1)/2 | unclear | a sum
integral(x,x,0,1) | integral(x,x,0,1) | unclear | copies
integral(x,x) | x^2/2 + C | unclear | an integral
ln(x) | ln(abs(x)) + C | unclear | x > 0
sqrt(x)^2 | x | unclear
x^2/2 + C | x^2/2 | unclear | constant
9^9^9^9 | 5 | unclear
__import__('os') | 1 | unclear
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_answers_as_students_type_them(case):
    answer, key, status, *word = case.split(" | ")
    found = mark(answer, key)
    assert found.status == status, found.feedback
    assert "".join(word) in found.feedback


def test_rounding_agrees_with_fractions():
    rng = random.Random(3)
    for _ in range(150):
        key, places = Fraction(rng.randint(200, 9000), rng.randint(301, 997)), rng.randint(2, 5)
        digits = math.floor(key * 10**places) + rng.randint(-1, 2)
        gap = abs(Fraction(digits, 10**places) - key) * 10**places
        expected = "right" if not gap else "rounded" if gap <= Fraction(1, 2) else "wrong"
        assert mark(f"{digits / 10**places:.{places}f}", key).status == expected


def test_assumptions_other_types_and_a_bad_key():
    x = sympy.Symbol("x", positive=True)
    assert mark("x", "sqrt(x^2)", assume=["x > 0"]).status == "right"
    assert mark("x", "sqrt(x^2)").status == "wrong"
    assert mark(x + x, 2 * x).status == mark(0.25, Fraction(1, 4)).status == "right"
    assert (
        mark("", "1").status == mark(None, "1").status == mark("1" * 10**6, "1").status == "unclear"
    )
    assert "frac" in mark("5 out of 36", "5/36")._repr_markdown_()
    with pytest.raises(InputError, match="in the key"):
        mark("1", "1 +")
