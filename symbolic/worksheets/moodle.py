"""Questions as Moodle XML: a category for each, from which a quiz draws one variant."""

import base64
from collections.abc import Iterator, Sequence
from decimal import Decimal
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from symbolic.notation.printing.omml import xml_safe
from symbolic.notation.prose import Strong
from symbolic.pages import model as m
from symbolic.worksheets import quiz
from symbolic.worksheets.mathjax import formula, markup, pictures_in
from symbolic.worksheets.papers import asked
from symbolic.worksheets.posed import Posed, Task
from symbolic.worksheets.quiz import Group, Number, plain
from symbolic.worksheets.text import labelled


def _text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = xml_safe(text)
    return element


def _html(parent: Element, tag: str, blocks: Sequence[m.Block], text: str = "") -> None:
    """`text` is the blocks with fields among them."""
    element = _text(parent, tag, text or markup(blocks), format="html")
    for name, data in pictures_in(blocks).items():
        file = SubElement(element, "file", name=name, path="/", encoding="base64")
        file.text = base64.b64encode(data).decode()


def _question(
    kind: str,
    name: str,
    blocks: list[m.Block],
    solution: list[m.Block],
    marks: float,
    text: str = "",
) -> Element:
    question = Element("question", type=kind)
    _text(question, "name", name)
    _html(question, "questiontext", blocks, text)
    _html(question, "generalfeedback", solution)
    SubElement(question, "defaultgrade").text = f"{marks:g}"
    return question


def _bounds(number: Number) -> tuple[str, str]:
    """The value, and a tolerance that takes in its right rounding. Without one, Moodle allows none."""
    if number.span:
        low, high = number.span
        return plain((low + high) / 2), plain((high - low) / 2)
    tolerance = Decimal(0) if number.is_exact else Decimal("0.51").scaleb(-number.places)
    return plain(round(number.value, number.places + 3)), plain(tolerance)


def _answers(number: Number) -> list[tuple[str, str]]:
    """Moodle shows the first as the right answer, and the middle of a lopsided span is not that."""
    if number.span and sum(number.span) != 2 * number.value:
        return [(plain(number.value), "0"), _bounds(number)]
    return [_bounds(number)]


def _single(name: str, text: list[m.Block], task: Task) -> Element:
    number = quiz.number(task, text)
    choices = [] if number else quiz.choices(task)
    kind = "numerical" if number else "multichoice" if choices else "essay"
    shown = [*text, number.advice] if number else text
    question = _question(kind, name, shown, task.solution, task.key.marks)
    if number:
        for value, tolerance in _answers(number):
            answer = _text(question, "answer", value, fraction="100")
            SubElement(answer, "tolerance").text = tolerance
    elif choices:
        for tag, setting in (
            ("single", "true"),
            ("shuffleanswers", "true"),
            ("answernumbering", "abc"),
        ):
            SubElement(question, tag).text = setting
        for e, is_right in choices:
            _text(question, "answer", formula(e), fraction=str(100 * is_right), format="html")
    else:
        SubElement(question, "responseformat").text = "editor"
        SubElement(question, "attachments").text = "1"  # a proof may be a photograph
        SubElement(question, "responserequired").text = "0"
        _html(question, "graderinfo", task.solution)
    for hint in task.hints:
        _html(question, "hint", hint)
    return question


def _field(task: Task, text: list[m.Block]) -> str | None:
    """A part as a field of a cloze question, whose weights must be whole."""
    marks = task.key.marks
    if marks < 1 or marks % 1:
        return None
    if number := quiz.number(task, text):
        answers = "~".join(f"={value}:{tolerance}" for value, tolerance in _answers(number))
        field = f"{{{marks:.0f}:NUMERICAL:{answers}}}"
        return f"{markup([number.advice])}<p>{field}</p>"
    choices = [
        "=" * is_right + formula(e).replace("}", "\\}").replace("#", "\\#")
        for e, is_right in quiz.choices(task)
    ]
    return f"<p>{{{marks:.0f}:MULTICHOICE_VS:{'~'.join(choices)}}}</p>" if choices else None


def _cloze(name: str, question: Posed) -> Element | None:
    """All the parts in one question, so that they share their values."""
    text, shown = markup(question.opening), [*question.opening, *question.closing]
    solution, hints = list[m.Block](), list[list[m.Block]]()
    for task in question.tasks:
        text += markup([*task.lead, *asked(task)])
        shown += [*task.lead, *task.text]
        for box in quiz.boxes(task):
            if (field := _field(box, shown)) is None:
                return None
            text += markup(quiz.request(box)) + field
        label = Strong(f"({task.letter})" if task.letter else "")
        solution += [m.Heading(label), *task.solution] if label else task.solution
        hints += [labelled(label, hint) if label else hint for hint in task.hints]
    marks = sum(task.key.marks for task in question.tasks)
    cloze = _question("cloze", name, shown, solution, marks, text + markup(question.closing))
    for hint in hints:
        _html(cloze, "hint", hint)
    return cloze


def _category(*names: str) -> Element:
    question = Element("question", type="category")
    path = "/".join(name.strip("/").replace("/", "//")[:200] for name in names)
    _text(question, "category", f"$course$/top/{path}")
    return question


def _questions(title: str, group: Group) -> Iterator[Element]:
    tasks = group.variants[0].tasks
    if tasks[1:] or tasks[0].results:
        whole = [_cloze(f"{group.title} ({i})", each) for i, each in enumerate(group.variants, 1)]
        if None not in whole:
            yield from (_category(title, group.title), *(q for q in whole if q is not None))
            return
    for name, variants in quiz.items(group):
        yield _category(title, name)
        for i, item in enumerate(variants, 1):
            yield _single(f"{name} ({i})", *item)


def whole(title: str, groups: list[Group]) -> bytes:
    root = Element("quiz")
    root.extend([question for group in groups for question in _questions(title, group)])
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="UTF-8", xml_declaration=True))
