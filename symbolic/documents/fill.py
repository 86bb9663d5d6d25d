"""`fill`: write the blocks that a document asks for, and change nothing else."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from symbolic.documents import packages
from symbolic.documents.blocks import Block
from symbolic.documents.reading import INCLUDED_AGAIN, Reading
from symbolic.documents.source import Edit
from symbolic.expr.errors import InputError
from symbolic.notation.reading.files import read_bytes
from symbolic.puzzles.catalogue import script_in

WRITTEN, CURRENT, EDITED, FAILED = "written", "current", "edited", "failed"
MISSING, OUTDATED = "missing", "outdated"
_KEPT = "the block was edited by hand, and is kept"
_AFRESH = "empty it to have it written again"


class Outcome(NamedTuple):
    file: str
    line: int
    status: str
    message: str = ""


@dataclass(frozen=True)
class Filled:
    """What became of each block."""

    blocks: list[Outcome] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        """No block is missing, out of date or failed."""
        return all(each.status in (WRITTEN, CURRENT, EDITED) for each in self.blocks)

    def data(self) -> dict[str, object]:
        return {"blocks": [each._asdict() for each in self.blocks], "warnings": self.warnings}

    def summary(self) -> str:
        counts = Counter(each.status for each in self.blocks)
        said = ", ".join(f"{count} {status}" for status, count in counts.items())
        noun = "block" if len(self.blocks) == 1 else "blocks"
        return f"{len(self.blocks)} {noun}: {said}" if said else "There is no block to fill."

    def __repr__(self) -> str:
        lines = [f"{x.file}:{x.line}: {x.message}" for x in self.blocks if x.message]
        return "\n".join([*self.warnings, *lines, self.summary()])


def _state(block: Block) -> tuple[str, str]:
    if block.fault:
        return FAILED, block.fault
    if block.is_empty:
        return MISSING, "the block is missing"
    if block.is_edited and block.is_current:
        return EDITED, f"{_KEPT}: {_AFRESH}"
    if block.is_edited:
        return OUTDATED, f"{_KEPT}, but it is out of date: {_AFRESH}"
    if not block.is_current:
        return OUTDATED, "the block is out of date"
    if lost := [each for each in block.plots() if not each.exists()]:
        return OUTDATED, f"the block has lost its plot '{lost[0]}'"
    return CURRENT, ""


class _Filling:
    def __init__(self, reading: Reading, report: Filled, run_python: bool) -> None:
        self.reading, self.report, self.run_python = reading, report, run_python
        self.edits: dict[Path, list[Edit]] = defaultdict(list)
        self.plots: dict[Path, bytes] = {}
        self.old_plots: set[Path] = set()
        self.advised: set[str] = set()

    def derive(self, block: Block, seconds: float) -> str:
        from symbolic.documents.writing import written  # slow to load, and seldom needed

        assert block.request is not None
        script = script_in(block.request.text) if block.request.kind == "derive" else ""
        if script and not self.run_python:
            raise InputError(
                f"this would run '{script}' as Python: if you trust that file, "
                "give --run-python (run_python=True in Python)"
            )
        text, plots, warning = written(block, block.request, seconds)
        self.edits[block.source.path.resolve()].append(block.replaced(text))
        self.plots |= plots
        own = f"{block.stem}-plot-"  # a copy of a document still names the plots of the original
        self.old_plots.update(each for each in block.plots() if each.name.startswith(own))
        if warning:
            self.report.warnings.append(f"{block.source.path}:{block.line}: {warning}")
        return text

    def advise(self, block: Block, text: str) -> None:
        known = self.reading.expander
        if not known.document_class or block.request is None:
            return
        commands = [*packages.undefined(text, block.request.style, known.macros)]
        lines = [*packages.lacking("\n".join([text, *commands]), known.packages), *commands]
        for line in (each for each in lines if each not in self.advised):
            self.advised.add(line)
            self.report.warnings.append(
                f"{block.source.path}:{block.line}: this block needs a line in the preamble: {line}"
            )

    def run(self, blocks: list[Block], seconds: float, check: bool) -> None:
        for block in blocks:
            (status, message), text = _state(block), block.body
            if status in (MISSING, OUTDATED) and not block.is_edited and not check:
                try:
                    status, message, text = WRITTEN, "", self.derive(block, seconds)
                except (InputError, ArithmeticError) as error:
                    status, message = FAILED, str(error)
            self.advise(block, text)
            self.report.blocks.append(Outcome(str(block.source.path), block.line, status, message))
        if self.edits:
            self.save()

    def save(self) -> None:
        """The plots come first, so that the text never names one that is not there."""
        from symbolic.pages.files import write

        sources, contents = self.reading.sources, {}
        for key, edits in self.edits.items():
            path = sources[key].path
            if read_bytes(path) != sources[key].data:
                raise InputError(f"'{path}' changed while it was being filled: run fill again")
            if not os.access(path, os.W_OK) or not path.stat().st_mode & 0o222:
                raise InputError(f"cannot write '{path}': it is read-only")
            contents[key] = sources[key].edited(edits)
        for link in (each for each in self.plots if each.is_symlink()):
            raise InputError(f"cannot write the plot '{link}': it is a link to another file")
        write(self.plots | {key: x for key, x in contents.items() if x != sources[key].data})
        texts = [contents.get(key, x.data).decode(x.encoding) for key, x in sources.items()]
        for plot in self.old_plots:
            if not any(plot.name in text for text in texts):
                with suppress(OSError):
                    plot.unlink()


def _compare(blocks: list[Block], first: dict[tuple[Path, int], object]) -> Iterator[str]:
    """Two documents that include one file share its blocks, which can suit only one of them."""
    places = Counter[Path]()
    for block in blocks:
        places[path := block.source.path.resolve()] += 1
        meaning = block.request and (block.request.text, block.request.assume)
        if first.setdefault((path, places[path]), meaning) != meaning:
            yield f"{block.source.path}:{block.line}: {INCLUDED_AGAIN}"


def fill(
    *files: str | os.PathLike[str],
    check: bool = False,
    timeout: float = 10,
    run_python: bool = False,
) -> Filled:
    """Write the working under each directive of LaTeX, Markdown or Quarto files.

    With `check`, nothing is written. `timeout` is for one `steps` or `answer`.
    Only with `run_python` may `derive mine.py` run that file.
    """
    if not files or not all(isinstance(each, str | os.PathLike) for each in files):
        raise InputError("fill needs the names of one or more files")
    if isinstance(timeout, bool) or not isinstance(timeout, int | float) or not timeout > 0:
        raise InputError(f"timeout must be a positive number of seconds, not {timeout!r}")
    report, done = Filled(), set[Path]()
    first: dict[tuple[Path, int], object] = {}
    for path in map(Path, files):
        if path.resolve() not in done:
            reading = Reading(path)
            blocks = [x for x in reading.blocks if x.source.path.resolve() not in done]
            done.update(x.source.path.resolve() for x in blocks)
            report.warnings.extend([*reading.warnings, *_compare(reading.blocks, first)])
            _Filling(reading, report, run_python).run(blocks, timeout, check)
    report.warnings[:] = dict.fromkeys(report.warnings)
    return report
