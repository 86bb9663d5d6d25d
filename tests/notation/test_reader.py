import pytest
import sympy
from hypothesis import example, given, settings
from hypothesis import strategies as st

from symbolic import InputError, read
from symbolic.expr import tree
from symbolic.notation.printing.latex import latex
from tests.support import rows

SYMBOLS = {name: sympy.Symbol(name) for name in ("N", "S", "E", "Q", "I", "gamma", "beta")}


@pytest.mark.parametrize("row", rows("reading.jsonl"), ids=lambda row: row["id"])
def test_notation_as_people_type_it(row):
    if row["means"] is None:
        with pytest.raises(InputError, match="at column"):
            read(row["text"], row["notation"])
        return
    got, want = (
        sympy.sympify(read(row["text"], row["notation"])),
        sympy.sympify(row["means"], SYMBOLS, rational=True),
    )
    point = {x: 9 - i for i, x in enumerate(sorted(want.free_symbols, key=str, reverse=True))}
    assert got.free_symbols == want.free_symbols
    assert sympy.simplify(got.subs(point).doit() - want.subs(point).doit()) == 0


LEAVES = st.one_of(
    st.builds(tree.Num, st.integers(0, 1200), st.sampled_from([0, 0, 0, 2])),
    st.builds(tree.Sym, st.sampled_from(["n", "x", "p", "f", "C", "N", "p_1", "mu", "lamda"])),
    st.sampled_from([tree.PI, tree.call("exp", 1)]),
)
UNARY = (
    "factorial factorial2 sqrt exp log sin abs floor ceiling harmonic fibonacci gamma catalan atan"
)


def _ends_with_operator(e):
    """lim a lim b is read as a product of limits, and so with sums."""
    return any(x.has(tree.Binder) for x in tree.factors_of(e)[1:])


def _grown(parts):
    several = st.lists(parts, min_size=2, max_size=3).map(tuple)
    targets = parts.filter(lambda e: e != tree.Neg(tree.ZERO))  # which means "from the left"
    bodies = parts.filter(lambda e: not _ends_with_operator(e))
    return st.one_of(
        st.builds(tree.Add, several),
        st.builds(tree.Mul, several),
        st.builds(tree.Neg, parts),
        st.builds(tree.Div, parts, parts),
        st.builds(tree.Pow, parts, parts),
        st.builds(tree.call, st.sampled_from(UNARY.split()), parts),
        st.builds(
            tree.call,
            st.sampled_from(["binomial", "max", "root", "rf", "log", "harmonic"]),
            parts,
            parts,
        ),
        st.builds(tree.Sum, bodies, st.just("k"), parts, parts),
        st.builds(tree.Product, bodies, st.just("j"), parts, parts),
        st.builds(tree.Integral, parts, st.just("t"), parts, parts),
        st.builds(tree.Limit, bodies, st.just("u"), targets, st.sampled_from(["", "+"])),
        st.builds(tree.derivative, parts.filter(lambda e: "f" not in e.free), st.just("x")),
    )


def with_exp(e):
    """A power of e is printed as exp is."""
    e = e.map(with_exp)
    is_power = isinstance(e, tree.Pow) and e.base == tree.call("exp", 1)
    return tree.call("exp", e.exponent) if is_power else e


@settings(max_examples=600)
@example(tree.Sym("C") ** tree.Sym("p_1"))
@example(tree.Sym("f") ** tree.call("exp", 1))
@example(tree.Limit(tree.Sym("n"), "u", tree.Add((tree.ONE, tree.ZERO))))
@given(st.recursive(LEAVES, _grown, max_leaves=8))
def test_printing_then_reading_gives_the_same_tree(e):
    assert read(str(e), "plain") == e
    assert with_exp(read(latex(e), "latex")) == with_exp(e), latex(e)


PIECES = [
    *"nk12+-*/^_(){}[]|!=<,.' ",
    r"\frac",
    r"\sum",
    r"\int",
    r"\lim",
    r"\left",
    r"\sqrt",
    r"\binom",
    r"\bar",
    "dx",
    r"\cdots",
    "sum",
    "C",
    "²",
    "½",
]


@settings(max_examples=600)
@given(st.one_of(st.text(max_size=12), st.lists(st.sampled_from(PIECES), max_size=14).map("".join)))
def test_any_text_is_read_or_refused(text):
    for notation in ("latex", "plain"):
        try:
            assert isinstance(read(text, notation), tree.Expr)
        except InputError as error:
            assert str(error)


@pytest.mark.parametrize(
    "text, cause",
    [
        ("1/2n", r"\(1/2\)\*n or 1/\(2\*n\)"),
        ("(" * 5000 + "1" + ")" * 5000, "nested"),
        ("1" + "/2" * 5000, "nested"),
        ("__import__('os').system('true')", "column"),
        (r"\sum_{k=1}^n a_k", "sequence"),
        ("f(x+1)", "not a known function"),
        ("1+2+...+64", "may mean"),
        ("\frac12", "string escape"),
        (r"\binom{10}{3,3,3}", "add up"),
        (r"\left[a b\right]_0^1", "one plain variable"),
        (r"\int_0^1 \frac{dy}{dx} dx", "derivative"),
        ("", "empty"),
    ],
    ids=lambda x: x[:20],
)
def test_errors_name_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize(
    "text, expected",
    [
        (r"0.1\overline{6} + 2.\bar3", "5/2"),
        (r"\binom{10}{3,3,4}", "4200"),
        (r"\int_0^1 \frac{x\,dx}{1 + x^2} + \int_1^2 \frac{dt}{t}", "3*log(2)/2"),
        (r"\left[x \ln x - x\right]_0^1", "-1"),
        (r"[-e^{-t}]_0^\infty", "1"),
        (r"\arctan 1 + \arcsin(1)", "3*pi/4"),
        ("F_{4}^(1+1)", "9"),
    ],
)
def test_school_notation(text, expected):
    assert sympy.sympify(read(text)).doit() == sympy.sympify(expected)


def test_the_written_form_is_kept():
    assert str(read("7 + 20/2^18")) == "7 + 20/2**18"
    assert latex(read("N - (k - 1)")) == "N - (k - 1)"
    assert str(read("9" * 5000)) == "9" * 5000
