"""Why a relation that fails as read may be true as its author meant it."""

import re
from collections.abc import Iterator

from symbolic.chance.question import questions
from symbolic.expr import tree
from symbolic.expr.evaluate import rational
from symbolic.expr.tree import Expr
from symbolic.notation.reading.ellipsis import seem_equal
from symbolic.notes import columns, cues, denials, extent, numbers, rounding, units
from symbolic.notes.chains import Chain
from symbolic.notes.cleaning import RELATIONS
from symbolic.notes.formulas import Formula
from symbolic.notes.macros import spelled
from symbolic.notes.sides import Context, Read, read

_NOTATIONS = {
    r"\\log(?!\s*_|[a-z])|(?<![a-z\\])log(?!\s*_)": "the base of log is not stated",
    r"\\\{|(^|=)\s*\[[\d.]+\]\s*($|=)": "these brackets may not be for grouping",
    r"\d_": "the numbers may be in another base",
    r"\d,\d": "a comma may not mark thousands",
    r"^(?!.*\\int).*(?<![a-zA-Z\\{])d\}?\s*\{?[a-z]\}?\s*(=|$)": "d may mark a differential",
    r"^(?:(?!\\bmod).)*=.*\\bmod": "it may be a congruence",
    r"(?<![\w.^])(?!1\s*[-+])[1-9][\d.]*\s*[-+]\s*[\d.]+\s*\\?%": (
        "the percentage may be of the amount before it"
    ),
    r"^[\d.]+\s*\\?%=(\\\$)?[1-9][\d.]*$": "the percentage may be of an amount",
    r"%\s*\d": "% may give a remainder",
    r"\\pi\s*\(\d+\)": "π may count the primes",
    r"\^\{\(\d\)\}": "a power in brackets may be another kind of power",
    r"\d\s+\[\d\d?\]$": "the last number in brackets may be a label",
    r"(^|=)1\s*\+\s*[48]\s*\+\s*\\[lc]?dots": "the terms may be squares or cubes",
    r"^([a-z])=\1\s*[-+]\s*\d+$": "it may give the letter a new value",
    r"\s!=": "!= may be 'not equal'",
}
_COMPOUND = re.compile(  # as in 1 h 15 min
    r"\s*(h|hrs?|hours?|min(ute)?s?|days?|weeks?|years?|ft|f(oo|ee)t|lbs?|st|kg|k?m|cm|tens?|hundreds?)"
    r"\.?,? (and )?[@\d]+ ?[a-z]"
)
_BLANK = re.compile(r"\\phantom\s*\{\d*[1-9]\d*\}")  # zeros only align
_CONSTANTS = frozenset("CcKk")  # of integration
_CIRCULAR = ("sin", "cos", "tan", "cot", "sec", "csc")


def _has_angle(e: Expr) -> bool:
    """Is there a degree sign that is not inside a sine or the like?"""
    if isinstance(e, tree.Call) and e.name in (*_CIRCULAR, "degrees"):
        return e.name == "degrees"
    return any(map(_has_angle, e.children))


def _has_bare_half_turn(e: Expr) -> bool:
    if isinstance(e, tree.Num):
        return e.value in (180, 360)
    return not isinstance(e, tree.Call) and any(map(_has_bare_half_turn, e.children))


def _lacks_degree_sign(left: Expr, right: Expr) -> bool:
    """As in 180° - 60° = 120, or a temperature."""
    terms = (*tree.terms_of(left), *tree.terms_of(right))
    bare = (not (e.free or e.has(tree.Const) or e.has(tree.Call) or e == tree.ZERO) for e in terms)
    converts = (e.has(tree.Const) and _has_bare_half_turn(e) for e in terms)  # 60° × π/180
    return any(map(_has_angle, terms)) and (any(bare) or any(converts))


def _are_a_turn_apart(left: Expr, right: Expr) -> bool:
    gaps = (left - right, right - left)
    return any(seem_equal(gap, turn) for gap in gaps for turn in (tree.lift(360), 2 * tree.PI))


def _is_imaginary(e: Expr) -> bool:
    match e:
        case tree.Call("sqrt", (inside,)):
            return not inside.free and (rational(inside) or 0) < 0
    return False


def _works_with_imaginaries(e: Expr) -> bool:
    """As √-1 · √-1 = -1 does. One such root alone, as in √-4 = -2, is a slip."""
    is_raised = any(_is_imaginary(part) for each in e.find(tree.Pow) for part in each.base.walk())
    return is_raised or sum(map(_is_imaginary, e.walk())) > 1


def _changes_variable(left: Expr, right: Expr) -> bool:
    """As in ∫ e^w dw = e^√u + C."""
    return any(
        each.var not in other.free and other.free - side.free - _CONSTANTS
        for side, other in ((left, right), (right, left))
        for each in side.find(tree.Indefinite)
    )


def _rescales(left: Expr, right: Expr) -> bool:
    """2x = x calculates nothing, so it is about an old x and a new one."""
    first, second = (
        [each for each in tree.factors_of(e) if not isinstance(each, tree.Num)]
        for e in (left, right)
    )
    return first == second and len(first) == 1 and isinstance(first[0], tree.Sym | tree.Words)


def _has_point_for_times(text: str) -> bool:
    """Some books print 5·4 as 5.4."""
    products = re.sub(r"(?<![\d.])([1-9]\d*)\.(?=[1-9])", r"\1 \\cdot ", text)
    if products == text or re.search(r"\.\d", products):
        return False
    found = [read(side, Context()) for side in products.split("=")]
    values = [side.forms[0].expr for side in found if isinstance(side, Read)]
    return len(found) == len(values) == 2 and seem_equal(*values)


def _has_times_for_point(text: str, left: Expr) -> bool:
    """And some print 3.5 as 3·5."""
    found = re.search(r"=(\d+)\s*\\cdot\s*(\d+)$", text)
    ratio = found and numbers.ratio(left, tree.Num(int(found[1] + found[2]), len(found[2])))
    return bool(ratio and 0.99 < ratio < 1.01)


def _absorbs_constant(formula: Formula, left: Expr, right: Expr) -> bool:
    """As in (x + 1)² + C = x² + 2x + C, where C takes in the 1."""
    names = _CONSTANTS if "\\int" in spelled(formula.tokens) else frozenset("C")
    if not all(any(tree.Sym(x) in tree.terms_of(e) for x in names) for e in (left, right)):
        return False
    gap = left - right
    moved = tree.substitute(gap, {x: tree.Sym(x) * 5 / 7 for x in gap.free - names})
    return moved != gap and seem_equal(gap, moved)


def _in_the_words(
    formula: Formula, chain: Chain, text: str, left: Expr, right: Expr
) -> Iterator[str]:
    e = left + right
    if re.search(r"(``|[“\"])\s*$", formula.before):
        yield "it is quoted"
    if said := denials.arithmetic_of_section(formula):
        yield f"the heading says '{said}'"
    if denials.is_dead_end(formula):
        yield "its failure may be what rules out a solution"
    if text.endswith("%") and formula.after.lstrip().startswith("of "):
        yield "the percentage is of something in the text"
    if text.endswith(")") and re.match(r" (marks?|points?)\b", formula.after):
        yield "the last number in brackets may be a label"
    if e.free and (cues.is_other_case(formula) or cues.says_negative(formula)):
        yield "it may be about only one case"
    if isinstance(left, tree.Const) and rounding.adopts_value(formula):
        yield "it may be an approximation that the text adopts"
    # A heading excuses the estimate of a chance, an integral or a function, but no mere rounding.
    is_estimate = any(RELATIONS[sign.text] == "~=" for sign in chain.signs) and (
        questions(e) or e.has(tree.Binder, tree.Call)
    )
    titles = formula.titles if is_estimate else ""
    if rounding.names_approximation(f"{titles}. {cues.around(formula, chain)}"):
        yield "it may be an approximation that the text names"
    if questions(e) and re.search(r"(?i)\bgiven (that\b|@,)[^.]*$", formula.before):
        yield "the text may set a condition"
    if e.has(tree.Head, tree.Words) and re.search(r"\bwould (need|require)\s*$", formula.before):
        yield "it may be a condition that is being tested"
    if questions(e) and (said := cues.describes_variable(formula)):
        yield f"the text says more of the variable ('{said}')"
    if _COMPOUND.match(formula.after):
        yield "the amount goes on in a smaller unit"
    if units.may_be_converted(formula, text, left, right):
        yield "the result may be in another unit"
    if extent.is_cut(formula):
        yield "the formula seems to go on in the text"


def _in_an_equation(
    formula: Formula, chain: Chain, text: str, left: Expr, right: Expr
) -> Iterator[str]:
    said = cues.around(formula, chain)
    yield from units.other_senses(formula, said, text, left, right)
    if "bearing" in said and _are_a_turn_apart(left, right):
        yield "a bearing starts again at 360°"
    if columns.hold_by_rows(text, left, right):
        yield "the binomials may be column vectors"
    if _has_point_for_times(text):
        yield "a point may stand for times"
    if _has_times_for_point(text, left):
        yield "the raised dot may be a decimal point"
    if _absorbs_constant(formula, left, right):
        yield "the constant of integration may take in the difference"


def _in_the_sides(formula: Formula, chain: Chain, left: Expr, right: Expr) -> Iterator[str]:
    if _BLANK.search(spelled(formula.tokens)):
        yield "a gap may be left for the reader to fill"
    if _works_with_imaginaries(left + right):
        yield "it may be about complex numbers"
    if _lacks_degree_sign(left, right):
        yield "a degree sign may be left out"
    if _changes_variable(left, right):
        yield "it may rest on a substitution"
    if len(chain.signs) == 1 and _rescales(left, right):
        yield "the letter may not mean the same on each side"


def of(formula: Formula, chain: Chain, text: str, left: Expr, right: Expr) -> Iterator[str]:
    yield from _in_the_words(formula, chain, text, left, right)
    if all(RELATIONS[sign.text] in ("=", "~=") for sign in chain.signs):
        yield from _in_an_equation(formula, chain, text, left, right)
    elif not (left + right).free and denials.tries_a_point(formula):
        yield "it may be the test of a point"
    yield from _in_the_sides(formula, chain, left, right)
    yield from (why for pattern, why in _NOTATIONS.items() if re.search(pattern, text))
