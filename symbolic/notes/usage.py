"""The names and signs that a document uses in its own way, and the doubts that come of them."""

import re
from collections import defaultdict
from collections.abc import Iterator

from symbolic.chance.question import questions
from symbolic.expr import tree
from symbolic.expr.functions import uses
from symbolic.expr.tree import Expr
from symbolic.notes import columns, cues, denials, doubts, endless, extent, highlights, units
from symbolic.notes.chains import Chain
from symbolic.notes.cleaning import RELATIONS
from symbolic.notes.descriptions import Descriptions
from symbolic.notes.formulas import Formula
from symbolic.notes.macros import spelled
from symbolic.notes.meanings import Meanings
from symbolic.notes.sides import Read

_APPLIED = re.compile(
    r"(?<![a-zA-Z\\])([a-zA-Z])\s*(?:\\left)?\(\s*(?:[a-zA-Z]|\d+|[^()]*,[^()]*)\s*(?:\\right)?\)"
)
# No function is applied to itself, so X(X - 1) is a product.
_BEFORE_BRACKET = re.compile(
    r"(?<![\\a-zA-Z])([a-zA-Z])(?:_\w|_\{\w+\})?\s*(?:\\left)?[(\[](?!\s*\1\s*[-+])"
)
_SEQUENCES = {
    "fibonacci": "F may not be the Fibonacci numbers",
    "harmonic": "H may not be the harmonic numbers",
}
_TOPICS = {
    "matrices": r"\bmatri(x|ces)\b",
    "sets": r"\b(sub)?sets @|(^|\. )(sets\.|set (theory|algebra|operations))",
    "points": r"\b(triangle|quadrilateral|segment|chord|figure|diagram|trapezium|parallelogram)s?\b",
    "vectors": r"\b(vector|(dot|scalar) product)s?\b",
    "complex numbers": r"\b(complex (number|plane|conjugate|root)|imaginary)",
    "residue symbols": r"\b(legendre|jacobi|kronecker) symbol|\bquadratic (residue|reciprocity)",
}
_CONSTANTS = frozenset("abcCkKmn")
_IMAGINARY_UNIT = re.compile(
    r"(?<![\w\\])i\s*(\^\{?2\}?\s*=\s*-\s*1|=\s*\\sqrt\s*\{-1\})(?![\d.]\d|\d)"
)
_PARTS = frozenset("uv")
_BRACKETED_FRACTION = re.compile(r"\(\s*\\[dt]?frac")
_RESIDUES = re.compile(r"\\math(bb|bf)\s*\{?[ZF]\}?\s*(_\s*\{?\s*[1-9]|/\s*[1-9])")
_OPERATION = re.compile(r"\s*[a-z]\s*(\*|\\ast)\s*[a-z]\s*:?=")
_NAMES_AMOUNT = re.compile(r"\s*([A-Za-z])\s*=\s*[\d.]")
_SCALES = re.compile(
    r"\b(per ?cent|dozen|ten|hundred|thousand|[mb]illion|trillion|half|halve|third|quarter|[a-z]{3,}th"
    r"|squared|cubed|factorial|more|less|fewer)s?\b|^[kKM]$|^bn$"
)


def _held_fixed(e: Expr) -> Iterator[str]:
    """The letters that d/dx takes as constants though they seldom are: y in (xy)', r in d(πr²)/dt.

    So does the u of ∫ u dv.
    """
    for integral in e.find(tree.Indefinite):
        if integral.var in _PARTS:
            yield from sorted(integral.body.free & _PARTS - {integral.var})
    for each in e.find(tree.Derivative):
        if each.var not in each.body.free:
            yield from sorted(each.body.free - _CONSTANTS)
        elif each.var == "x" and "y" in each.body.free:
            yield "y"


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
            said = f"{formula.titles}. {formula.before}{formula.after}".lower()
            self.topics[formula.place[:1]].update(
                topic for topic, pattern in _TOPICS.items() if re.search(pattern, said)
            )
            if _IMAGINARY_UNIT.search(text):
                self.topics[formula.place[:1]].add("complex numbers")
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
        if "i" in e.free or (e.free & {"z", "w"} and uses(e, "abs", "sqrt", "log")):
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
        if formula.paragraph in self.residues:
            yield "it may be about remainders"
        if e.free == {"i"} and not e.has(tree.Binder):
            yield "i may be the imaginary unit"
        yield from self._foreign_sequences(e)
        yield from doubts.of(formula, chain, text, *sides)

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
        if is_last and left.unit == "$" and re.match(r" (cents?|pence)\b", formula.after):
            yield "the sides may be in different units"
        if is_last and extent.ends_later(formula):
            yield "the formula seems to go on in the text"
        if is_last and extent.may_end_in_label(formula, chain.sides[-1].text()):
            yield "the last number in brackets may be a label"
        if at == 0 and extent.may_start_with_label(chain.sides[0].text()):
            yield "what is first in brackets may be a label"
        if highlights.may_group(spelled(formula.tokens)):
            yield "a box, a colour or a brace may stand for brackets"
        if at == 0 and extent.starts_earlier(formula):
            yield "the formula seems to start earlier in the text"
        e = left.forms[0].expr + right.forms[0].expr
        text = " ".join(side.text() for side in chain.sides[at : at + 2])
        yield from self.meanings.against_verdict(formula, text)
        op = RELATIONS[chain.signs[at].text]
        texts = [side.text() for side in chain.sides[at : at + 2]]
        if endless.hidden_digits_decide(texts, op, left, right):
            yield "it depends on the digits that the dots stand for"
        claim = tree.Rel((op,), (left.forms[0].expr, right.forms[0].expr))
        yield from self.descriptions.against_verdict(formula, claim)
        yield from (f"the letters may be {kind}" for kind in self._other_objects(formula, text, e))
        if not re.search(r"\\partial|∂|\\pdv", text):
            yield from (f"{name} may be a function, and no constant" for name in _held_fixed(e))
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
