"""A problem set as Markdown nodes, each of which knows its line."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode as Node
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from symbolic.expr.errors import InputError, Undefined, Unsure
from symbolic.notation.typeset import VALUE

TASK = re.compile(r"\s*(find|prove)\b:?(.*)", re.IGNORECASE | re.DOTALL)
PLOT = re.compile(r"\s*plot\b:?(.*)", re.IGNORECASE | re.DOTALL)
UNITS = (
    *(("mark", "marks"), ("point", "points"), ("pt", "pts"), ("Punkt", "Punkte")),
    *(("punt", "punten"), ("punto", "puntos"), ("punto", "punti"), ("ponto", "pontos")),
    *(("poäng", "poäng"), ("poeng", "poeng")),
)
_FOREIGN = "|".join(word for unit in UNITS[3:] for word in unit)  # only in square brackets
MARKS = re.compile(
    r"(?!(?<=[a-z]) \(\d+ (?:points?|pts?)\)(?-i: (?:□ )?[a-z]|,))"  # "a win (3 points) and a draw"
    r"(?<!\s)\s*[\[(]\s*(?P<count>\d{1,4}(?:[.,]\d+)?)\s*"
    rf"(?P<unit>marks?|points?|pts?|(?:{_FOREIGN})(?=\s*\]))\s*[\])]",
    re.IGNORECASE,
)
_SCORE = re.compile(r"(?<=[a-z]) \(\d+ (?:points?|pts?)\)")
_STANDS_FOR = {"softbreak": " ", "math_inline": "□", "value": "□"}
_WHOLE = {
    "value": VALUE,
    "math_inline": re.compile(r"\\\((.+?)\\\)", re.DOTALL),
    "raised": re.compile(
        r"\$([^\s$][^$]*?)(?<![\s\\])\$(?=[⁰¹²³⁴-⁹])"
    ),  # ² passes for a price's digit
    "math_inline_double": re.compile(
        r"\\\[(?=(?:(?!\\\]).)*?(?:\\[^\]]|[_^=]|\{@))(.*?)\\\]", re.DOTALL
    ),
    "environment": re.compile(
        r"\\begin\{((?:align|gather|equation)\*?)\}.*?\\end\{\1\}", re.DOTALL
    ),
    "code_inline": re.compile(r"(?P<ticks>`+)(?!`)(.*?[^`])(?P=ticks)(?!`)", re.DOTALL),
    "text": re.compile(r"(?:(?<=[\d)}])|(?<=[A-Za-z])(?=\*+\d))(\*\*?)(?=[\w({])"),  # 2*3*4
    "stray": re.compile(r"(`+|\$\$?|\\\(|\\\))"),  # that nothing above could pair
}  # \[2\] is an escape, and no formula
_TOKENS = {"environment": "math_inline_double", "raised": "math_inline"}
_BAR = re.compile(r"(?<!\\)\|")
_DASHES = re.compile(r"^(?=.*\|)(?=.*--)[-|: \t]+$", re.MULTILINE)  # under a table's headings
_MODULUS = re.compile(r"(?<![^\s|])\$\|[^|$]+\|\$(?![^\s|])")  # a lone $ would pass for a dollar
_IN_A_CELL = r"for a bar inside a cell, write \mid in a formula, or \|"


class LineError(InputError):
    """An error that knows its line."""

    line: int


def at_line(number: int, cause: object) -> LineError:
    if isinstance(cause, LineError):
        return cause
    error = LineError(f"line {number}: {cause}")
    error.line = number
    return error


@contextmanager
def blaming(line: int) -> Iterator[None]:
    try:
        yield
    except (InputError, Undefined, Unsure) as error:
        raise at_line(line, error) from None


def _whole(state: StateInline, silent: bool) -> bool:
    """Markdown must not see emphasis in {@a*b*c@}, nor lose the line breaks in a code span."""
    for kind, pattern in _WHOLE.items():
        if match := pattern.match(state.src, state.pos, state.posMax):
            if not silent:
                is_display = kind == "environment"
                token = state.push(_TOKENS.get(kind, kind), "", 0)
                token.content = match[0 if is_display else pattern.groups]
                token.markup = match.groupdict().get("ticks", "")
                token.meta = {"at": state.pos}
            state.pos = match.end()
            return True
    return False


def parsed(text: str) -> list[Node]:
    parser = MarkdownIt("commonmark").enable("table").use(front_matter_plugin)
    parser.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
    parser.block.ruler.disable("math_block")  # $$...$$ is found within its paragraph
    parser.inline.ruler.before("escape", "whole", _whole)
    tokens = parser.parse(text)
    _check_tables(tokens, re.split(r"\r\n?|\n", text))
    for each in tokens:
        each.children = each.children and list(_with_scores_cut(each.children))
    return Node(tokens).children


def _check_tables(tokens: list[Token], lines: list[str]) -> None:
    """Markdown drops the cells beyond the headings, and takes a table with uneven dashes for prose."""
    for node in Node(tokens).walk(include_self=False):
        if node.type == "tr" and node.parent and node.parent.type == "tbody":
            row = re.sub(r"<!--.*?-->", "", lines[line_of(node) - 1])
            cells = _BAR.split(row.lstrip("> \t").removeprefix("|"))
            if any(cell.strip() for cell in cells[len(node.children) :]):
                cause = "this row has more cells than the table has headings"
                raise at_line(line_of(node), f"{cause}: {_IN_A_CELL}")
            if _MODULUS.search(row):
                raise at_line(line_of(node), f"a formula is cut into cells: {_IN_A_CELL}")
        elif node.type == "paragraph":
            text = node.children[0].content
            if (dashes := _DASHES.search(text)) and dashes.start():
                cause = "these dashes do not have one cell for each heading above"
                line = line_of(node) + text.count("\n", 0, dashes.start())
                raise at_line(line, f"{cause}: {_IN_A_CELL}")


def _with_scores_cut(tokens: list[Token]) -> Iterator[Token]:
    """Only its whole sentence shows "(1 point)" to be a score. Cut in two, no piece takes it for marks."""
    pieces = [
        each.content if each.type == "text" else _STANDS_FOR.get(each.type, "") for each in tokens
    ]
    marks, start = {span.end() for span in marks_in("".join(pieces))}, 0
    for token, piece in zip(tokens, pieces, strict=True):
        cuts = [x.start("unit") for x in marks_in(piece) if start + x.end() not in marks]
        ends = pairwise([0, *cuts, len(piece)])
        yield from (token.copy(content=piece[a:b]) for a, b in ends) if cuts else (token,)
        start += len(piece)


def paragraph_of(node: Node) -> Node:
    """The nearest node, itself or above, that stands for whole lines."""
    while node.parent and not node.map:
        node = node.parent
    return node


def line_of(node: Node) -> int:
    """Within a paragraph, the line breaks before it are counted."""
    if node.map:
        return node.map[0] + 1
    inline, breaks = paragraph_of(node), 0
    for each in inline.walk(include_self=False):
        if each is node:
            break
        if each.type.endswith("break"):
            breaks += 1
        elif not each.children:
            breaks += each.content.count("\n")
    return line_of(inline) + breaks


def found(nodes: Iterable[Node], *kinds: str) -> Iterator[Node]:
    return (each for node in nodes for each in node.walk() if each.type in kinds)


def is_ours(node: Node) -> bool:
    return fence_name(node) == "symbolic"


def fence_name(node: Node) -> str:
    return node.info.strip("{}. ").lower() if node.type == "fence" else ""


def is_aside(node: Node) -> bool:
    """A hint or a solution, which the papers do not show."""
    return fence_name(node) in ("hint", "solution")


def inside(fence: Node) -> list[Node]:
    """The Markdown in a fence, on the lines that it has in the set."""
    return parsed("\n" * line_of(fence) + fence.content)


def is_formula(node: Node) -> bool:
    is_block = node.type == "fence" and node.info.strip() == "math"
    return is_block or node.type in ("math_inline", "math_inline_double")


def marks_in(text: str) -> list[re.Match[str]]:
    """After "wins (3 points) or", the "draws (1 point)." that ends the sentence is a score too."""
    spans = list(MARKS.finditer(text))
    scores = {each.start() for each in _SCORE.finditer(text)}
    told = scores - {each.start() for each in spans}
    return [
        each
        for each in spans
        if each.start() not in scores
        or not any(
            at < each.start() and not re.search(r"[.;:?] ", text[at : each.start()]) for at in told
        )
    ]


def without_marks(text: str) -> str:
    for span in reversed(marks_in(text)):
        text = text[: span.start()] + text[span.end() :]
    return text
