"""What a question prints, read as a student sees it: its formulas, and the commands before them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.tree import Expr, Sym
from symbolic.notation.printing.latex import latex
from symbolic.notation.printing.layout import Typeset
from symbolic.notation.reading import reader
from symbolic.notation.reading.assumptions import Assumptions, assumptions
from symbolic.notation.reading.scope import Scope
from symbolic.pages import model as m
from symbolic.worksheets import phrases

COMMAND = re.compile(
    r"(?:^|[.:?] |(?P<clause>, ))\s*(?:(?:Hence|Now|Then) )?"
    r"(?:(?P<derivative>differentiate|(?:find|compute|calculate|what is) the derivative of)"
    r"|(?P<integral>integrate|find an antiderivative of)"
    r"|(?:simplify|expand|find|evaluate|compute|calculate|determine|work out|what is)"
    r"(?P<noun> the (?:exact )?(?:value of|(?:in)?definite integral|integral|limit|sum|probability))?"
    r"|(?:prove|show)(?: by induction)? that):?\s*$",
    re.IGNORECASE,
)
_STOP = re.compile(r"\s*(?:[.?]|$)|,? for (?:every|all)\b")
_MANNER = re.compile(r",? (?:(?:correct )?to \w+ (?:decimal|sig|d\.?p|s\.?f)|exactly|giving your)")
ALTERING = re.compile(r"given that|approximat|estimat", re.IGNORECASE)
_NAMED = re.compile(r"([A-Za-z])\s*(?:\([a-z]\))?\s*=(.*)")
_BLANK = re.compile(r"\s*=(?:[\s?~]|\\[_,; ]|\\(?:square|Box|[lc]?dots|q?quad)\b)*$")  # 2 + 3 = ?
_DEFINING = re.compile(r"\b(?:let|define)\s*$", re.IGNORECASE)


class Commanded(NamedTuple):
    formula: Expr
    is_alone: bool  # in its sentence, so that no other words can change what is asked
    is_last: bool = True  # no later sentence goes on from it


def pieces(blocks: list[m.Block]) -> Iterator[str | Expr]:
    for block in blocks:
        if isinstance(block, m.Display):
            yield block.formula
        elif isinstance(block, m.Paragraph):
            yield from block.text


def cut(blocks: list[m.Block]) -> tuple[list[str], list[Expr]]:
    """The formulas, and the words before, between and after them."""
    texts, formulas = [""], []
    for block in blocks:
        if re.search(r"\w$", texts[-1]) and isinstance(block, m.Paragraph):
            texts[-1] += ". "
        elif texts[-1]:
            texts[-1] += " "
        for piece in pieces([block]):
            if isinstance(piece, str):
                texts[-1] += piece
            else:
                formulas.append(piece)
                texts.append("")
    return texts, formulas


def read(shown: str | Expr, scope: Scope) -> Expr | None:
    if isinstance(shown, Typeset):
        with suppress(InputError):
            return reader.parse(latex(shown), "latex", scope).expr
    return None


def _unnamed(shown: Expr, scope: Scope) -> Expr | None:
    """The x^2 of y = x^2 or of f(x) = x^2."""
    if isinstance(shown, Typeset) and (named := _NAMED.fullmatch(latex(shown))):
        with suppress(InputError):
            e = reader.parse(named[2], "latex", scope).expr
            if named[1] not in e.free:
                return e
    return read(shown, scope)


def commanded(text: list[m.Block], scope: Scope) -> Iterator[Commanded]:
    """The formulas that follow "Find" or "Show that", or are all of their part."""
    texts, formulas = cut(text)
    is_bare = len(formulas) == 1 and not re.search(r"\w", "".join(texts))
    for at, shown in enumerate(formulas):
        command, after = COMMAND.search(texts[at]), texts[at + 1]
        reading = _unnamed if command and (command["derivative"] or command["integral"]) else read
        if not (command or is_bare) or (e := reading(shown, scope)) is None:
            continue
        if command is None:
            yield Commanded(e, False)
            continue
        letters, rest = e.free, texts[at + 1 :]
        names_variable = after == " with respect to " and formulas[at + 1 :]
        if names_variable and isinstance(x := read(formulas[at + 1], scope), Sym):
            letters, after, rest = frozenset([x.name]), texts[at + 2], rest[1:]
        if not (_STOP.match(after) or _MANNER.match(after)):
            continue
        if command["derivative"] or command["integral"]:
            if len(letters) != 1 or e.has(tree.Rel, tree.Binder):
                continue
            kind = tree.Derivative if command["derivative"] else tree.Indefinite
            e = kind(e, min(letters), Sym(min(letters)))
        is_alone = bool(_STOP.match(after)) and not (command["clause"] or command["noun"])
        if is_alone or not ALTERING.search("".join(texts)):
            yield Commanded(
                e, is_alone, not re.search(r"\. +\w", phrases.HARMLESS.sub("", "".join(rest)))
            )


def supposed(shown: str | Expr) -> Assumptions:
    if isinstance(shown, Typeset):
        with suppress(InputError):
            return assumptions(latex(shown))
    return Assumptions()


def defined(blocks: list[m.Block]) -> Assumptions:
    """By "Let f(x) = ...". Words after it may limit it to one case."""
    texts, formulas = cut(blocks)
    found = Assumptions()
    for before, shown, after in zip(texts, formulas, texts[1:], strict=False):
        if _DEFINING.search(before) and _STOP.match(after):
            found |= Assumptions(functions=supposed(shown).functions)
    return found


def inline(blocks: list[m.Block]) -> str:
    """As one line, with each formula between dollars."""
    texts, formulas = cut(blocks)
    shown = [f"${_BLANK.sub('', latex(each).rstrip(' .,'))}$" for each in formulas]
    return " ".join("".join(map(str.__add__, texts, [*shown, ""])).split())
