"""The answer key as it is stored: JSON, with a version."""

import json
import math
from typing import Any, NamedTuple

from symbolic.expr.errors import InputError
from symbolic.grading import precision
from symbolic.grading.precision import Precision

VERSION = 1


class Part(NamedTuple):
    answer: str | None  # None is for the teacher to mark
    marks: float
    assume: tuple[str, ...] = ()
    question: str | None = None
    precision: Precision | None = None
    results: tuple[tuple[str, str], ...] = ()  # several named values, in place of one answer
    rounding: Precision | None = None  # that the words name, where there is no precision
    mentioned: tuple[Precision, ...] = ()  # roundings in the words that may not be meant for it

    @property
    def is_marked(self) -> bool:
        return self.answer is not None or bool(self.results)

    def data(self) -> dict[str, object]:
        data: dict[str, object] = {"answer": self.answer, "marks": self.marks}
        data |= {"assume": list(self.assume), "question": self.question}
        if self.precision:
            data["precision"] = str(self.precision)
        if self.rounding:
            data["rounding"] = str(self.rounding)
        if self.mentioned:
            data["mentioned"] = list(map(str, self.mentioned))
        if self.results:
            data["results"] = dict(self.results)
        return data


Papers = dict[int, dict[str, Part]]


def stored(papers: list[tuple[dict[str, str], dict[str, Part]]], seed: int) -> dict[str, object]:
    """Each paper is given as its values and its parts."""
    listed = []
    for i, (values, parts) in enumerate(papers, 1):
        plain = {name: p.data() for name, p in parts.items()}
        listed.append({"paper": i, "values": values, "parts": plain})
    return {"version": VERSION, "seed": seed, "papers": listed}


def _part(data: Any) -> Part:
    if not isinstance(data, dict) or "answer" not in data:
        raise ValueError('it needs an "answer", which may be null')
    answer, marks, assume = data["answer"], data.get("marks", 1), data.get("assume") or []
    if type(marks) not in (int, float) or not 0 <= marks < math.inf:
        raise ValueError('"marks" must be a number, 0 or more')
    if not isinstance(assume, list) or not all(isinstance(each, str) for each in assume):
        raise ValueError('"assume" must be a list of texts')
    if not isinstance(answer, str | int | float | None):
        raise ValueError('"answer" must be text or null')
    question, results = data.get("question"), data.get("results") or {}
    if not isinstance(results, dict) or not all(isinstance(x, str) for x in results.values()):
        raise ValueError('"results" must give a text for each name')
    if not isinstance(mentioned := data.get("mentioned", []), list):
        raise ValueError('"mentioned" must be a list of roundings')
    return Part(
        None if answer is None else str(answer),
        marks,
        tuple(assume),
        question if isinstance(question, str) else None,
        precision.read(data["precision"]) if data.get("precision") else None,
        tuple(results.items()) if answer is None else (),
        precision.read(data["rounding"]) if data.get("rounding") else None,
        tuple(map(precision.read, mentioned)),
    )


def papers_in(text: str, name: object) -> Papers:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not a JSON key, as worksheet --key writes: {error}") from None
    version = data.get("version") if isinstance(data, dict) else None
    if isinstance(version, int) and version > VERSION:
        raise InputError(f"{name} has version {version}, which needs a later release of symbolic")
    if version != VERSION or not isinstance(data.get("papers"), list) or not data["papers"]:
        raise InputError(f'{name} is not a key: it needs "version": 1 and a list of "papers"')
    papers: Papers = {}
    for at, paper in enumerate(data["papers"], 1):
        number, parts = (
            paper.get(field) if isinstance(paper, dict) else None for field in ("paper", "parts")
        )
        if (
            not isinstance(number, int)
            or number in papers
            or not isinstance(parts, dict)
            or not parts
        ):
            raise InputError(f'{name}: entry {at} needs its own "paper" number, and "parts"')
        papers[number] = {}
        for label, part in parts.items():
            try:
                papers[number][label] = _part(part)
            except (ValueError, InputError) as error:
                raise InputError(f"{name}: paper {number}, part {label}: {error}") from None
    return papers
