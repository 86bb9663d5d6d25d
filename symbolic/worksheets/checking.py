"""The teacher's own solution and hints are checked as notes are, once we have put in what we know."""

import re
from collections.abc import Sequence
from contextlib import suppress

from symbolic.chance.question import questions
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.tree import Expr, Rel, Sym
from symbolic.kernel import PROVED
from symbolic.notation.printing import layout as L
from symbolic.notation.printing.latex import latex
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.notes.check import check
from symbolic.pages import model as m
from symbolic.worksheets.markup import at_line
from symbolic.worksheets.printed import read
from symbolic.worksheets.solving import value_of
from symbolic.worksheets.values import Values

Placed = tuple[int, m.Block]  # with its line
_COMMA = L.Mark("sign", ",")
_STOPS = (L.Mark("sign", "."), _COMMA)
_EQUALS, _NEAR = L.relation_mark("="), L.relation_mark("~=")
_SUPPOSING = re.compile(r"\b(?:suppose|assume|if)(?: instead)?(?: that)?\s*$", re.IGNORECASE)
_WORKED = "0 + "  # notes may say 2 = 3 to end a proof by contradiction, so it would be skipped


def _goes_on(items: Sequence[L.Box]) -> bool:
    return bool(items) and isinstance(items[0], L.Mark) and items[0].kind == "relation"


def _apart(items: Sequence[L.Box]) -> list[list[L.Box]]:
    """Relations that stand side by side, with a comma and a space or the word "and" between."""
    pieces: list[list[L.Box]] = [[]]
    for item in items:
        if not isinstance(item, L.Mark) or item.kind != "text":
            pieces[-1].append(item)
        elif item.text.strip() == "and" or (not item.text.strip() and pieces[-1][-1:] == [_COMMA]):
            pieces.append([])
        else:
            pieces[-1].append(item)
    pieces = [each[:-1] if each[-1] in _STOPS else each for each in pieces if each]
    are_relations = all(any(_goes_on([item]) for item in each[1:]) for each in pieces)
    return pieces if are_relations else [list(items)]


def _chains(shown: Expr) -> list[list[L.Box]]:
    """An aligned display, as one formula for each calculation."""
    box = L.layout(shown)
    rows = box.rows if isinstance(box, L.Grid) and box.is_lines else ((box,),)
    chains: list[list[L.Box]] = []
    for row in rows:
        items = list(L.items_of(L.row(*row[:2])))  # a third cell holds the reason
        if items and items[-1] in _STOPS:
            items.pop()
        first = items[0] if items else None
        if chains and isinstance(first, L.Mark) and first.kind in ("relation", "operator"):
            chains[-1] += items
        elif items:
            chains.append(items)
    return chains


def _joined(own: Sequence[Placed]) -> list[Placed]:
    """A display that starts with = goes on from the display before it."""
    joined: list[Placed] = []
    for line, block in own:
        before = joined[-1][1] if joined else None
        if isinstance(block, m.Display) and isinstance(before, m.Display):
            earlier, chains = _chains(before.formula), _chains(block.formula)
            if earlier and len(chains) == 1 and _goes_on(chains[0]):
                block = m.Display(L.Typeset("", L.row(*earlier[-1], *chains[0])))
        joined.append((line, block))
    return joined


def _relation(items: Sequence[L.Box], assumed: Assumptions) -> Rel | None:
    """The reader takes no ≈, so it is read as = and then put back."""
    plain = (_EQUALS if item == _NEAR else item for item in items)
    e = read(L.Typeset("", L.row(*plain)), assumed.scope._replace(events=True))
    if not isinstance(e, Rel) or "~" in e.ops:
        return None
    if _NEAR not in items:
        return e
    signs = [item for item in items if _goes_on([item])]
    if len(signs) != len(e.ops):
        return None
    ops = ("~=" if sign == _NEAR else op for sign, op in zip(signs, e.ops, strict=True))
    return Rel(tuple(ops), e.sides)


def _known(items: Sequence[L.Box], values: Values, assumed: Assumptions) -> str:
    """As LaTeX, with the varied letters and each mean or chance replaced by its value."""
    shown = latex(L.Typeset("", L.row(*items)))
    if (e := _relation(items, assumed)) is None:
        return shown
    put = tree.substitute(e, dict(values))
    found: dict[Expr, Expr] = {}
    for question in questions(put) if assumed.variables or assumed.stated else ():
        with suppress(InputError):
            if not (value := value_of(question, assumed)).has(tree.Cases):
                found[question] = value
    put = tree.replaced(put, found)
    if put == e:
        return shown
    if found and all(isinstance(side, tree.Num) for side in put.children[:2]):
        return _WORKED + latex(put)
    return latex(put)


def _line(block: m.Block, values: Values, assumed: Assumptions) -> str:
    def piece(part: str | Expr, before: str | Expr = "") -> str:
        if isinstance(part, str):
            return re.sub(r"[\\$`<~\n]", " ", part)
        if isinstance(before, str) and _SUPPOSING.search(before):
            return f"${latex(part)}$"
        formulas = (each for chain in _chains(part) for each in _apart(chain))
        return ", ".join(f"${_known(each, values, assumed)}$" for each in formulas)

    match block:
        case m.Paragraph(text):
            return "".join(map(piece, text, ("", *text)))
        case m.Display(formula):
            return piece(formula)
        case m.Table(header, rows):
            return ". ".join("".join(map(piece, cell)) for row in (header, *rows) for cell in row)
    return ""


def unproved(
    question: Sequence[m.Block],
    own: Sequence[Placed],
    values: Values,
    assumed: Assumptions,
    place: str,
) -> set[int]:
    """The lines with a relation that was not proved. A false one is an error."""
    numbers = tuple((name, e) for name, e in values if e != Sym(name))
    kinds = (f"{name} {'integer' if is_whole else 'real'}" for name, is_whole in assumed.kinds)
    plain = (str(r) for r in assumed.relations if r.free.isdisjoint(assumed.scope.random))
    lines = [f"<!-- symbolic: assume {each} -->" for each in (*kinds, *plain)]
    lines += [_line(block, (), Assumptions()) for block in question]
    start = len(lines)
    lines += [_line(block, numbers, assumed) for _, block in _joined(own)]
    found = set()
    report = check("solution.md", text="\n\n".join(lines))
    for each in report.relations:
        if (at := (each.line - 1) // 2 - start) < 0 or each.status == PROVED:
            continue
        if each in report.mistakes:
            shown = each.latex.removeprefix(_WORKED)
            cause = f"with the values put in, {shown} is false: {each.advice}"
            raise at_line(own[at][0], f"{place}: {cause}")
        found.add(own[at][0])
    return found
