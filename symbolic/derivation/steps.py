"""A derivation: lines kept as a person would write them, each with a reason and a verdict."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Self

from symbolic.derivation import wording
from symbolic.derivation.context import Context, check_timeout
from symbolic.derivation.moves import Contextual, Rule
from symbolic.expr import tree
from symbolic.expr.errors import InputError, Undefined, Unsure
from symbolic.expr.evaluate import rational
from symbolic.expr.tree import Expr, Rel, Sym
from symbolic.kernel.logic.domain import Rejected
from symbolic.kernel.normal.defined import is_integer
from symbolic.kernel.verdict import PROVED, REFUTED, Verdict
from symbolic.notation.printing.latex import latex
from symbolic.notation.printing.to_sympy import to_sympy
from symbolic.notation.prose import Prose, listed, prose, words
from symbolic.notation.reading import reader
from symbolic.notation.reading.assumptions import assumptions, setting, sympy_assumptions
from symbolic.notation.reading.from_sympy import from_sympy, is_sympy
from symbolic.numeric import agreement, digits
from symbolic.pages import model as m
from symbolic.pages.charts import Chart
from symbolic.pages.printable import Printable

MODEL, CITED = "model", "cited"
Reason = str | Prose


class StepError(InputError):
    """A step that is false, or that could not be proved."""


@dataclass(frozen=True)
class Step:
    latex: str
    reason: str
    status: str  # proved, model, cited, refuted or undecided
    _relation: Rel = field(repr=False)
    _context: Context = field(repr=False)
    _line: m.Line | None = field(repr=False)
    _rule: Rule | None = field(repr=False)


class Derivation(Printable):
    """Write a derivation line by line. Each step is checked at once.

    With `strict`, a step that is not proved raises StepError; without it, the step is marked.
    """

    def __init__(
        self, title: str = "", assume: object = (), timeout: float | None = 10, strict: bool = True
    ) -> None:
        self.title = str(title)
        self.steps: list[Step] = []
        self._strict = strict
        self._context = Context(assumptions(assume), {}, timeout and check_timeout(timeout))
        self._blocks: list[m.Block] = []
        self._results: dict[str, Expr] = {}
        self._symbols: dict[Any, Any] = {}  # the user's own SymPy symbols, for the results
        self._line: Expr | None = None
        self._left: Expr | None = None  # what the next printed line starts with
        self._states_domain = True
        self._digits: int | None = None
        self._simulator: Callable[[int, int], agreement.Simulation] | None = None
        self._charts: dict[str, Callable[[], Chart]] = {}

    # Text

    def say(self, text: Reason, *values: Any, lead: str = "") -> Self:
        """A paragraph. Each {} takes a value: a string as text, anything else as mathematics."""
        parts = (v if isinstance(v, str | tuple) else reader.reading(v).expr for v in values)
        return self._add(m.Paragraph(prose(text, *parts), lead))

    def _add(self, block: m.Block) -> Self:
        self._blocks.append(block)
        return self

    # Letters

    def _read(self, value: object) -> Expr:
        e = reader.reading(value, self._context.assumed.names).expr
        if is_sympy(value):
            own = getattr(value, "free_symbols", ())
            self._symbols |= {to_sympy(from_sympy(symbol)): symbol for symbol in own}
            self._context = replace(
                self._context, assumed=sympy_assumptions(value) | self._context.assumed
            )
        self._context = self._context.knowing(e)
        return e

    def _expression(self, value: object) -> Expr:
        return reader.expression(self._read(value))

    def let(self, name: str | Expr, value: object, show: bool = True) -> Rel:
        """Abbreviate `value` as `name`, or give a value to a letter that has been general so far."""
        letter, e = reader.label(name), self._expression(value)
        if not isinstance(letter, Sym) or letter.name in self._context.expanded(e).free:
            raise InputError(f"cannot define {name} as {e}: a new letter is needed")
        if letter.name in self._context.definitions:
            raise InputError(f"{name} is already defined")
        after = replace(self._context, definitions={**self._context.definitions, letter.name: e})
        for each in after.assumed.relations:  # what was proved for the letter must cover its value
            if letter.name in each.free and not after.expanded(each).free:
                for link in each.links():
                    if after.check(link).status != PROVED:
                        raise InputError(f"{name} = {e} breaks the assumption {each}")
        whole = dict(after.assumed.kinds).get(letter.name)
        try:
            if whole and not is_integer(after.expanded(e), after.setting(e).domain):
                raise Rejected
        except Rejected:
            raise InputError(f"{name} must be a whole number, and {e} may not be one") from None
        self._context = after
        definition = tree.relation(letter, "=", e)
        if show:
            self.say("Let {}.", definition)
        return definition

    @contextmanager
    def assuming(self, *entries: object, show: bool = True) -> Iterator[None]:
        """Further assumptions and definitions hold only inside the `with` block."""
        outer, extra = self._context, assumptions(entries)
        self._context = replace(outer, assumed=outer.assumed | extra)
        if show and entries:
            self.say("Suppose that {}.", listed(extra.relations or map(str, entries)))
        try:
            yield
        finally:
            self._context = outer

    # Steps

    @property
    def line(self) -> Expr:
        """The right side of the last line."""
        if self._line is None:
            raise InputError("there is no line yet: begin with start(...) or model(...)")
        return self._line

    def start(self, expression: object, label: str | Expr | None = None) -> Self:
        """Begin a calculation from an expression, which `label` stands for if there is one."""
        self._line = self._expression(expression)
        self._left = self._line if label is None else reader.label(label)
        return self

    def model(self, label: str | Expr, expression: object, reason: Reason = "") -> Self:
        """Turn the story into mathematics. This is marked as a model step, and not checked."""
        self.start(expression, label)
        assert self._left is not None
        marked = prose("model: {}", reason) if reason else ("model",)
        return self._record(tree.relation(self._left, "=", self.line), marked, MODEL, self._left)

    def equals(self, expression: object, reason: Reason = "") -> Self:
        """State the next line."""
        return self._advance(self._expression(expression), prose(reason), None)

    def then(self, rule: Rule) -> Self:
        """Let a rule compute the next line. A rule maps a line to (next line, reason)."""
        move = (
            rule.apply(self.line, self._context)
            if isinstance(rule, Contextual)
            else rule(self.line)
        )
        if not (isinstance(move, tuple) and len(move) == 2):
            raise InputError("a rule must return the next line and a reason")
        return self._advance(self._expression(move[0]), prose(move[1]), rule)

    def _advance(self, e: Expr, reason: Prose, rule: Rule | None) -> Self:
        relation = tree.relation(self.line, "=", e)
        reason, status = self._checked(relation, reason)
        self._line = e
        return self._record(relation, reason, status, self._left, rule=rule)

    def claim(self, relation: object, reason: Reason = "") -> Self:
        """Display an equation or inequality of its own."""
        links = self._relation(relation).links()
        checked = [self._checked(link, prose(reason)) for link in links]
        for i, (link, (why, status)) in enumerate(zip(links, checked, strict=True)):
            self._record(link, why, status, None if i else link.sides[0])
        self._line = links[-1].sides[1] if links[-1].ops == ("=",) else None
        return self

    def fact(self, relation: object) -> Rel:
        """Prove a relation and return it, for use within a sentence."""
        whole = self._relation(relation)
        for link in whole.links():
            verdict = self._context.check(link, conditional=False)
            if verdict.status != PROVED:
                raise self._error(link, verdict)
            self._record(link, ("used in the text",), PROVED, None, show=False)
        return whole

    def cite(self, theorem: Reason, conclusion: object, *hypotheses: object) -> Self:
        """Draw a conclusion from a named theorem. Its hypotheses are checked; the theorem is not."""
        for each in hypotheses:
            self.fact(each)
        relation = self._relation(conclusion)
        return self._record(relation, prose("cited: {}", theorem), CITED, relation.sides[0])

    def _relation(self, value: object) -> Rel:
        e = self._read(value)
        if not isinstance(e, Rel):
            raise InputError(f"expected a relation such as a = b, but this is only {e}")
        return e

    def _checked(self, relation: Rel, reason: Prose) -> tuple[Prose, str]:
        verdict = self._context.check(relation)
        joint = ("; ",) if reason else ()
        if verdict.status == PROVED:
            provided = wording.provisos(verdict)
            return (*reason, *joint, "provided ", *provided) if provided else reason, PROVED
        if self._strict:
            raise self._error(relation, verdict)
        note = (
            ("FALSE: ", *wording.failure(verdict)) if verdict.status == REFUTED else ("NOT PROVED",)
        )
        return (*reason, *joint, *note), verdict.status

    def _error(self, relation: Rel, verdict: Verdict) -> StepError:
        what = f"could not be proved ({verdict.reason})"
        if verdict.status == REFUTED:
            what = f"is false: {words(wording.failure(verdict))}"
        return StepError(f"step {len(self.steps) + 1}, {relation}, {what}")

    def _record(
        self,
        relation: Rel,
        reason: Prose,
        status: str,
        left: Expr | None,
        show: bool = True,
        rule: Rule | None = None,
    ) -> Self:
        right = (
            relation.sides[1]
            if len(relation.ops) == 1
            else Rel(relation.ops[1:], relation.sides[1:])
        )
        last = self._blocks[-1] if self._blocks else None
        if not isinstance(last, m.Equations):  # after a break, the line starts afresh
            left = left or relation.sides[0]
        line = m.Line(left, relation.ops[0], right, reason) if show else None
        self.steps.append(
            Step(latex(relation), words(reason), status, relation, self._context, line, rule)
        )
        if line is not None:
            if isinstance(last, m.Equations):
                self._blocks[-1] = m.Equations((*last.lines, line))
            else:
                self._add(m.Equations((line,)))
            self._left = None
        return self

    # Results

    def result(self, name: str, label: str | Expr | None = None) -> Self:
        """Record the last line under a name, and show it in a box."""
        self._results[name] = self._context.expanded(self.line)
        return self._box((reader.label(name if label is None else label), self.line))

    def _box(self, *pairs: tuple[Expr, Expr]) -> Self:
        return self._add(
            m.Result(tuple(tree.relation(a, "=", b) for a, b in pairs), self._context.expanded)
        )

    @property
    def results(self) -> dict[str, Any]:
        """Each result as a SymPy expression."""
        return {name: to_sympy(e).xreplace(self._symbols) for name, e in self._results.items()}

    def simulate(self, trials: int = 10**6, seed: int | None = None) -> agreement.Simulation:
        """Play the game by its rules, and compare with the results."""
        if self._simulator is None:
            raise InputError("this derivation has no game to play")
        return self._simulator(*agreement.settings(trials, seed))

    def _chart(self, kind: str | None) -> Chart:
        if not self._charts:
            raise InputError("this derivation has no plots")
        if kind is not None and kind not in self._charts:
            raise InputError(f"there is no plot '{kind}': choose from {', '.join(self._charts)}")
        return self._charts[kind or next(iter(self._charts))]()

    def plot(self, kind: str | None = None) -> Any:
        """A matplotlib Figure."""
        return self._chart(kind).figure()

    def include_plot(self, kind: str | None = None) -> Self:
        """Add a plot to the end of the document."""
        return self._add(self._chart(kind))

    # Output

    def _with_decimal(self, name: Expr, shown: Expr, value: Expr) -> Rel:
        if not _has_decimal(value) or isinstance(
            shown.arg if isinstance(shown, tree.Neg) else shown, tree.Num
        ):
            return tree.relation(name, "=", shown)
        number = digits.significant(value, self._digits) if self._digits else digits.fixed(value)
        exact = rational(value)
        if (
            exact is not None
            and not self._digits
            and isinstance(number, tree.Num)
            and number.value == exact
        ):
            text = number.text.rstrip("0").rstrip(".")
            return tree.relation(name, "=", shown, "=", reader.read(text))
        return tree.relation(name, "=", shown, "~=", number)

    def _rounded(self, block: m.Block) -> m.Block:
        """A boxed number that is not a plain one is followed by its decimal."""
        if not isinstance(block, m.Result) or block.meaning is None:
            return block
        pairs = (formula.children for formula in block.formulas)
        return m.Result(tuple(self._with_decimal(a, b, block.meaning(b)) for a, b in pairs))

    def _preface(self) -> list[m.Block]:
        relations = [s._relation.sides[s.status == MODEL :] for s in self.steps]  # not the labels
        sides = [e for each in relations for e in each if not e.find(tree.Head)]
        abbreviations = set(self._context.definitions) - self._context.assumed.names
        shown = tree.substitute(tree.Add(tuple(sides)), dict.fromkeys(abbreviations, tree.ONE))
        where = setting(shown, self._context.assumed)
        if not self._states_domain or not where.domain.names:
            return []
        return [m.Paragraph(prose("Here {}.", wording.domain_words(where)))]

    def _document(self) -> m.Document:
        blocks = list(map(self._rounded, self._blocks))
        at = int(any(isinstance(b, m.Paragraph) and b.lead == "Problem" for b in blocks[:1]))
        return m.Document(self.title, (*blocks[:at], *self._preface(), *blocks[at:]))

    def _json(self) -> dict[str, object]:
        results = {
            name: {
                "exact": str(e),
                "latex": latex(e),
                "decimal": digits.decimal(e, self._digits or 20) if _has_decimal(e) else None,
            }
            for name, e in self._results.items()
        }
        steps = [{"latex": s.latex, "reason": s.reason, "status": s.status} for s in self.steps]
        return {"results": results, "steps": steps}

    def __repr__(self) -> str:
        return f"<Derivation {self.title!r}: {len(self.steps)} steps, results {self._results}>"


def _has_decimal(e: Expr) -> bool:
    try:
        return not e.free and bool(digits.fixed(e))
    except (Unsure, Undefined, Rejected):
        return False
