"""Working that quotes a formula or a form before it puts values in."""

import pytest

from symbolic import mark_working


@pytest.mark.parametrize(
    ("working", "given", "first_wrong"),
    [
        ("E(X)=np | =20*0.3 | =6", "X~Binomial(20,0.3)", None),
        ("Var(X)=np(1-p)=20*0.3*0.7=4.2", "X~Binomial(20,0.3)", None),
        ("E(X)=np=20*0.3=60", "X~Binomial(20,0.3)", 1),
        ("E(X)=np(1-p)", "X~Binomial(n,p)", 1),
    ],
)
def test_a_formula_is_held_only_to_the_letters_of_the_givens(working, given, first_wrong):
    assert mark_working(working.split(" | "), assume=[given]).first_wrong == first_wrong


@pytest.mark.parametrize(
    ("working", "first_wrong"),
    [
        (r"\sum_{r=1}^{50} r | =n(n+1)/2 | =1275", None),
        ("x^2+6x+1 | =(x+a)^2+b | =(x+3)^2-8", None),
        ("∫x^3 dx | =x^(n+1)/(n+1)+c | =x^4/4+c", None),
        ("x^2-5x+6=0 | D=b^2-4ac=25-24=1 | x=3 or x=2", None),
        ("x^2-5x+6=0 | D=b^2-4ac=25-24=2", 2),
        ("1/(x^2-1)=A/(x-1)+B/(x+1) | 1=A(x+1)+B(x-1) | A=1/2 | B=-1/2", None),
        ("1/(r(r+1))=A/r+B/(r+1) | 1=A(r+1)+Br | A=1, B=-1", None),
        ("5/(x^2+x-6)=A/(x-2)+B/(x+3) | 5=A(x+3)+B(x-2) | let x=2 | 5=5A | A=1", None),
        ("5/(x^2+x-6)=A/(x-2)+B/(x+3) | 5=A(x+3)+B(x-2) | x=2 | 5=5A | A=1", None),
        ("∫x dx | =x^2+C", 2),
        ("∫2x dx | =x^2+c | =x^2-3", None),
        ("∫2x dx | =x^2+c | =2x^2-3", 3),
        ("2.9x=61 | x≈60/3 | x≈20", None),
        ("2.9x=61 | x≈60/3 | x≈30", 3),
        ("c^2=a^2+b^2 | c^2=9+16 | c^2=25 | c=5", None),
        ("x^2-9=0 | x^2=9 | x=3", 3),
    ],
)
def test_a_quoted_formula_or_an_estimate_is_no_slip(working, first_wrong):
    assert mark_working(working.split(" | ")).first_wrong == first_wrong
