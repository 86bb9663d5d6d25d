"""`check`: every relation of some notes, with its place and its verdict."""

import bisect
import glob
import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from symbolic.derivation.context import check_timeout
from symbolic.expr import tree
from symbolic.expr.errors import InputError, Undefined, Unsure
from symbolic.kernel import PROVED, REFUTED, UNDECIDED
from symbolic.notation.reading.files import as_text, read_bytes, read_text
from symbolic.notes import includes, lexer, premises, source
from symbolic.notes.formulas import Scanner
from symbolic.notes.letters import Equation
from symbolic.notes.links import Link, Reader
from symbolic.notes.macros import Expander
from symbolic.notes.question import Cause, Finding, Question
from symbolic.notes.relying import in_context, readable
from symbolic.notes.report import Relation, Report
from symbolic.notes.sides import as_written
from symbolic.numeric.progress import progress
from symbolic.workers import pool

NEARBY = 6  # equations in the same letter that a failing one is tried against, on each side


def _tokens(path: Path, text: str, expander: Expander) -> list[lexer.Token]:
    kind = includes.SUFFIXES.get(path.suffix.lower())
    if kind == "notebook":
        return [
            t
            for cell in source.markdown_cells(path, text)
            for t in lexer.markdown_tokens(str(path), cell)
        ]
    if kind == "markdown":
        return lexer.markdown_tokens(str(path), source.numbered(text))
    if kind is None:
        raise InputError(f"cannot check '{path}': the file must end in .tex, .md or .ipynb")
    if expander.reads_files and (main := includes.main_file(path, text)):
        expander.learn_from(main, read_text(main).partition("\\begin{document}")[0])
    return lexer.latex_tokens(str(path), source.numbered(text))


class _Checker:
    def __init__(self, links: list[Link], seconds: float) -> None:
        self.links, self.seconds = links, seconds
        self.known: dict[object, Finding] = {}
        self.stated: dict[str, list[int]] = defaultdict(list)  # letter -> unproved equations in it

    def ask(self, link: Link) -> Finding:
        key = (link.question, link.readings, link.given)
        if key not in self.known:
            try:
                self.known[key] = pool.bounded(2 * self.seconds, in_context, *key, self.seconds)
            except (Unsure, Undefined, InputError) as error:
                self.known[key] = Finding(UNDECIDED, str(error))
        return self.known[key]

    def ask_all(self, links: list[Link]) -> None:
        with progress("Checking", len(links)) as update:
            for done, (link, finding) in enumerate(
                zip(links, pool.each(self.ask, links), strict=True)
            ):
                link.finding = finding
                update(done)

    def elsewhere(self, at: int, question: Question) -> tuple[Equation, ...]:
        near: set[int] = set()
        for name in question.left.free | question.right.free:
            middle = bisect.bisect_left(self.stated[name], at)
            near.update(self.stated[name][max(middle - NEARBY, 0) : middle + NEARBY + 1])
        found = []
        for other in (self.links[i] for i in sorted(near, key=lambda i: abs(i - at))):
            q = other.question
            assert q is not None and other.finding is not None
            sides = (q.right, q.left) if isinstance(q.right, tree.Sym) else (q.left, q.right)
            supposed = isinstance(sides[0], tree.Sym) or q.hypothesis or q.left.free != q.right.free
            if (
                supposed or other.finding.is_step or other.finding.cause is Cause.TO_SOLVE
            ) and other.chain != self.links[at].chain:
                found.append(sides)
        return tuple(dict.fromkeys(found))

    def run(self) -> None:
        """First every link; then those in letters that failed, in the light of the equations around them."""
        self.ask_all([link for link in self.links if link.question])
        calculations, again = set(), []
        for at, link in enumerate(self.links):
            q, finding = link.question, link.finding
            if q is None or finding is None:
                continue
            if finding.status == PROVED and not finding.is_step:
                calculations.add(link.chain)
            elif q.op == "=" and not (q.left + q.right).has(tree.Head, tree.Words):
                for name in q.left.free | q.right.free:
                    self.stated[name].append(at)
                if q.left.free and (finding.status == REFUTED or finding.cause is Cause.TO_SOLVE):
                    again.append((at, link, q))
        for at, link, q in again:
            link.question = replace(
                q,
                in_calculation=q.in_calculation or link.chain in calculations,
                elsewhere=self.elsewhere(at, q),
            )
        self.ask_all([link for _, link, _ in again])


def _relation(link: Link) -> Relation:
    assert link.finding is not None
    status, reason, correct, taken = link.finding[:4]
    taken = taken | link.defined if status in (PROVED, REFUTED) else frozenset()
    reason, lines = readable(reason + premises.stated(taken)), premises.lines(taken)
    formula = (
        as_written(link.finding.statement or link.question.statement) if link.question else None
    )
    return Relation(
        link.sign.file,
        link.sign.line,
        link.latex,
        reason,
        status,
        lines,
        readable(correct),
        formula,
    )


def _paths(files: tuple[str | os.PathLike[str], ...]) -> Iterator[tuple[Path, bool]]:
    """Each file, and whether it came from a folder. Windows leaves a pattern such as *.tex to us."""
    for name in (os.fspath(file) for file in files):
        for each in map(
            Path, [name] if os.path.exists(name) else sorted(glob.glob(name)) or [name]
        ):
            yield from (
                ((path, True) for path in includes.notes_in(each))
                if os.path.isdir(each)
                else [(each, False)]
            )


def check(
    *files: str | os.PathLike[str], timeout: float = 3, text: str | bytes | None = None
) -> Report:
    """Check each relation in LaTeX, Markdown or notebook files, or in a folder. `timeout` is for one relation.

    With `text`, that is checked under the one name given, and nothing is read from the disk.
    """
    seconds, report, seen = check_timeout(timeout), Report([], []), set[Path]()
    if (
        not files
        or not all(isinstance(each, str | os.PathLike) for each in files)
        or (text is not None and files[1:])
    ):
        raise InputError("check needs the names of one or more files")
    scanners = []
    for path, in_folder in _paths(files) if text is None else [(Path(files[0]), False)]:
        if in_folder and path.resolve() in seen:
            continue
        try:
            content = as_text(read_bytes(path) if text is None else text, path)
            expander, scanner = (
                Expander(path, report.warnings, reads_files=text is None),
                Scanner(report.warnings),
            )
            scanner.scan(expander.expanded(_tokens(path, content, expander)))
        except InputError as error:
            if not in_folder:
                raise
            report.warnings.append(str(error))
            continue
        scanners.append(scanner)
        report.sources[str(path)] = content
        seen |= expander.included
    for scanner in scanners:
        links = list(Reader(scanner).links())
        _Checker(links, seconds).run()
        report.relations.extend(map(_relation, links))
    return report
