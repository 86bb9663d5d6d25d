"""What the page asks for. Each job takes the fields of a request, and calls the package."""

import base64
import io
import logging
import re
import threading
import unicodedata
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from ftfy import guess_bytes

import symbolic
from symbolic import InputError

Fields = dict[str, Any]
PUZZLES = {
    "escape": ("prisoners", "heads"),
    "bridge": ("players", "steps", "fall"),
    "monty_hall": ("doors", "cars", "opened", "host", "bias"),
}
MAX_TRIALS, REMEMBERED = 10**6, 16
_recent: OrderedDict[object, Any] = OrderedDict()
_remembering, _drawing = threading.Lock(), threading.Lock()
_heard: ContextVar[list[str]] = ContextVar("heard")
_PERCENTAGE = re.compile(r"(?:[^%\\]|\\.)*\d ?%.*(?:\$|\\[(\[])")  # with mathematics after it


def _hear(record: logging.LogRecord) -> bool:
    if record.levelno >= logging.WARNING:
        _heard.get([]).append(record.getMessage())
    return True


# A filter, since a handler would keep the server's own errors from the terminal.
logging.getLogger("symbolic").addFilter(_hear)


@contextmanager
def _warnings() -> Iterator[list[str]]:
    """What the package warns of in this block, and not in another job that runs meanwhile."""
    token = _heard.set([])
    try:
        yield _heard.get()
    finally:
        _heard.reset(token)


def _text(fields: Fields, name: str) -> str:
    value = fields.get(name, "")
    if not isinstance(value, str):
        raise InputError(f"{name} must be text")
    return value


def _whole(fields: Fields, name: str, default: int) -> int:
    text = str(fields.get(name, default)).strip()
    if not text:  # which is also what a browser sends for a mistyped number
        raise InputError(f"{name} must be a whole number")
    if not re.fullmatch(r"[0-9]{1,12}", text):
        raise InputError(f"{name} must be a whole number, not '{text[:20]}'")
    return int(text)


def _file(fields: Fields, name: str) -> tuple[str, bytes]:
    """An upload is a name and its contents. The name is never opened."""
    upload = fields.get(name)
    if not isinstance(upload, dict):
        raise InputError(f"{name} must be a file")
    try:
        return Path(_text(upload, "name")).name, base64.b64decode(_text(upload, "data"))
    except ValueError:
        raise InputError(f"{name} did not arrive whole") from None


def _remembered(key: object, make: Callable[[], Any], afresh: bool = False) -> Any:
    """A result is kept for the plots, downloads and simulations that follow it."""
    with _remembering:
        found = None if afresh else _recent.get(key)
    found = make() if found is None else found
    with _remembering:
        _recent[key] = found
        _recent.move_to_end(key)
        if len(_recent) > REMEMBERED:
            _recent.popitem(last=False)
    return found


def _stands_alone(text: str, assume: tuple[str, ...]) -> bool:
    with suppress(InputError):
        symbolic.read(text, assume=assume)
        return not text.lstrip().startswith("+")  # the rest of a long sum
    return False


def _problem(fields: Fields) -> tuple[str, tuple[str, ...]]:
    """To the reader a line break is a space, so "x = 2" above "y = 3" would say x = 2y = 3."""
    text, lines = _text(fields, "problem"), _text(fields, "assume").splitlines()
    assume = tuple(line for line in lines if line.strip())
    for gap in re.finditer(r"\n\s*", text):
        if all(_stands_alone(side, assume) for side in (text[: gap.start()], text[gap.end() :])):
            raise InputError(
                "these lines may be separate problems: put one problem on one line."
                " What is given goes under Assuming, and steps to be marked go in Working"
            )
    return text, assume


def _solution(text: str, assume: tuple[str, ...]) -> Any:
    """A single claim gets a verdict, with its proof or its counterexample."""
    signs = getattr(symbolic.read(text, assume=assume), "ops", ())
    if len(signs) == 1 or {"and", "or"} & set(signs):
        try:
            return symbolic.verify(text, assume)
        except InputError as error:
            if not hasattr(error, "is_problem"):
                raise
    with _warnings() as doubts:
        solution = symbolic.steps(text, assume)
    if doubts:  # here a person is typing, who can say what was meant
        raise InputError(doubts[0].removeprefix("warning: "))
    return solution


def _result(fields: Fields, afresh: bool = False) -> Any:
    """The solution, puzzle or problem set that the fields describe."""
    if "puzzle" in fields:
        name = _text(fields, "puzzle")
        if name not in PUZZLES:
            raise InputError(f"there is no puzzle '{name[:30]}'")
        given = {p: _text(fields, p) for p in PUZZLES[name] if p in fields}
        for parameter, value in given.items():
            if not value.strip():
                raise InputError(f"{parameter} needs a value")
        return _remembered((name, *given.items()), lambda: getattr(symbolic, name)(**given))
    if "set" in fields:
        text, papers, seed = (
            _text(fields, "set"),
            _whole(fields, "papers", 1),
            _whole(fields, "seed", 0),
        )
        return _remembered(
            (text, papers, seed), lambda: symbolic.worksheet(text=text, papers=papers, seed=seed)
        )
    problem = _problem(fields)
    return _remembered(problem, lambda: _solution(*problem), afresh)


def read(fields: Fields) -> Fields:
    text, assume = _problem(fields)
    try:
        symbolic.read("0", assume=assume)
    except InputError as error:
        return {"error": str(error), "field": "assume"}
    try:
        return {"html": symbolic.read(text, assume=assume)._repr_html_()}  # type: ignore[attr-defined]
    except InputError as error:
        place = {"text": text, "position": error.position} if hasattr(error, "position") else {}
        return {"error": getattr(error, "cause", str(error)), "field": "problem", **place}


def derive(fields: Fields) -> Fields:
    result = _result(fields, afresh=True)  # what ran out of time may succeed at a second try
    return {"html": result.html(whole=False), "plots": getattr(result, "plots", [])}


def latex(fields: Fields) -> Fields:
    return {"latex": _result(fields).latex()}


def plot(fields: Fields) -> Fields:
    result, image = _result(fields), io.BytesIO()
    if not hasattr(result, "plot"):
        raise InputError("this has no plots")
    figure = result.plot(_text(fields, "kind"))
    with _drawing:  # matplotlib's fonts are shared
        figure.savefig(image, format="svg")
    return {"data": base64.b64encode(image.getvalue()).decode(), "alt": figure.get_label()}


def simulate(fields: Fields) -> Fields:
    trials = min(_whole(fields, "trials", 1000), MAX_TRIALS)
    if "puzzle" not in fields:
        raise InputError("only a puzzle can be played")
    run = _result(fields).simulate(trials, _whole(fields, "seed", 0))
    return {
        "trials": run.trials,
        "results": {name: vars(each) for name, each in run.results.items()},
    }


def _download(pages: Any, name: str) -> Fields:
    """One file, so LaTeX and Markdown go without the plots that would lie beside them."""
    single = pages.without_plots() if name.endswith((".tex", ".md")) else pages
    with _warnings() as warnings:
        data = single.contents(name)[Path(name)]
    return {"name": name, "data": base64.b64encode(data).decode(), "warnings": warnings}


def download(fields: Fields) -> Fields:
    name = _text(fields, "name")
    letters = "".join(c for c in name if unicodedata.category(c)[0] != "M")  # \w has no vowel signs
    if not re.fullmatch(r"[\w-]{1,80}\.\w{1,5}", letters):
        raise InputError("a download needs a plain name, such as solution.pdf")
    result = _result(fields)
    if "set" in fields:
        return _download(result.key if fields.get("key") else result.sheet, name)
    with _drawing:
        return _download(result, name)


def decode(fields: Fields) -> Fields:
    """The text of a file, for a box on the page."""
    name, data = _file(fields, "file")
    with suppress(UnicodeDecodeError):
        text = guess_bytes(data)[0]
        if "\0" not in text:
            return {"text": re.sub(r"\r*\n|\r", "\n", text).lstrip("\ufeff").rstrip("\x1a")}
    raise InputError(f"cannot read '{name}': it is not a text file, or must be saved as UTF-8")


def _percentages(name: str, text: str) -> list[str]:
    """Pasted prose is read as LaTeX unless the form says otherwise, and "50%" then hides a line."""
    return [
        f"{name}:{number}: % starts a comment in LaTeX, so the rest of this line was not checked."
        " For a percentage, write \\% or choose Markdown."
        for number, line in enumerate(text.split("\n"), 1)
        if name.endswith(".tex") and _PERCENTAGE.match(line)
    ]


def check(fields: Fields) -> Fields:
    name, data = _file(fields, "notes")
    report = symbolic.check(name, text=data)
    relations = [
        each.data() | {"advice": each.advice, "html": each.formula and each.formula._repr_html_()}  # type: ignore[attr-defined]
        for each in report.relations
    ]
    (text,) = report.sources.values()
    return {
        "summary": report.summary,
        "warnings": [*report.warnings, *_percentages(name, text)],
        "relations": relations,
        "text": text,
    }


def preview(fields: Fields) -> Fields:
    try:
        made = _result(fields | {"set": _text(fields, "set"), "papers": 1})
    except InputError as error:
        return {"error": str(error), "line": getattr(error, "line", None)}
    return {"paper": made.sheet.html(whole=False), "key": made.key.html(whole=False)}


def mark(fields: Fields) -> Fields:
    answers = _file(fields, "answers")
    if fields.get("stored"):
        key = _file(fields, "stored")
    else:
        key = (
            "the key",
            _result(fields | {"set": _text(fields, "set")}).key.printed("json").encode(),
        )
    marks = symbolic.mark_class(
        answers, key, _whole(fields, "rounded", 100) / 100, _whole(fields, "method", 0) / 100
    )
    files = [_download(marks, name) for name in ("marks.xlsx", "marks.csv")]
    return {"html": marks.html(whole=False), "rows": marks.rows, "files": files}


def working(fields: Fields) -> Fields:
    assume = [line for line in _text(fields, "assume").splitlines() if line.strip()]
    marked = symbolic.mark_working(
        _text(fields, "lines"), assume, _text(fields, "key").strip() or None
    )
    readings = [line.reading and line.reading._repr_html_() for line in marked.lines]  # type: ignore[attr-defined]
    return marked.data() | {"readings": readings}


JOBS = {
    job.__name__: job
    for job in (
        read,
        derive,
        latex,
        plot,
        simulate,
        download,
        decode,
        check,
        preview,
        mark,
        working,
    )
}
