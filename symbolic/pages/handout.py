"""The handout that is made from checked steps: its calculations, boxes and decimals."""

import inspect
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, cast

from symbolic.derivation import wording
from symbolic.derivation.step import (
    CITED,
    CONJECTURED,
    MODEL,
    Answer,
    Remark,
    Reminder,
    Spelling,
    Step,
    rests_on,
)
from symbolic.derivation.working import Working
from symbolic.expr import tree
from symbolic.expr.errors import InputError, Undefined, Unsure
from symbolic.expr.evaluate import rational
from symbolic.expr.tidy import tidy
from symbolic.expr.tree import Expr, Rel
from symbolic.kernel.logic.domain import Rejected
from symbolic.notation.printing.latex import latex
from symbolic.notation.prose import listed, prose, words
from symbolic.notation.reading import reader
from symbolic.notation.reading.setting import setting
from symbolic.numeric import digits
from symbolic.pages import model as m
from symbolic.pages.charts import Chart
from symbolic.pages.rewriting import Rewriting

_TABULATED = ("tcdf", "fcdf", "chisqcdf", "chisqtail")


def has_decimal(e: Expr) -> bool:
    try:
        return (
            not e.free
            and not e.has(tree.Words, tree.Head, tree.Solutions)
            and bool(digits.fixed(e))
        )
    except (Unsure, Undefined, Rejected):
        return False


def with_decimal(name: Expr, shown: Expr, value: Expr, count: int | None = None) -> Rel:
    """A number that is not a plain one is followed by its decimal."""
    plain = isinstance(shown.arg if isinstance(shown, tree.Neg) else shown, tree.Num)
    if plain or not has_decimal(value):
        return tree.relation(name, "=", shown)
    number = digits.significant(value, count) if count else digits.fixed(value)
    if not count and rational(number) == rational(value):
        short = re.sub(r"\.?0+$", "", str(number)) if not number.has(tree.Pow) else str(number)
        return tree.relation(name, "=", shown, "=", reader.read(short))
    is_chance = isinstance(name, tree.Head) and name.name == "P"
    if is_chance and isinstance(shown, tree.Call) and shown.name in _TABULATED:
        return tree.relation(name, "~=", number)  # its exact form is only that chance again
    return tree.relation(name, "=", shown, "~=", number)


def _line(step: Step, afresh: bool) -> m.Line:
    ops, sides = step.relation.ops, step.relation.sides
    left = step.left or (sides[0] if afresh else None)
    right = sides[1] if len(ops) == 1 else Rel(ops[1:], sides[1:])
    return m.Line(left, ops[0], right, step.why, step)


_WORKED = (m.Paragraph, m.Equations, m.Result)


def _with_sigma(e: Expr) -> Expr:
    """A page writes ΣX. An error keeps sum(X), as it was typed."""
    if not any(head.name == "sum" for head in e.find(tree.Head)):
        return e
    e = e.map(_with_sigma)
    return tree.Head("Σ", e.args) if isinstance(e, tree.Head) and e.name == "sum" else e


def _is_said(reminder: Reminder, blocks: Iterable[object]) -> bool:
    said = (words(each.text) for each in blocks if isinstance(each, m.Paragraph))
    return any(words(reminder.text).strip() in each for each in said)


def _repeats(e: Expr, before: Expr) -> bool:
    """A line that cancels something is no repeat."""
    return str(tidy(e)) == str(tidy(before)) and len(str(e)) >= len(str(before))


def _without_repeats(lines: Iterable[m.Line]) -> Iterator[m.Line]:
    left = before = None
    for line in lines:
        left, before = line.left or left, line.left or before
        if line.op != "=" or before is None or not _repeats(line.right, before):
            yield replace(line, left=left)
            left, before = None, line.right


def _letters_first(e: Expr) -> Expr:
    """2t E[T], and not 2 E[T] t."""
    if not e.has(tree.Head):
        return e
    e = e.map(_letters_first)
    if isinstance(e, tree.Mul):
        return tree.Mul(tuple(sorted(e.factors, key=lambda x: not _is_plain_factor(x))))
    return e


def _is_plain_factor(e: Expr) -> bool:
    return not e.free or isinstance(e.base if isinstance(e, tree.Pow) else e, tree.Sym)


def _loses_letters(block: object, meanings: Mapping[Expr, Expr]) -> bool:
    lines = block.lines if isinstance(block, m.Equations) else ()
    return any(part in meanings for line in lines for part in line.right.walk())


def _spelled(
    blocks: Iterable[m.Block | m.Illustration], meanings: Mapping[Expr, Expr]
) -> Iterator[m.Block | m.Illustration]:
    """With each letter written out. The lines that only brought it in then say nothing."""

    def write(e: Expr) -> Expr:
        new = tree.replaced(e, meanings)
        return e if new == e else _letters_first(new)

    for block in blocks:
        new = block if isinstance(block, m.Illustration) else Rewriting(write, write).block(block)
        if not isinstance(new, m.Equations) or not _loses_letters(block, meanings):
            yield new
        elif lines := tuple(_without_repeats(new.lines)):
            yield m.Equations(lines)


def blocks_of(
    entries: Iterable[object], count: int | None = None
) -> list[m.Block | m.Illustration]:
    """`count` is the number of digits for a boxed result."""
    blocks: list[m.Block | m.Illustration] = []
    meanings: dict[Expr, Expr] = {}
    for entry in entries:
        entry = entry() if callable(entry) else entry  # work that only a page needs
        if isinstance(entry, Step):
            last = blocks[-1] if blocks else None
            if entry.shown and isinstance(last, m.Equations):
                blocks[-1] = m.Equations((*last.lines, _line(entry, afresh=False)))
            elif entry.shown:
                blocks.append(m.Equations((_line(entry, afresh=True),)))
        elif isinstance(entry, Spelling):
            meanings.update(entry.meanings)
        elif isinstance(entry, Reminder) and _is_said(entry, blocks):
            continue
        elif isinstance(entry, Remark):
            last = blocks[-1] if blocks else None
            if isinstance(last, m.Paragraph) and last.lead and not last.text and not entry.lead:
                blocks[-1] = m.Paragraph(entry.text, last.lead)
            else:
                blocks.append(m.Paragraph(*entry))
        elif isinstance(entry, Answer):
            expanded = entry.context.expanded
            boxed = tuple(with_decimal(a, b, expanded(b), count) for a, b in entry.pairs)
            if not entry.is_exact:
                boxed = tuple(Rel(("~=", *each.ops[1:]), each.sides) for each in boxed)
            blocks.append(m.Result(boxed))
        else:
            blocks.append(cast(m.Block, entry))
    if meanings:
        blocks = list(_spelled(blocks, meanings))
    sigma = Rewriting(_with_sigma, _with_sigma)
    return [sigma.block(x) if isinstance(x, _WORKED) else x for x in blocks]


def legend(steps: Iterable[Step]) -> str:
    """What has been checked, and what has not."""
    statuses = {step.status for step in steps}
    marks = {
        MODEL: "those marked “model” or “definition” turn the question into mathematics",
        CITED: "those marked “cited” use a named theorem",
        CONJECTURED: "a conjecture is only a guess that fits",
    }
    said = [text for status, text in marks.items() if status in statuses]
    if not said:
        return "Every step has been proved."
    return f"Not every step can be proved: {words(listed(said, ', and '))}. Every other step has been proved."


@dataclass
class Handout:
    working: Working
    digits: int | None = None
    states_domain: bool = True
    charts: dict[str, Callable[..., Chart]] = field(default_factory=dict)
    exercise: m.Exercise = m.Exercise()

    def chart(self, kind: str | None, values: Mapping[Any, object] | None = None) -> Chart:
        if not self.charts:
            raise InputError("this derivation has no plots")
        if kind is not None and kind not in self.charts:
            raise InputError(f"there is no plot '{kind}': choose from {', '.join(self.charts)}")
        make = self.charts[kind or next(iter(self.charts))]
        if values and "values" not in inspect.signature(make).parameters:
            raise InputError("this plot takes no values")
        return make(values=values) if values else make()

    def preface(self) -> list[m.Block]:
        """What the letters are."""
        if not self.states_domain:
            return []
        context = self.working.context
        relations = [s.relation.sides[s.status == MODEL :] for s in self.working.steps]  # no labels
        sides = [e for each in relations for e in each if not e.find(tree.Head)]
        named = {name for step in self.working.steps for name in step.context.definitions}
        abbreviations = named.union(context.definitions) - context.assumed.names
        shown = tree.substitute(tree.Add(tuple(sides)), dict.fromkeys(abbreviations, tree.ONE))
        where = setting(shown, context.assumed)
        return [m.Paragraph(prose("Here {}.", wording.domain_words(where)))] * bool(
            where.domain.names
        )

    def document(self, title: str) -> m.Document:
        blocks = blocks_of(self.working.entries, self.digits)
        at = int(any(isinstance(b, m.Paragraph) and b.lead == "Problem" for b in blocks[:1]))
        whole = m.document(title, [*blocks[:at], *self.preface(), *blocks[at:]])
        return replace(whole, exercise=replace(self.exercise, has_digits=bool(self.digits)))

    def data(self) -> dict[str, object]:
        working = self.working
        results = {
            name: {
                "exact": str(e),
                "latex": latex(e),
                "decimal": digits.decimal(e, self.digits or 20) if has_decimal(e) else None,
            }
            for name, e in working.results.items()
        }
        steps = [{"latex": s.latex, "reason": s.reason, "status": s.status} for s in working.steps]
        outcome = {"outcome": working.outcome} if working.outcome else {}
        found = {"results": results, "steps": steps, "domain": working.domain}
        return {**found, "rests_on": rests_on(working.steps), **outcome}


def plain_blocks(entries: Iterable[object]) -> list[m.Block]:
    """For an answer key: with no plot, and none of the work that only a page needs."""
    blocks = blocks_of(each for each in entries if not callable(each))
    return [block for block in blocks if not isinstance(block, m.Illustration)]
