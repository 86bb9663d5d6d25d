"""Why a relation may be true as its author meant it, or unsaid, though the reading says otherwise."""

import re
from collections import defaultdict
from collections.abc import Iterator

from symbolic.chance.question import questions
from symbolic.expr import tree
from symbolic.expr.evaluate import rational
from symbolic.expr.functions import uses
from symbolic.expr.tree import Expr
from symbolic.notation.reading.ellipsis import seem_equal
from symbolic.notes import columns, cues, denials, extent, rounding, units
from symbolic.notes.chains import RELATIONS, Chain
from symbolic.notes.descriptions import Descriptions
from symbolic.notes.formulas import Formula
from symbolic.notes.macros import spelled
from symbolic.notes.meanings import Meanings
from symbolic.notes.sides import Context, Read, read

_APPLIED = re.compile(
    r"(?<![a-zA-Z\\])([a-zA-Z])\s*(?:\\left)?\(\s*(?:[a-zA-Z]|\d+|[^()]*,[^()]*)\s*(?:\\right)?\)"
)
# No function is applied to itself, so X(X - 1) is a product.
_BEFORE_BRACKET = re.compile(
    r"(?<![\\a-zA-Z])([a-zA-Z])(?:_\w|_\{\w+\})?\s*(?:\\left)?[(\[](?!\s*\1\s*[-+])"
)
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
    r"\s!=": "!= may be 'not equal'",
}
_SEQUENCES = {
    "fibonacci": "F may not be the Fibonacci numbers",
    "harmonic": "H may not be the harmonic numbers",
}
_TOPICS = {
    "matrices": r"\bmatri(x|ces)\b",
    "sets": r"\b(sub)?sets @",
    "points": r"\b(triangle|quadrilateral|segment|chord|figure|diagram|trapezium|parallelogram)s?\b",
    "vectors": r"\b(vector|(dot|scalar) product)s?\b",
    "complex numbers": r"\b(complex (number|plane|conjugate|root)|imaginary)",
    "residue symbols": r"\b(legendre|jacobi|kronecker) symbol|\bquadratic (residue|reciprocity)",
}
_BRACKETED_FRACTION = re.compile(r"\(\s*\\[dt]?frac")
_RESIDUES = re.compile(r"\\math(bb|bf)\s*\{?[ZF]\}?\s*(_\s*\{?\s*[1-9]|/\s*[1-9])")
_OPERATION = re.compile(r"\s*[a-z]\s*(\*|\\ast)\s*[a-z]\s*:?=")
_COMPOUND = re.compile(  # as in 1 h 15 min
    r"\s*(h|hrs?|hours?|min(ute)?s?|days?|weeks?|years?|ft|f(oo|ee)t|lbs?|st|kg|k?m|cm|tens?|hundreds?)"
    r"\.?,? (and )?[@\d]+ ?[a-z]"
)
_BLANK = re.compile(r"\\phantom\s*\{\d*[1-9]\d*\}")  # zeros only align
_NAMES_AMOUNT = re.compile(r"\s*([A-Za-z])\s*=\s*[\d.]")
_CONSTANTS = frozenset("CcKk")  # of integration
_CIRCULAR = ("sin", "cos", "tan", "cot", "sec", "csc")
_SCALES = re.compile(
    r"\b(per ?cent|dozen|ten|hundred|thousand|[mb]illion|trillion|half|halve|third|quarter|[a-z]{3,}th"
    r"|squared|cubed|factorial|more|less|fewer)s?\b|^[kKM]$|^bn$"
)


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


def _absorbs_constant(formula: Formula, left: Expr, right: Expr) -> bool:
    """As in (x + 1)² + C = x² + 2x + C, where C takes in the 1."""
    names = _CONSTANTS if "\\int" in spelled(formula.tokens) else frozenset("C")
    if not all(any(tree.Sym(x) in tree.terms_of(e) for x in names) for e in (left, right)):
        return False
    gap = left - right
    moved = tree.substitute(gap, {x: tree.Sym(x) * 5 / 7 for x in gap.free - names})
    return moved != gap and seem_equal(gap, moved)


class Usage:
    """Names that this document uses in its own way."""

    def __init__(self, formulas: list[tuple[Formula, str]]) -> None:
        self.meanings, self.descriptions = Meanings(formulas), Descriptions(formulas)
        self.functions: set[str] = set()
        self.mentions: set[str] = set()
        self.own_e = False  # is E(...) a function of the author's, and no mean?
        self.own_star = False  # is a * b an operation of the author's?
        self.topics: dict[tuple[int, ...], set[str]] = defaultdict(set)  # by section
        self.residues: set[int] = set()  # the paragraphs that name a ring such as Z_5
        self.units: dict[tuple[tuple[int, ...], str], str] = {}  # by section and letter
        for formula, text in formulas:
            if (named := _NAMES_AMOUNT.match(text)) and (unit := units.after(formula, text)):
                self.units[formula.place[:1], named[1]] = unit
            said = (formula.before + formula.after).lower()
            self.topics[formula.place[:1]].update(
                topic for topic, pattern in _TOPICS.items() if re.search(pattern, said)
            )
            if _RESIDUES.search(text) or re.search(r"(?i)\b(work\w*|is) modulo\b", formula.before):
                self.residues.add(formula.paragraph)
            self.own_star |= bool(_OPERATION.match(text)) and cues.defines(formula)
            self.functions.update(_APPLIED.findall(text))
            self.mentions.update(re.findall(r"\b(fibonacci|harmonic(?! (?:mean|osc|mot)))", said))
            if re.fullmatch(r"\s*E\s*\(\s*\\?\w+\s*\)\s*", text):
                self.own_e |= cues.names_function(formula)

    def _foreign_sequences(self, e: Expr) -> Iterator[str]:
        return (
            why for name, why in _SEQUENCES.items() if uses(e, name) and name not in self.mentions
        )

    def _other_objects(self, formula: Formula, text: str, e: Expr) -> Iterator[str]:
        """What the letters may be, where the laws of real numbers would not hold for that."""
        topics = self.topics[formula.place[:1]]
        capitals = {name for name in e.free if name[0].isupper()}
        if len(capitals) > 1 and not questions(e):
            yield from sorted(topics & {"matrices", "sets"})
        if len(capitals) > 2 and re.search(r"[A-Z]{2}", text) and not questions(e):
            yield from topics & {"points"}
        if e.free and "\\times" in text and not e.has(tree.Num):
            yield from topics & {"vectors"}
        if e.free & {"i", "z", "w"} and uses(e, "abs", "sqrt", "log"):
            yield from topics & {"complex numbers"}

    def against_failure(
        self, formula: Formula, chain: Chain, text: str, sides: tuple[Expr, Expr], known: set[str]
    ) -> Iterator[str]:
        """Each reason why a failure would be no mistake."""
        e = tree.Add(sides)
        yield denials.suspicion(formula, chain)
        for name in _BEFORE_BRACKET.findall(text):
            is_read = name in known or name not in e.free
            if not is_read and (name in self.functions or (name.isupper() and name not in "CNM")):
                yield f"{name} may be a function"
        if re.search(r"(``|[“\"])\s*$", formula.before):
            yield "it is quoted"
        if text.endswith("%") and formula.after.lstrip().startswith("of "):
            yield "the percentage is of something in the text"
        if formula.paragraph in self.residues:
            yield "it may be about remainders"
        if e.free and (cues.is_other_case(formula) or cues.says_negative(formula)):
            yield "it may be about only one case"
        is_complex = "complex numbers" in self.topics[formula.place[:1]]
        if "i" in e.free and (is_complex or (e.free == {"i"} and not e.has(tree.Binder))):
            yield "i may be the imaginary unit"
        if _works_with_imaginaries(e):
            yield "it may be about complex numbers"
        if isinstance(sides[0], tree.Const) and rounding.adopts_value(formula):
            yield "it may be an approximation that the text adopts"
        if rounding.names_approximation(formula, chain):
            yield "it may be an approximation that the text names"
        if questions(e) and re.search(r"(?i)\bgiven that\b[^.]*$", formula.before):
            yield "the text may set a condition"
        if _COMPOUND.match(formula.after):
            yield "the amount goes on in a smaller unit"
        if units.may_be_converted(formula, text, *sides):
            yield "the result may be in another unit"
        is_equation = all(RELATIONS[sign.text] in ("=", "~=") for sign in chain.signs)
        if is_equation and not e.free:
            yield from units.other_senses(formula, cues.around(formula, chain), *sides)
        if not is_equation and not e.free and denials.tries_a_point(formula):
            yield "it may be the test of a point"
        if _BLANK.search(spelled(formula.tokens)):
            yield "a gap may be left for the reader to fill"
        if is_equation and columns.hold_by_rows(text, *sides):
            yield "the binomials may be column vectors"
        if extent.is_cut(formula):
            yield "the formula seems to go on in the text"
        if is_equation and _has_point_for_times(text):
            yield "a point may stand for times"
        if is_equation and _absorbs_constant(formula, *sides):
            yield "the constant of integration may take in the difference"
        if "bearing" in cues.around(formula, chain) and _are_a_turn_apart(*sides):
            yield "a bearing starts again at 360°"
        if _lacks_degree_sign(*sides):
            yield "a degree sign may be left out"
        if _changes_variable(*sides):
            yield "it may rest on a substitution"
        if len(chain.signs) == 1 and _rescales(*sides):
            yield "the letter may not mean the same on each side"
        if questions(e) and (said := cues.describes_variable(formula)):
            yield f"the text says more of the variable ('{said}')"
        yield from self._foreign_sequences(e)
        yield from (why for pattern, why in _NOTATIONS.items() if re.search(pattern, text))

    def against_proof(
        self, formula: Formula, chain: Chain, at: int, left: Read, right: Read
    ) -> Iterator[str]:
        """Each reason why what was read is not all that is claimed, so that it gets no verdict."""
        is_last = at == len(chain.signs) - 1
        if why := denials.against_verdict(formula, chain):
            yield why
        if any(side.is_cut for side in chain.sides[at : at + 2]):
            yield "a colon may mean a ratio"
        if chain.modulus and chain.signs[at].text not in ("=", "\\equiv", "≡"):
            yield "this kind of relation is not checked with a modulus"
        if left.differs_in_unit(right) and (left.unit or _SCALES.search(right.unit)):
            yield "the sides may be in different units"
        if is_last and extent.ends_later(formula):
            yield "the formula seems to go on in the text"
        if is_last and extent.may_end_in_label(formula, chain.sides[-1].text()):
            yield "the last number in brackets may be a label"
        if at == 0 and extent.starts_earlier(formula):
            yield "the formula seems to start earlier in the text"
        e = left.forms[0].expr + right.forms[0].expr
        text = " ".join(side.text() for side in chain.sides[at : at + 2])
        yield from self.meanings.against_verdict(formula, text)
        op = RELATIONS[chain.signs[at].text]
        claim = tree.Rel((op,), (left.forms[0].expr, right.forms[0].expr))
        yield from self.descriptions.against_verdict(formula, claim)
        yield from (f"the letters may be {kind}" for kind in self._other_objects(formula, text, e))
        has_vectors = "vectors" in self.topics[formula.place[:1]]
        if columns.are_likely(text, left.forms[0].expr, right.forms[0].expr, has_vectors):
            yield "the binomials may be column vectors"
        if units.are_mixed(self.units.get((formula.place[:1], name), "") for name in e.free):
            yield "its letters were given in different units"
        is_about_residues = "residue symbols" in self.topics[formula.place[:1]]
        if is_about_residues and _BRACKETED_FRACTION.search(text):
            yield "a fraction in brackets may be a Legendre symbol"
        if self.own_star and re.search(r"(?<![\^{])(\*|\\ast)", text):
            yield "the text defines its own operation *"
        is_percentage = is_last and re.match(r"\s*(\\?%|per ?cent)", formula.after)
        is_share = isinstance(left.forms[0].expr, tree.Div) and chain.sides[-1].text()[:2] == "0."
        if is_percentage and is_share:
            yield "a percent sign follows in the text"
        if not e.free:
            yield from self._foreign_sequences(e)
