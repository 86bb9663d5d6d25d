"""Where an argument without brackets ends."""

import pytest

import symbolic
from symbolic.expr.errors import InputError


@pytest.mark.parametrize(
    "typed",
    [
        r"\cos x e^x",
        r"\cos x \mathrm{e}^{2x}",
        "sin 2x x",
        r"\sin x x^2",
        r"\cos y y'",
        r"\ln 2 e^x",
        r"\sin x a^x",
        r"\sin x\,y",
        r"\cos 30^\circ x",
        r"\sin x a^{-2x}",
        r"\sin x~y",
        r"v\cos\alpha\,t",
    ],
)
def test_an_argument_that_may_end_sooner_is_asked_about(typed):
    with pytest.raises(InputError, match="where does the argument"):
        symbolic.verify(f"{typed} = 0")


@pytest.mark.parametrize(
    "argument",
    [
        *("2e^x", r"n\pi x", "x_1 x_2", r"\omega t", r"\omega_0\,t", r"n\,\pi", r"2\,\pi x"),
        *(r"2\,\pi\,f\,t", r"\frac{n\pi}{L}\,x", r"\sqrt{\lambda}\,x", r"x\!y", r"360^\circ k"),
    ],
)
def test_an_angle_of_several_factors_is_read_whole(argument):
    assert symbolic.verify(rf"\sin {argument} = \sin({argument})").status == "proved"


def test_a_product_rule_without_brackets_is_not_marked_wrong():
    assert symbolic.mark("cos x e^x + sin x e^x", "diff(exp(x)*sin(x), x)").status == "unclear"


@pytest.mark.parametrize(
    "claim", [r"\ln 2\,x = x\ln 2", r"\sin\frac{\pi}{6}\,r^2 = r^2/2", "cos k x = x cos k"]
)
def test_a_claim_that_holds_if_a_space_ends_the_argument_is_not_refuted(claim):
    with pytest.raises(InputError, match="ends before the next factor"):
        symbolic.verify(claim)


def test_an_argument_with_no_space_is_whole():
    assert symbolic.verify(r"\ln 2x = x\ln 2").status == "refuted"


def test_a_mark_has_the_readers_doubts():
    assert symbolic.mark("ln 2 x", "x*ln(2)").status == "unclear"
