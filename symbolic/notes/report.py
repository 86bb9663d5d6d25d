"""`check`: every relation of a document, with its place and its verdict."""

import bisect
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from pathlib import Path

from symbolic.derivation.context import check_timeout
from symbolic.expr import tree
from symbolic.expr.errors import InputError, Undefined, Unsure
from symbolic.expr.tree import Expr
from symbolic.kernel import PROVED, REFUTED, UNDECIDED
from symbolic.notation.reading.assumptions import assumptions
from symbolic.notation.reading.reader import parse
from symbolic.notation.reading.scope import Scope
from symbolic.notes import context, lexer, source
from symbolic.notes.chains import RELATIONS, Chain, Side, chains
from symbolic.notes.formulas import Formula, Scanner
from symbolic.notes.judge import SKIPPED, Finding, Question, judge
from symbolic.notes.letters import Equation
from symbolic.notes.macros import Expander, spelled
from symbolic.numeric.progress import progress
from symbolic.workers import pool

NEARBY = 6  # equations in the same letter that a failing one is tried against, on each side
_HEAD = re.compile(r"(?:^|[^A-Za-z])(Pr?|E|Var|Cov|SD)[}\s]*(?:\\left|\\big+l?)?\s*(?:[(\[]|\\\{)")


@dataclass(frozen=True)
class Relation:
    file: str
    line: int
    latex: str
    reason: str
    status: str  # proved, refuted, undecided or skipped

    def __getitem__(self, name: str) -> object:
        return asdict(self)[name]


@dataclass(frozen=True)
class Report:
    relations: list[Relation]
    warnings: list[str]

    @property
    def mistakes(self) -> list[Relation]:
        return [each for each in self.relations if each.status == REFUTED]

    def data(self) -> dict[str, object]:
        return {"relations": [asdict(each) for each in self.relations], "warnings": self.warnings}

    def text(self, everything: bool = False) -> str:
        lines = [
            f"{each.file}:{each.line}: {each.status}: {each.latex}\n    {each.reason}"
            for each in self.relations
            if everything or each.status in (REFUTED, UNDECIDED)
        ]
        counts, total = Counter(each.status for each in self.relations), len(self.relations)
        summary = ", ".join(f"{counts[s]} {s}" for s in (PROVED, REFUTED, UNDECIDED, SKIPPED))
        share = f" ({(counts[PROVED] + counts[REFUTED]) / total:.0%} settled)" if total else ""
        text = "\n".join([*lines, f"{total} relation{'s' * (total != 1)}: {summary}{share}"])
        return re.sub(r"[\x00-\x09\x0b-\x1f\x7f]", " ", text)

    def __str__(self) -> str:
        return self.text()


@dataclass
class _Link:
    sign: lexer.Token
    latex: str
    chain: int
    question: Question | None = None
    finding: Finding | None = None


def _scanned(path: Path, warnings: list[str]) -> Scanner:
    suffix = path.suffix.lower()
    text = source.read_text(path)
    if suffix == ".ipynb":
        tokens = [
            t
            for cell in source.markdown_cells(path, text)
            for t in lexer.markdown_tokens(str(path), cell)
        ]
    elif suffix in (".md", ".markdown", ".rmd", ".qmd"):
        tokens = lexer.markdown_tokens(str(path), source.numbered(text))
    elif suffix in (".tex", ".ltx", ".latex"):
        tokens = lexer.latex_tokens(str(path), source.numbered(text))
    else:
        raise InputError(f"cannot check '{path}': the file must end in .tex, .md or .ipynb")
    scanner = Scanner(warnings)
    scanner.scan(Expander(path, warnings).expanded(tokens))
    return scanner


@lru_cache(maxsize=4096)
def _read(text: str, names: frozenset[str]) -> Expr | str:
    """The side, or why it cannot be read."""
    text = re.sub(r"(\.\d+)\s*(\\[lc]?dots|\.\.\.|…)$", r"\1", text).replace("\\$", "")
    text = (
        re.sub(
            r"(?<![\d.,])[1-9]\d{0,2}(,\d{3})+(?![\d,])", lambda m: m[0].replace(",", "{,}"), text
        )
        if "(" not in text
        else text
    )
    if not text:
        return "a side is missing"
    try:
        e = parse(text, "latex", Scope(dict.fromkeys(names, False))).expr
    except InputError as error:
        if head := _HEAD.search(text):
            return f"{head[1]}(...) takes its value from the model, not from algebra"
        return str(getattr(error, "cause", error))
    return "a side holds a relation" if e.find(tree.Rel) else e


def _question(
    formula: Formula, chain: Chain, at: int, conventions: context.Conventions
) -> Question | str:
    sides: list[Side] = chain.sides[at : at + 2]
    op = RELATIONS[chain.signs[at].text]
    if op == "other":
        return "this kind of relation is not checked"
    try:
        assumed = assumptions(formula.assume)
    except InputError as error:
        sign = chain.signs[at]
        raise InputError(f"{sign.file}:{sign.line}: in the directive above, {error}") from None
    left, right = (_read(side.text(), assumed.names) for side in sides)
    if isinstance(left, str) or isinstance(right, str):
        return left if isinstance(left, str) else str(right)
    text = "=".join(side.text() for side in sides)
    doubt = (
        sides[0].doubt
        or sides[1].doubt
        or conventions.doubt(formula, chain, text, bool(left.free | right.free))
    )
    return Question(
        left,
        op,
        right,
        assumed,
        doubt,
        context.hypothesis(formula, chain),
        context.is_scaled(formula),
    )


def _links(scanner: Scanner) -> Iterator[_Link]:
    formulas = scanner.formulas
    conventions = context.Conventions((each, spelled(each.tokens)) for each in formulas)
    count = 0
    for formula, following in zip(formulas, [*formulas[1:], None], strict=False):
        found = list(chains(formula.tokens))
        start = (
            spelled(following.tokens[:8]).lstrip(" &") if following and following.display else ""
        )
        if (
            found
            and start.startswith(("+", "-", "\\times", "\\cdot"))
            and not formula.after.strip()
        ):
            found[-1].sides[-1].doubt = "the side seems to go on in the next display"
        for chain in found:
            count += 1
            for at, sign in enumerate(chain.signs):
                link = _Link(
                    sign,
                    f"{chain.sides[at].text()} {sign.text} {chain.sides[at + 1].text()}".strip(),
                    count,
                )
                silent = formula.silent or (sign.file, sign.line) in scanner.silenced
                asked = (
                    "silenced by a directive"
                    if silent
                    else _question(formula, chain, at, conventions)
                )
                if isinstance(asked, str):
                    link.finding = Finding(SKIPPED, asked)
                else:
                    link.question = asked
                yield link


class _Checker:
    def __init__(self, links: list[_Link], seconds: float) -> None:
        self.links, self.seconds = links, seconds
        self.known: dict[Question, Finding] = {}
        self.stated: dict[str, list[int]] = defaultdict(list)  # letter -> unproved equations in it
        self.calculations: set[int] = set()

    def ask(self, question: Question) -> Finding:
        if question not in self.known:
            try:
                self.known[question] = pool.bounded(self.seconds, judge, question, self.seconds)
            except (Unsure, Undefined, InputError) as error:
                self.known[question] = Finding(UNDECIDED, str(error))
        return self.known[question]

    def elsewhere(self, at: int, question: Question) -> tuple[Equation, ...]:
        near: set[int] = set()
        for name in question.left.free | question.right.free:
            middle = bisect.bisect_left(self.stated[name], at)
            near.update(self.stated[name][max(middle - NEARBY, 0) : middle + NEARBY + 1])
        found = []
        for i in sorted(near, key=lambda i: abs(i - at)):
            q = self.links[i].question
            assert q is not None
            sides = (q.right, q.left) if isinstance(q.right, tree.Sym) else (q.left, q.right)
            supposed = isinstance(sides[0], tree.Sym) or q.hypothesis or q.left.free != q.right.free
            finding = self.links[i].finding
            supposed = supposed or (finding is not None and "to solve" in finding.reason)
            if supposed and self.links[i].chain != self.links[at].chain:
                found.append(sides)
        return tuple(dict.fromkeys(found))

    def run(self) -> None:
        """First every link on its own; then those in letters that failed, in the light of the rest."""
        again = []
        with progress("Checking", len(self.links)) as update:
            for at, link in enumerate(self.links):
                update(at)
                if (q := link.question) is None:
                    continue
                link.finding = self.ask(q)
                if link.finding.status == PROVED:
                    self.calculations.add(link.chain)
                elif q.op == "=":
                    for name in q.left.free | q.right.free:
                        self.stated[name].append(at)
                    if q.left.free and (
                        link.finding.status == REFUTED or "to solve" in link.finding.reason
                    ):
                        again.append((at, q))
        for at, q in again:
            link = self.links[at]
            link.finding = self.ask(
                replace(
                    q,
                    in_calculation=link.chain in self.calculations,
                    elsewhere=self.elsewhere(at, q),
                )
            )


def check(*files: str | os.PathLike[str], timeout: float = 3) -> Report:
    """Check each relation in LaTeX, Markdown or notebook files. `timeout` is for one relation."""
    seconds, report = check_timeout(timeout), Report([], [])
    if not files or not all(isinstance(each, str | os.PathLike) for each in files):
        raise InputError("check needs the names of one or more files")
    for scanner in [_scanned(Path(each), report.warnings) for each in files]:
        links = list(_links(scanner))
        _Checker(links, seconds).run()
        for link in links:
            assert link.finding is not None
            status, reason = link.finding
            report.relations.append(
                Relation(link.sign.file, link.sign.line, link.latex, reason, status)
            )
    return report
