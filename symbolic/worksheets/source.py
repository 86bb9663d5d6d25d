"""The structure of a problem set: its questions, their parts, and the lines that we act on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.tree import SyntaxTreeNode as Node
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from symbolic.expr.errors import InputError
from symbolic.notation.typeset import VALUE

MAX_LENGTH, MAX_PARTS = 500_000, 26
TASK = re.compile(r"\s*(find|prove)\b:?(.*)", re.IGNORECASE | re.DOTALL)
MARKS = re.compile(
    r"\s*[\[(]\s*(\d{1,4}(?:[.,]\d+)?)\s*(?:marks?|points?|pts?)\s*[\])]", re.IGNORECASE
)
_WHOLE = {
    "value": VALUE,
    "math_inline": re.compile(r"\\\((.+?)\\\)", re.DOTALL),
    "math_inline_double": re.compile(r"\\\[(.*?[\\^_=].*?)\\\]", re.DOTALL),  # \[2\] is an escape
}


class Line(NamedTuple):
    """A line that starts with one of our words."""

    number: int
    word: str
    rest: str


@dataclass
class Part:
    name: str
    lead: list[Node]  # the text between the part before and this one
    text: list[Node]
    marks: float = 1
    task: Line | None = None


@dataclass
class Question:
    heading: Node
    settings: list[Line] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
    closing: list[Node] = field(default_factory=list)


class Source(NamedTuple):
    title: Node | None
    opening: list[Node]
    questions: list[Question]


class LineError(InputError):
    """An error that knows its line."""


def at_line(number: int, cause: object) -> LineError:
    return cause if isinstance(cause, LineError) else LineError(f"line {number}: {cause}")


def _whole(state: StateInline, silent: bool) -> bool:
    """Markdown must not see emphasis in {@a*b*c@}."""
    for kind, pattern in _WHOLE.items():
        if found := pattern.match(state.src, state.pos, state.posMax):
            if not silent:
                state.push(kind, "", 0).content = found[1]
            state.pos = found.end()
            return True
    return False


def _parsed(text: str) -> list[Node]:
    parser = MarkdownIt("commonmark").enable("table").use(front_matter_plugin)
    parser.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
    parser.block.ruler.disable("math_block")  # $$...$$ is found within its paragraph
    parser.inline.ruler.before("escape", "whole", _whole)
    return Node(parser.parse(text)).children


def line_of(node: Node) -> int:
    """Within a paragraph, the line breaks before it are counted."""
    if node.map:
        return node.map[0] + 1
    inline = node
    while inline.parent and not inline.map:
        inline = inline.parent
    breaks = 0
    for each in inline.walk(include_self=False):
        if each is node:
            break
        breaks += each.type.endswith("break") + each.content.count("\n") * (not each.children)
    return line_of(inline) + breaks


def _found(nodes: list[Node], kind: str) -> Iterator[Node]:
    return (each for node in nodes for each in node.walk() if each.type == kind)


def is_ours(node: Node) -> bool:
    return node.type == "fence" and node.info.strip("{}. ").lower() == "symbolic"


def _tasks(nodes: list[Node]) -> list[Line]:
    spans = ((each, TASK.fullmatch(each.content)) for each in _found(nodes, "code_inline"))
    return [Line(line_of(each), task[1].lower(), task[2].strip()) for each, task in spans if task]


def _part(name: str, lead: list[Node], text: list[Node], line: int) -> Part:
    tasks = _tasks(text)
    marks = [x for each in _found(text, "text") for x in MARKS.findall(each.content)]
    for stray in _tasks(lead):
        raise at_line(
            stray.number, f"this question has parts, so `{stray.word}` belongs in one of them"
        )
    if tasks[1:] or marks[1:]:
        cause = "a part has one `find` or `prove`, and one [marks]: list the parts as 1., 2., ..."
        raise at_line(tasks[1].number if tasks[1:] else line, cause)
    for span in () if tasks else _found(text, "code_inline"):
        raise at_line(line_of(span), f"`{span.content[:60]}` must start with find or prove")
    if not text:
        raise at_line(line, f"there is nothing in part {name}")
    worth = float(marks[0].replace(",", ".")) if marks else 1.0
    return Part(name, lead, text, int(worth) if worth.is_integer() else worth, *tasks)


def _question(number: int, heading: Node, nodes: list[Node]) -> Question:
    question, waiting = Question(heading), list[Node]()
    for fence in filter(is_ours, _found(nodes, "fence")):
        for at, line in enumerate(fence.content.splitlines(), line_of(fence) + 1):
            word, *rest = line.partition("#")[0].split(None, 1) or [""]
            question.settings += [Line(at, word.lower().rstrip(":"), "".join(rest).strip())] * bool(
                word
            )
    for node in nodes:
        if node.type != "ordered_list":
            waiting += [node] * (not is_ours(node))
            continue
        for item in node.children:
            if len(question.parts) == MAX_PARTS:
                raise at_line(line_of(item), f"a question has at most {MAX_PARTS} parts")
            name = f"{number}{chr(ord('a') + len(question.parts))}"
            question.parts.append(_part(name, waiting, item.children, line_of(item)))
            waiting = []
    if not question.parts:
        question.parts, waiting = [_part(str(number), [], waiting, line_of(heading))], []
    for stray in _tasks(waiting):
        raise at_line(stray.number, f"`{stray.word}` is outside the list of parts: indent it")
    question.closing = waiting
    return question


def source(text: str) -> Source:
    if len(text) > MAX_LENGTH:
        raise InputError(f"a problem set has at most {MAX_LENGTH:,} characters")
    nodes = _parsed(text)
    starts = [i for i, node in enumerate(nodes) if node.type == "heading" and node.tag == "h2"]
    if not starts:
        raise at_line(1, "there is no question: each starts with a heading such as '## Dice'")
    opening = [node for node in nodes[: starts[0]] if node.type != "front_matter"]
    stray = [*map(line_of, filter(is_ours, opening)), *(task.number for task in _tasks(opening))]
    if stray:
        raise at_line(stray[0], "this belongs to a question, below a ## heading")
    title = next((node for node in opening if node.type == "heading" and node.tag == "h1"), None)
    spans = zip(starts, [*starts[1:], len(nodes)], strict=True)
    questions = [_question(i, nodes[a], nodes[a + 1 : b]) for i, (a, b) in enumerate(spans, 1)]
    return Source(title, [node for node in opening if node is not title], questions)
