"""Slips of typing that Markdown would take in silence, each found at its own line."""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from itertools import islice
from typing import NamedTuple

from markdown_it.tree import SyntaxTreeNode as Node

from symbolic.notation.printing import symbols
from symbolic.notation.typeset import VALUE
from symbolic.worksheets.markup import (
    MARKS,
    at_line,
    fence_name,
    found,
    inside,
    is_aside,
    is_formula,
    is_ours,
    line_of,
    paragraph_of,
)


class Slip(NamedTuple):
    line: int
    cause: str


MAX_SLIPS = 20
_NO_PICTURES = "pictures are files, written as ![what it shows](name.png)"
_WRITE_MARKS = "marks are written as [2 marks], with a number"
_OPEN_BLOCK = "a block opens with three backticks, on a line of their own: ```symbolic"
_OPEN_ASIDE = (
    "this would be printed on the papers: put it between lines of ```solution or ```hint, and ```"
)
_OPEN_COMMENT = "a comment opens with <!--, and this would be printed"
_ENDED_COMMENT = "a comment ends at its first -->, and the rest would be printed"
_WRITE_BLOCK = "this belongs in a block that opens with ```symbolic and closes with ```"
_MATHEMATICAL = "|".join(
    (
        *(name[1:] for name in symbols.COMMANDS.values() if name[1:].isalpha()),
        *symbols.FUNCTIONS,
        *(
            "[dt]?frac",
            "binom",
            "sqrt",
            "[lg]eq",
            "neq",
            "left",
            r"math\w+",
            "operatorname",
            "text",
        ),
    )
)
_SETTING = r"(?:[Vv]ary \\?\w+\s*(?::|=| in )|given \w+\s*~|require \S+\s*[<>!=]|let \w+ = [^.$]*$)"
_IN_WORDS = {
    r"\\begin\s*\{tikz|\\(?:tikz|draw|node|includegraphics)\b": _NO_PICTURES,
    r"(?i)<svg\b[^>]*viewbox|<img\b[^>]*\.(?:png|jpe?g|gif|svg|pdf)\b|!\[\[": _NO_PICTURES,
    r"!\[[^\]]*\]\(": "a picture's name with a space in it stands between < and >",
    r"\\begin\s*\{": "a LaTeX environment stands between $$ and $$, with no blank line in it",
    rf"\\(?:{_MATHEMATICAL})(?![a-zA-Z])": "this LaTeX must stand between $ and $",
    r"\\(?:text(?:bf|it)|emph|underline|item|(?:sub)?section|[vh]space|newpage|noindent|marks)\b": (
        "outside $ and $ a set is Markdown, and LaTeX commands are not read"
    ),
    r"\{@": "{@ has no @} after it",
    r"@\s?\}|\{\s+@|(?<![\w.])@[^@\s]+@|@\{\w+\}|\{#\w+#\}": "a value is written {@n@}",
    r"<!--": "<!-- has no --> after it",
    r"<!(?:-(?!-)|[–—]| +--)|< +!--|<--!": _OPEN_COMMENT,
    r"<--\s(?!(?:[\d□.]+ ?[a-z]{1,2}|[A-Za-z])\s-->).*\s-->": _OPEN_COMMENT,  # not <-- 5 m -->
    r"(?i)<(?:hint|solution)>|<summary>\W*(?:hint|solution|answer)": _OPEN_ASIDE,
    r"(?i)</su[pb]>": "HTML is printed as it is typed: write a power or an index as $x^2$ or $x_1$",
    r"(?i)^[:'‘’´]{3,}[\s{.]*(?:hint|solution)\b": _OPEN_ASIDE,
    r"^#{2,}[^#\s]": "a heading needs a space after ##",
    r"(?i)^[^\w\s]+\s*symbolic\W*$": _OPEN_BLOCK,
    r"^\d+[.)][A-Z][a-z]": "a part needs a space after its number",
    r"(?i)\[[^\[\]]{0,12}\b(?:marks?|pts)\b|[\d□]\s*(?:marks?|pts)\s*[\]}]": _WRITE_MARKS,
    r"(?i)\[\s*[\d□][\d.,/□]*\s*(?:marks?|points?|pts?)\b": _WRITE_MARKS,
}
_IN_UNMARKED = re.compile(
    r"\[\s*[\d½□][\d.,/]*\s*[^\W\d]{1,12}\.?\s*(?:\]|$)|(?<![\w□])\[\s*\d+\s*\]\s*$"
    r"|\[\s*[a-z]+ points?\s*\]|[.?]\s+\(\s*[\d½][\d.,/]*\s*[^\W\d]+\.?\s*\)?\s*$"
    r"|\b(?:\d+|two|three|four|five) marks?\)?\.?\s*$|\bmarks?:\s*\d"
    r"|^\s*(?:marks?|points?|pts?)\]|^\s*marks?\)\s*$|[【［（]\s*\d+\s*marks?\b",
    re.IGNORECASE,
)
_NOT_MARKS = re.compile(  # an accuracy, a time, or marks in a story
    r"\d\s*(?:[sd]\.?[fp]\b|places|figures|digits|decimals|min(?:ute)?s?\b|hours?\b|seconds\b)"
    r"|\b(?!worth|for|carries)[a-z]{2,} \w+ marks?\.\s*$"
)
_BARE_TASK = re.compile(
    r"(?:(?:^|[\].?)]\s+|^\s+)(?=\w+ \S*[(\[^=])|\]\s+|['‘´\"“])(?:find|prove) "
    r"|(?<!i\.e)(?<!e\.g)[.?]\s+(?:find|prove) (?:\w|\d\w*)(?: ?[-+*/]|$)"
)
_LETTERED = re.compile(
    r"\s*\(?[a-h][.)]\s+(?:Find|Evaluate|Compute|Calculate|Differentiate|Integrate|What|How)\b"
)
_PICTURE_FENCE = re.compile(r"tikz|mermaid|asy|graphviz|=(?:la)?tex", re.IGNORECASE)
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_MONEY = re.compile(
    r"\$\s?(?:\d[\d,.]*|\{@.*?@\})(?:k|m|bn|M)?"
    r"(?![\w^\\({]|\s*[+*=<>^\\]|\s*[-/]\s*(?:\d|\{@|[a-z]\b)|\s+[b-z]\b)"
)
_PRICE_BEFORE = re.compile(r"(?:^|[^-+*/=<>^_\s]\s+)(?:\d[\d,.]*|\{@[^@]*@\})\s?$|\bUS$")
_DIGIT_OUTSIDE = re.compile(r"(?<=\d)\$[^\s$]+\$|\$[^\s$]+\$\d")
_LOST_IN_FORMULA = re.compile(r"`|(?<![\\a-zA-Z])[a-z]{2,} [a-z]{2,} [a-z]{3,}|\[\d+ marks?\]")
_BETWEEN_PRICES = re.compile(r"(?:\d+|□)\s*[-–/(]")  # $5-${@a@}
_LOST_BACKSLASH = re.compile(
    r"(?<![\\a-zA-Z])((?:[dt]?frac|binom|sqrt)(?=\{)|(?:times|cdot)(?=\s*[\d□(])"
    r"|(?<=[\d□] )(?:times|cdot|div)(?= [\d□(]| [a-z]\b))"
)
_WORDS_IN_FORMULA = re.compile(r"\\(?:text\w*|mbox|math\w+|operatorname)\s*\{[^{}]*\}")


def _lines(inline: Node) -> Iterator[tuple[int, str]]:
    """Each line of a paragraph, with □ for a formula or a value, and without marks or tasks."""
    text = ""
    for each in inline.walk(include_self=False):
        breaks = "\n" * each.content.count("\n")
        if each.type.endswith("break"):
            text += "\n"
        elif each.type == "text":
            text += MARKS.sub("", each.content)
        elif each.type == "html_inline" and not _COMMENT.match(each.content):
            text += each.content
        elif each.type == "value" or is_formula(each):
            text += f"□{breaks}"
        else:
            text += breaks
    return enumerate(text.split("\n"), line_of(inline))


def _in_words(lines: Iterable[tuple[int, str]]) -> Iterator[Slip]:
    for number, text in lines:
        for pattern, cause in _IN_WORDS.items():
            if re.search(pattern, text.strip()):
                yield Slip(number, cause)


def _in_paragraph(inline: Node) -> Iterator[Slip]:
    lines = list(_lines(inline))
    yield from _in_words(lines)
    if any(_COMMENT.match(each.content) for each in found([inline], "html_inline")):
        yield from (Slip(at, _ENDED_COMMENT) for at, text in lines if text.rstrip().endswith("-->"))
    for at, (number, text) in enumerate(lines):
        if re.match(_SETTING, text) and (at == 0 or text.startswith("vary")) and "□" not in text:
            yield Slip(number, _WRITE_BLOCK)


def _is_currency(text: str, at: int) -> bool:
    """Is this dollar sign, which pairs with no other, meant to be printed?"""
    before, after = text[max(at - 40, 0) : at], text[at + 1 : at + 200]
    if re.match(r"\s[^$]*[^$\s]\s*\$(?![\d{])", after):
        return False
    if _MONEY.match(text, at) or _PRICE_BEFORE.search(before):
        return True
    return not re.match(r"[^\W_]|[-\\{(|]", after) and not re.search(r"(?:[^\W_]|[)}!|])$", before)


def _stray(node: Node) -> Iterator[Slip]:
    if paragraph_of(node).content[node.meta["at"] :].lstrip("`").startswith("symbolic"):
        yield Slip(line_of(node), _OPEN_BLOCK)
    elif node.content.startswith("`"):
        yield Slip(line_of(node), f"{node.content} is not closed, or has no opening {node.content}")
    elif node.content in ("\\(", "\\)"):
        yield Slip(line_of(node), "a formula opens with \\( and closes with \\)")
    elif node.content == "$$":
        cause = (
            "this $$ has no partner in its paragraph, which a blank line or a leading + or - ends"
        )
        yield Slip(line_of(node), cause)
    elif not _is_currency(paragraph_of(node).content, node.meta["at"]):
        cause = (
            "this $ has no partner: write $x + 1$, with no space just inside, or \\$ for a dollar"
        )
        touched = _DIGIT_OUTSIDE.finditer(paragraph_of(node).content)
        if any(each.start() <= node.meta["at"] < each.end() for each in touched):
            cause = "a digit touches this formula: put it between the $ and $, or add a space"
        yield Slip(line_of(node), cause)


def _goes_on(formula: Node) -> bool:
    """Is the next thing a formula too, as in $10 -$ $x$, or a value that the $ does not touch?"""
    after = formula.next_sibling
    while after and after.type in ("text", "softbreak") and not after.content.strip():
        after = after.next_sibling
    if after is None:
        return False
    return is_formula(after) or (after.type == "value" and after is not formula.next_sibling)


def _in_formula(node: Node) -> Iterator[Slip]:
    text = _WORDS_IN_FORMULA.sub("", VALUE.sub("□", node.content))
    is_price = _BETWEEN_PRICES.fullmatch(text) and not _goes_on(node)
    if is_price or _LOST_IN_FORMULA.search(text):
        cause = "this formula runs on into words: close its $, or write \\text{...}, or \\$ for a dollar"
        yield Slip(line_of(node), cause)
    if lost := _LOST_BACKSLASH.search(text):
        yield Slip(line_of(node), f"{lost[1]} has lost its backslash: write \\{lost[1]}")


def _is_misnamed_aside(fence: Node) -> bool:
    """Its name is mistyped, has words beside it, or has slipped to the next line."""
    if not (name := fence_name(fence)):
        return fence.content.partition("\n")[0].strip(" :").lower() in ("hint", "solution")
    names = ("hint", "solution", "answer", "soln", "lösung", "løsning", "oplossing")
    is_near = any(  # with the same first letter, since json is as near to soln as hnit is to hint
        get_close_matches(word, [x for x in names if x[0] == word[:1]], cutoff=0.75)
        or get_close_matches(word, names, cutoff=0.9)
        for word in re.findall(r"[^\W_]+", name)
    )
    return is_near and not is_aside(fence)


def _is_inline_aside(span: Node) -> bool:
    """A block with too few backticks, or on the line of other text, is only a span of code."""
    after = r"\s" if len(span.markup) > 1 else r" *\n"
    return bool(re.match(rf"(?i)(?:hint|solution){after}", span.content))


def _in_block(node: Node) -> Iterator[Slip]:
    """A fence, an indented block or HTML."""
    start = line_of(node)
    if node.type == "fence":
        assert node.map
        is_open = node.map[1] - node.map[0] < len(node.content.splitlines()) + 2
        if is_open or re.search(rf"(?m)^\s*{node.markup}", node.content):
            yield Slip(start, f"this block is not closed: end it with a line of {node.markup}")
        if _PICTURE_FENCE.search(node.info):
            yield Slip(start, f"this block cannot be printed: {_NO_PICTURES}")
        if _is_misnamed_aside(node):
            yield Slip(start, "this block would be printed on the papers: name it hint or solution")
    if is_aside(node):
        yield from _slips(inside(node))
    if is_ours(node) or is_formula(node) or is_aside(node):
        return
    text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), node.content)
    lines = list(enumerate(VALUE.sub("□", text).split("\n"), start + (node.type == "fence")))
    if node.type == "html_block" and "-->" in text and "<!--" not in text:
        yield Slip(start, _ENDED_COMMENT)
    if "<!--" in text:
        yield from _in_words(each for each in lines if "<!--" in each[1])
    elif re.search(rf"(?m)^\s*{_SETTING}", text):
        yield Slip(start, _WRITE_BLOCK)
    for number, line in lines:
        if re.search(r"(?i)`\s*(?:find|prove)\b", line) or MARKS.search(line):
            yield Slip(
                number, "this line is printed as it stands: unindent it, or free it from its block"
            )
    yield from _in_words(lines)


def _headings(nodes: list[Node]) -> Iterator[Slip]:
    """A heading of another size, where a new question plainly starts."""
    is_asked = False
    for node, following in zip(nodes, nodes[1:], strict=False):
        if node.type != "heading":
            is_asked |= any(found([node], "code_inline"))
        elif node.tag == "h2":
            is_asked = False
        elif is_asked and is_ours(following):
            yield Slip(line_of(node), "a question starts with a heading of two marks: ##")


def _slips(nodes: list[Node]) -> Iterator[Slip]:
    for node in (each for top in nodes for each in top.walk()):
        if node.type == "inline":
            yield from _in_paragraph(node)
        elif node.type == "stray":
            yield from _stray(node)
        elif node.type in ("fence", "code_block", "html_block"):
            yield from _in_block(node)
        elif is_formula(node):
            yield from _in_formula(node)
        elif node.type == "code_inline" and _is_inline_aside(node):
            yield Slip(line_of(node), _OPEN_ASIDE)
        elif node.type == "code_inline" and "\n" in node.content and "$" in node.content:
            yield Slip(line_of(node), "` is not closed")


def check(nodes: list[Node]) -> None:
    """One slip can upset all that follows it, so the first is the one to name."""
    slips = [*islice(_slips(nodes), MAX_SLIPS), *islice(_headings(nodes), 1)]
    if slips:
        raise at_line(*min(slips, key=lambda slip: slip.line))


def check_unmarked(part: list[Node]) -> None:
    """A part with no marks is worth 1, unless they were only mistyped."""
    for inline in found(part, "inline"):
        for number, text in _lines(inline):
            if _IN_UNMARKED.search(_NOT_MARKS.sub("", text)):
                raise at_line(number, _WRITE_MARKS)


def check_untasked(part: list[Node]) -> None:
    """A part with no task is marked by hand, unless its backticks were only left out."""
    for each in found(part, "text"):
        if _BARE_TASK.search(each.content):
            raise at_line(line_of(each), "`find` and `prove` stand between backticks")


def check_lettered(part: list[Node]) -> None:
    """Markdown has no lettered lists, so (a) and (b) would share one answer."""
    lines = (line for inline in found(part, "inline") for line in _lines(inline))
    lettered = [number for number, text in lines if _LETTERED.match(text)]
    if lettered[1:]:
        raise at_line(lettered[0], "parts are listed as 1., 2., ..., and are then printed (a), (b)")


def check_braces(text: list[Node], varied: frozenset[str]) -> None:
    """{n} for {@n@}"""
    for inline in found(text, "inline"):
        for number, line in _lines(inline):
            for name in varied.intersection(re.findall(r"\{[#$%]?\s*(\w+)\s*[#$%]?\}", line)):
                raise at_line(number, f"a value is written {{@{name}@}}")


def check_percentages(text: list[Node], percentages: set[str]) -> None:
    """With p = 10%, {@p@}% would print a hundredth of what the key is for."""
    for inline in found(text, "inline"):
        for slot in re.finditer(r"\{@\s*(\w+)\s*@\}[\s$]*(?:\\?%|per ?cent\b)", inline.content):
            if slot[1] in percentages:
                number = line_of(inline) + inline.content.count("\n", 0, slot.start())
                cause = f"{slot[1]} already has its percent sign: write {{@100*{slot[1]}@}}%"
                raise at_line(number, cause)
