"""Mathematics that is typed as a part of a sentence, such as "for x > 0", read as formulas."""

import re
from contextlib import suppress
from itertools import count

from symbolic.expr.errors import InputError
from symbolic.expr.tree import Expr, Sym
from symbolic.notation.printing.latex import latex
from symbolic.notation.prose import Prose, words
from symbolic.notation.reading import reader
from symbolic.notation.reading.conventions import Convention
from symbolic.notation.reading.scope import Scope
from symbolic.notation.typeset import typeset
from symbolic.pages import model as m

_FIRST_MARK = 0xF0000  # private characters stand for a paragraph's own formulas
_MARK = "[\U000f0000-\U000f7fff]"
_FIRST_WHOLE = 0xF8000  # and these for its relations, which no words go on from
_RELATION = re.compile("[=<>≤≥≠∈~∼]")
_LETTER = r"[^\W\d_⁰¹²³⁴-⁹]"
_ATOM = (
    rf"(?<!{_LETTER})(?![aAI] {_LETTER}{{2}})(?<!['’])"  # "a" and "I" are words
    rf"(?:(?:sin|cos|tan|ln|log|sqrt|exp|Var|pi)|(?-i:[A-Z][a-z]+)(?=\()|{_LETTER})(?!{_LETTER})"
    rf"|\d+(?:\.\d+)?(?!\d)|{_MARK}|[-+−–*×·/÷^√|!%⁰¹²³⁴-⁹=<>≤≥≠∈~∼∩∪]"
)
_BRACKETED = rf"[(\[](?:{_ATOM}|[, ]|\((?:{_ATOM}|[, ])+\))+[)\]]"
_RUN = re.compile(rf"(?:{_ATOM}|{_BRACKETED})(?: ?(?:{_ATOM})|{_BRACKETED}|(?<=[-+−–=<>≤≥∈]) )*")
_APPLIED = re.compile(r"\S\([^()]+[-+−–][^()]+\)|(?:sin|cos|tan|ln|sqrt|exp)\(")  # 2(x-4), sin(2x)
_IN_A_NUMBER = re.compile(r"(?<=\d,)\d|(?<=\d),\d")  # at the comma of 2,5 or 1,000
_DASH = re.compile(r" [-–] [\d.]+$")  # a minus, or the dash of "2x = 6 – 2 marks are for method"
_COUNTED = re.compile(r" (?!(?:and|or|for|when|where|if|with|to|in|on|at|by|from|is)\b)[a-z]")
_INTERVAL = re.compile(r"\[[^,]+, ?[^,]+[\])]|\([^,]+, ?[^,]+\]")
_GROUPINGS = {Convention.MEAN_OF_POWER, Convention.WHOLE_DIVISOR, Convention.STANDARD_FORM}
_SETS = {"ℕ": "N", "ℤ": "Z", "ℝ": "R", "ℚ": "Q", "ℂ": "C"}


def _as_latex(text: str, scope: Scope) -> str:
    if re.search("[∈~∼]", text) or _INTERVAL.fullmatch(text):  # these are no expressions
        text = re.sub("[ℕℤℝℚℂ]", lambda x: rf"\mathbb{{{_SETS[x[0]]}}}", text)
        text = re.sub(r"[A-Z][a-z]+", lambda x: rf"\mathrm{{{x[0]}}}", text)
        return re.sub("[~∼]", r"\\sim ", text).replace("∈", r"\in ").replace("²", "^2")
    if not _GROUPINGS.isdisjoint(reader.rivals(text, "plain", scope)):
        raise InputError("printed again, it would have only one of its readings")
    return latex(reader.parse(text, "plain", scope).expr)


def _formula(text: str, typed: str, scope: Scope) -> Expr | None:
    """`typed` is the part of the text that stood outside dollars."""
    is_sum = re.search(r"\+| [-−–] ", typed) and re.search(_LETTER, text)
    is_algebra = is_sum or re.search("[√^²³]", typed) or _APPLIED.search(typed)
    is_cut = re.match(r"[-+−–] ", text)  # from a word such as xy
    if (_RELATION.search(typed) or is_algebra or _INTERVAL.fullmatch(text)) and not is_cut:
        with suppress(InputError):
            return typeset(_as_latex(text, scope), Sym)
    return None


def _read(text: Prose, scope: Scope) -> Prose:
    formulas: dict[str, Expr] = {}
    numbers, line = count(), ""
    for piece in text:
        if not isinstance(piece, str):
            first = _FIRST_WHOLE if _RELATION.search(words((piece,))) else _FIRST_MARK
            formulas[mark := chr(first + next(numbers))] = piece
            piece = mark
        line += piece

    def spelled(mark: re.Match[str]) -> str:
        shown = words((formulas.get(mark[0], mark[0]),))
        return shown if re.fullmatch(r"[\w.]+", shown) else f"({shown})"

    def put(run: re.Match[str]) -> str:
        if any(_IN_A_NUMBER.match(line, at) for at in run.span()):
            return run[0]
        if _DASH.search(run[0]) and _COUNTED.match(line, run.end()):
            return run[0]
        aside = re.fullmatch(r"\(([^()]*)\)", run[0])
        typed = aside[1] if aside else run[0]
        if (e := _formula(re.sub(_MARK, spelled, typed), typed, scope)) is None:
            return run[0]
        formulas[mark := chr(_FIRST_WHOLE + next(numbers))] = e
        return f"({mark})" if aside else mark

    known = len(formulas)
    parts = re.split("([\U000f0000-\U000fffff])", _RUN.sub(put, line))
    return tuple(formulas.get(x, x) for x in parts if x) if len(formulas) > known else text


def with_formulas(blocks: list[m.Block], scope: Scope) -> list[m.Block]:
    """Only to be compared with the key. What does not read as a whole formula stays words."""
    scope = scope._replace(events=True)
    return [m.Paragraph(_read(x.text, scope)) if isinstance(x, m.Paragraph) else x for x in blocks]
