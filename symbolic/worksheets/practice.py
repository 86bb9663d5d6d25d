"""One HTML file for practice at home. It checks the answers itself, and fetches and sends nothing."""

import base64
import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from html import escape
from importlib.resources import files

from symbolic.expr.evaluate import rational
from symbolic.grading import precision
from symbolic.notation.printing.mathml import formula
from symbolic.notation.prose import Prose
from symbolic.numeric import digits
from symbolic.pages import html
from symbolic.pages import model as m
from symbolic.worksheets import quiz
from symbolic.worksheets.asking import is_percentage
from symbolic.worksheets.posed import Posed, Task

DIGITS = 50  # of a value that is no fraction: more than the box lets anyone type


def _html(blocks: Iterable[m.Block]) -> str:
    return html.body(m.Document("", tuple(blocks)))


def _fraction(x: Decimal) -> list[str]:
    return [str(each) for each in x.as_integer_ratio()]


def _rule(task: Task) -> dict[str, object] | None:
    """What the page needs to judge a typed number, if the answer can be typed."""
    answer, wanted = task.answer, task.precision
    if answer is None or not precision.is_number(answer):
        return None
    exact, value = rational(answer), Decimal(digits.decimal(answer, DIGITS))
    is_fraction = exact is not None and exact.height_bits() < 200
    if (wanted == precision.EXACTLY and not is_fraction) or abs(value.adjusted()) > 300:
        return None
    rule: dict[str, object] = {"value": _fraction(value), "asked": wanted.words if wanted else ""}
    if is_percentage([answer], task.text):
        rule["percentage"] = True
        if wanted and wanted.kind == precision.PLACES:  # the key's are not the percentage's
            rule["asked"] = "to the precision asked for"
    if exact is not None and is_fraction:
        rule["value"] = [str(exact.p), str(exact.q)]
    if wanted and wanted != precision.EXACTLY:
        found = precision.rounding(answer, wanted)
        rule["span"] = [_fraction(found.low), _fraction(found.high)]
    return rule


def _form(task: Task) -> str:
    ending = '<button>Check</button><p class="verdict" role="status"></p></form>'
    if rule := _rule(task):
        return (
            f'<form data-rule="{escape(json.dumps(rule))}"><label>Your answer'
            ' <input name="answer" maxlength="40" autocomplete="off" autocapitalize="off"'
            f' spellcheck="false" placeholder="3/8, 0.375 or 37.5%"></label>{ending}'
        )
    choices = "".join(
        f'<label><input type="radio" name="answer" value="{int(is_right)}"> {formula(e)}</label>'
        for e, is_right in quiz.choices(task)
    )
    if not choices:
        return "<p>Work this one on paper, and then compare it with the solution.</p>"
    legend = "<legend>Choose your answer</legend>"
    return f'<form><fieldset class="symbolic">{legend}{choices}</fieldset>{ending}'


def _steps(task: Task) -> Iterator[list[m.Block]]:
    """A sentence comes with the line that it leads to."""
    waiting: list[m.Block] = []
    for block in task.solution:
        if isinstance(block, m.Equations):
            for line in block.lines:
                yield [*waiting, m.Equations((line,))]
                waiting = []
        elif isinstance(block, m.Heading) or (isinstance(block, m.Paragraph) and not block.text):
            waiting.append(block)
        else:
            yield [*waiting, block]
            waiting = []


def _law(name: Prose) -> list[m.Block]:
    return [m.Paragraph(("The solution uses this: ", *name, "."))]


def _revealed(kind: str, button: str, pieces: Iterable[list[m.Block]]) -> tuple[str, str]:
    """The hidden pieces, and the button that shows them in turn."""
    hidden = "".join(f"<div hidden>{_html(each)}</div>" for each in pieces)
    if not hidden:
        return "", ""
    return (
        f'<div class="{kind}" aria-live="polite">{hidden}</div>',
        f'<button type="button" data-shows="{kind}">{button}</button>',
    )


def _part(task: Task) -> str:
    forms = "".join(_html(quiz.request(each)) + _form(each) for each in quiz.boxes(task))
    hints, hint = _revealed("hints", "Hint", [*task.hints, *map(_law, task.laws)])
    steps, step = _revealed("working", "Next step", _steps(task))
    text = _html([*task.lead, *quiz.lettered(task)])
    return f'<div class="part">{text}{forms}{hints}{steps}<p>{hint} {step}</p></div>'


def _variant(question: Posed, with_opening: bool) -> str:
    opening = _html(question.opening) if with_opening else ""
    parts = "".join(map(_part, question.tasks))
    return f"<template>{opening}{parts}{_html(question.closing)}</template>"


def _section(group: quiz.Group, with_opening: bool) -> str:
    variants = "".join(_variant(each, with_opening) for each in group.variants)
    again = '<button type="button" class="again">Another like this</button>'
    # A title with a value in it belongs to one variant.
    titles = {each.title for each in group.variants}
    title = group.title if len(titles) == 1 else f"Question {group.title.partition('.')[0]}"
    return (
        f'<section><h2 tabindex="-1">{escape(title)}</h2><div class="shown"></div>{variants}'
        f"{again if group.variants[1:] else ''}</section>"
    )


def _with_pictures_once(body: str) -> str:
    """The script puts each in its places."""
    numbers: dict[str, int] = {}

    def numbered(found: re.Match[str]) -> str:
        return f'<img data-picture="{numbers.setdefault(found[1], len(numbers))}"'

    body = re.sub(r'<img src="([^"]*)"', numbered, body)
    return f'{body}\n<script type="application/json" id="pictures">{json.dumps(list(numbers))}</script>'


def whole(title: str, groups: list[quiz.Group]) -> str:
    script, style = (
        files(__package__).joinpath(f"practice.{x}").read_text("utf-8") for x in ("js", "css")
    )
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline';"
        " img-src data:; form-action 'none'"
    )
    first = groups[0].variants[0].opening
    varies = any(each.opening != first for group in groups for each in group.variants)
    sections = "\n".join(_section(group, varies) for group in groups)
    body = _with_pictures_once(f"{'' if varies else _html(first)}\n{sections}")
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>{html.STYLE}{style}</style>\n</head>\n<body>\n"
        f"<main><h1>{escape(title)}</h1>\n"
        "<noscript>Open this file in a browser, with JavaScript on, to see the questions.</noscript>\n"
        f"{body}</main>\n<script>{script}</script>\n</body>\n</html>\n"
    )
