"""A paper states the conditions that its key rests on."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from symbolic.chance.constants import solved_in
from symbolic.derivation import wording
from symbolic.expr import tree
from symbolic.expr.errors import InputError, Unsure
from symbolic.expr.tree import SEQUENCE_LETTERS, Expr, Rel, Sym
from symbolic.grading import ranges
from symbolic.kernel import Claim
from symbolic.kernel.logic.domain import Domain
from symbolic.notation.printing.latex import latex
from symbolic.notation.printing.layout import Typeset
from symbolic.notation.prose import Prose, listed, prose, words
from symbolic.notation.reading.assumptions import Assumptions, assumptions
from symbolic.notation.reading.setting import facts, setting
from symbolic.pages import model as m
from symbolic.search.decide import needed_conditions
from symbolic.workers import pool
from symbolic.worksheets.printed import commanded, pieces, read
from symbolic.worksheets.readback import SECONDS

_CONDITION = re.compile(r"\b(?:for|if|when|where)\s*$", re.IGNORECASE)
_IDIOM = re.compile(r"\bthe whole (?!number)|\bnatural log|\beven (?:if|though|when|so)\b")
_WHOLE = ("integer", "integers", "whole", "natural", "even", "odd", "ℤ", "ℕ")


def _understood(asked: Expr, domain: Domain) -> Domain:
    """With what goes without saying: the question has a value."""
    if asked.has(tree.Head):
        return domain

    def formal(part: Expr) -> Expr:
        part = part.map(formal)
        if isinstance(part, Rel):
            return tree.Add(part.sides)
        return part.at(part.point) if isinstance(part, tree.Pointed) else part

    claim = Claim(tree.ZERO, "=", formal(asked), domain)
    if asked.has(tree.Pointed):
        claim = ranges.interior(claim)
    return claim.domain.given(*(each.fact for each in needed_conditions(claim) if not each.ranges))


def _stated(blocks: list[m.Block], asked: Expr, known: Assumptions) -> Iterator[Rel]:
    """The conditions that a question prints. A claim to be proved is not one of them."""
    claims = [asked, *(each.formula for each in commanded(blocks, known.scope))]
    for shown in pieces(blocks):
        if isinstance(shown, Typeset) and read(shown, known.scope) not in claims:
            with suppress(InputError):
                yield from assumptions(latex(shown), known).relations


def _sharpened(r: Rel, among: list[Rel]) -> Rel:
    """a > 0 for a >= 0 beside a != 0."""
    if r.ops in (("<=",), (">=",)) and Rel(("!=",), r.sides) in among:
        return Rel((r.ops[0].rstrip("="),), r.sides)
    return r


def _unsaid(blocks: list[m.Block], asked: Expr, assumed: Assumptions) -> list[Rel]:
    bare = setting(tree.Add((asked, *assumed.relations)), Assumptions(assumed.kinds)).domain
    bare = replace(bare, facts=())
    counts = setting(asked, Assumptions()).domain.facts  # which are not negative
    domain = _understood(asked, bare.given(*counts))
    for each in _stated(blocks, asked, assumed):
        wider = domain.given(*facts(each))
        if each.free <= domain.names and not each.has(tree.Binder) and not wider.is_empty():
            domain = wider
    unsaid = [r for r in assumed.relations if not all(ranges.follows(f, domain) for f in facts(r))]
    unsaid = [_sharpened(r, unsaid) for r in unsaid]
    return wording.chained(wording.essential(unsaid, bare))


def without_solved(domain: Assumptions, given: Assumptions) -> Assumptions:
    """A constant that the givens fix is for the student to find, so it is no condition."""
    solved = solved_in(domain).items() if given.variables or given.stated else ()
    found = {tree.relation(Sym(name), "=", e) for name, e in solved}.difference(given.relations)
    return domain._replace(relations=tuple(r for r in domain.relations if r not in found))


def conditions(blocks: list[m.Block], asked: Expr, assumed: Assumptions) -> Prose:
    """A sentence with each condition of the key that the question does not state."""
    said: list[Prose | Expr] = []
    typed = set(re.findall(r"\w+", _IDIOM.sub("", words(tuple(pieces(blocks))).lower())))
    for each in assumed.relations:
        match each:
            case Rel(("=",), (tree.Call("mod", (Sym() as x, tree.Num(2, 0))), tree.Num(rest, 0))):
                parity = "odd" if rest else "even"
                if parity not in typed:
                    said.append(prose(f"{{}} is {parity}", x))
                others = tuple(r for r in assumed.relations if r != each)
                assumed = assumed._replace(relations=others)
    if not said and typed.isdisjoint(_WHOLE):
        counting = setting(asked, Assumptions()).domain.integers | SEQUENCE_LETTERS
        whole = [Sym(x) for x, is_whole in assumed.kinds if is_whole and x not in counting]
        said += [prose("{} is a whole number", x) for x in whole]
    if assumed.relations:
        try:
            said += pool.bounded(SECONDS, _unsaid, blocks, asked, assumed)
        except Unsure:
            said += assumed.relations
    return prose("Assume that {}.", listed(said)) if said else ()


def contradiction(text: list[m.Block], given: Assumptions) -> Rel | None:
    """The one condition of a one-sentence part, if what is given rules it out."""
    sentences = [each for each in pieces(text) if isinstance(each, str)]
    if not given.relations or re.search(r"[.?:] +\w", "".join(sentences)):
        return None
    stated: list[Rel] = []
    shown = list(pieces(text))
    for before, each in pairwise(shown):
        if isinstance(before, str) and _CONDITION.search(before) and isinstance(each, Typeset):
            with suppress(InputError):
                stated += assumptions(latex(each), given).relations
    if len(stated) != 1 or stated[0].has(tree.Binder, tree.Head):
        return None
    domain = setting(tree.Add(given.relations), given).domain
    if stated[0].free <= domain.names and domain.given(*facts(stated[0])).is_empty():
        return stated[0]
    return None


def with_sentences(text: list[m.Block], sentences: list[Prose]) -> list[m.Block]:
    for sentence in filter(None, sentences):
        if text and isinstance(last := text[-1], m.Paragraph):
            text = [*text[:-1], m.Paragraph((*last.text, " ", *sentence))]
        else:
            text = [*text, m.Paragraph(sentence)]
    return text
