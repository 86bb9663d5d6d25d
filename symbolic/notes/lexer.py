"""LaTeX and Markdown as tokens that know their place, without comments, code or verbatim text."""

import bisect
import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from symbolic.notes.source import Lines

DIRECTIVE, PARAGRAPH, RULE = "\0directive ", "\\par", "\\hrule"
ORDERS = ("assume", "ignore", "skip", "off", "on", "style", "steps", "answer", "derive", "end")
_TOKEN = r"(?P<blank>\n[ \t]*\n\s*)|(?P<space>[ \t\n])[ \t]*|\\[a-zA-Z@]+|\\.|\$\$?|."
_HIDDEN = (
    r"(?:[BL]?V|v|semiv|spv|boxedv)erbatim(?:tab)?\*?|lstlisting|minted|tcblisting|comment|alltt"
    r"|py(?:code|block|verbatim)|sage(?:block|silent|verbatim)|tikzpicture|filecontents\*?"
)
_LATEX = re.compile(
    rf"(?P<skip>\\begin\s*\{{(?P<name>{_HIDDEN})\}}.*?(?:\\end\s*\{{(?P=name)\}}|\Z)"
    r"|\\(?:sout|st|xout)\{[^{}$]*(?:\$[^$]{1,2000}\$[^{}$]*)+\}"
    r"|\\(?:verb\*?|lstinline)(?P<mark>[^a-zA-Z\s{\[])[^\n]*?(?P=mark)|\\(?:url|href|lstinline)\{[^}\n]*\})"
    rf"|(?P<comment>%[^\n]*(?:\n(?![ \t]*\n)[ \t]*)?)|{_TOKEN}",
    re.DOTALL,
)
_MATH = re.compile(
    r"<!--(?P<misplaced>\s*symbolic:\s*(?:steps|answer|derive)\b.*?)-->"
    rf"|(?P<skip><!--.*?-->)|(?P<comment>(?<![\d])%[^\n]*)|{_TOKEN}",
    re.DOTALL,
)
_INSIDE = r"(?:(?!\n[ \t]*\n).){1,20000}?"
_MARKDOWN = re.compile(
    r"\0(?P<block>(?:begin|end) \w+)"
    r"|(?P<skip><(?P<tag>pre|code|script|del|strike|s(?=>))\b.*?(?:</(?P=tag)>|\Z)"
    rf"|~~(?=[^\s~]){_INSIDE}(?<=\S)~~"
    rf"|(?P<ticks>`+){_INSIDE}(?P=ticks)|\\\$)"
    r"|<!--(?P<comment>.*?)(?:-->|\Z)"
    r"|\$\$(?P<display>(?:(?!\$\$).){1,20000})\$\$"
    rf"|\\{{1,2}}\[(?P<bracket>{_INSIDE})\\{{1,2}}\]|\\{{1,2}}\((?P<round>{_INSIDE})\\{{1,2}}\)"
    r"|(?P<environment>\\begin\{(?P<name>[a-z]+\*?)\}.{1,20000}?\\end\{(?P=name)\})"
    r"|\$`?(?P<inline>(?:[^\s$`](?:[^$\n]|\n(?![ \t]*\n)){0,2000}?)?[^\s$`\\]"
    r"|[ ](?=[^$\n]*[=\\])[^$\n]{1,500}[ ])`?\$(?!\d)"
    r"|(?P<rule>^(?:[-*_=] ?){3,}$|<hr ?/?>)"
    r"|(?P<underlined>(?:\A|(?<=\A\n)|(?<=\n\n))(?=\w[^\n$]*\n(?:={2,}|-{3,}) *$))"
    r"|(?P<heading>^#{1,6} |<h[1-6]\b[^<>\n]*>)"
    r"|(?P<item>^ ?(?:[-*+]|\d+[.)]) )|(?P<blank>\n[ \t]*(?=\n))|\w+|.",
    re.DOTALL | re.MULTILINE,
)
# In bookdown and MyST, these fences hold prose.
_PROSE = re.compile(
    r"\{(?:prf:)?(theorem|lemma|corollary|proposition|definition|example|exercise|solution|proof|remark"
    r"|note|tip|hint|important|warning|admonition)\b"
)
_SECTIONS = ("\\chapter", "\\section", "\\subsection", "\\subsubsection", "\\paragraph")
_ORDER = re.compile(r"\s*%*\s*symbolic:\s*(.*?)\s*$", re.DOTALL)


class Token(NamedTuple):
    text: str
    file: str
    line: int


class Origin(NamedTuple):
    """Where a directive was typed. Margins are stripped, so marks are counted and not columns."""

    file: str
    line: int
    mark: str  # the first character of its comment
    earlier: int  # how many of those stand before it on the line


class Directive(str):
    """The text of a directive's token, which keeps its origin when a macro moves it."""

    origin: Origin


def order(directive: Token) -> tuple[str, str, str]:
    """Whether it stands "here" or before the "next" line, its first word, and the rest."""
    where, word, rest, *_ = *directive.text.removeprefix(DIRECTIVE).split(maxsplit=2), "", ""
    return where, word, rest


def entries(assumed: str) -> tuple[str, ...]:
    return tuple(entry.strip() for entry in assumed.split(";") if entry.strip())


def unknown(directive: Token) -> str:
    known = ", ".join(each for each in ORDERS if each != "skip")
    place = f"{directive.file}:{directive.line}"
    return f"{place}: unknown directive '{order(directive)[1]}'; there are {known}"


class _Text:
    def __init__(self, file: str, lines: Lines) -> None:
        self.file, self.numbers = file, [number for number, _ in lines]
        self.text = "\n".join(line for _, line in lines)
        self.starts = list(itertools.accumulate((len(line) + 1 for _, line in lines), initial=0))

    def token(self, text: str, at: int) -> Token:
        return Token(text, self.file, self.numbers[bisect.bisect_right(self.starts, at) - 1])

    def comment(self, match: re.Match[str]) -> Iterator[Token]:
        if said := _ORDER.match(match[match.lastgroup or 0]):
            before = self.text[self.text.rfind("\n", 0, match.start()) + 1 : match.start()]
            text = Directive(DIRECTIVE + ("here " if before.strip() else "next ") + said[1])
            token, mark = self.token(text, match.start()), match[0][0]
            text.origin = Origin(token.file, token.line, mark, before.count(mark))
            yield token

    def tokens(self, pattern: re.Pattern[str], start: int, end: int) -> Iterator[Token]:
        for match in pattern.finditer(self.text, start, end):
            kind = match.lastgroup
            if kind in ("comment", "misplaced"):
                yield from self.comment(match)
            elif kind != "skip":
                text = {"blank": PARAGRAPH if pattern is _LATEX else " ", "space": " "}.get(
                    kind or "", match[0]
                )
                yield self.token(text, match.start())


def latex_tokens(file: str, lines: Lines) -> list[Token]:
    source = _Text(file, lines)
    return list(source.tokens(_LATEX, 0, len(source.text)))


def _unfenced(info: str, rows: range) -> dict[int, str]:
    """What stands in for the lines of a fenced block."""
    if info in ("math", "{math}"):
        return {rows[0]: "$$", rows[-1]: "$$"}
    if prose := _PROSE.match(info):
        return {rows[0]: f"\0begin {prose[1]}", rows[-1]: f"\0end {prose[1]}"}
    return dict.fromkeys(rows, "")


def _without_margins(lines: Lines) -> Lines:
    """Without the marks of a quotation, and without code."""
    from markdown_it import MarkdownIt

    blocks = MarkdownIt().disable("inline").parse("\n".join(line for _, line in lines))
    code = {
        i for each in blocks if each.type == "code_block" and each.map for i in range(*each.map)
    }
    fenced: dict[int, str] = {}
    for fence in (each for each in blocks if each.type == "fence"):
        fenced |= _unfenced(fence.info.strip(), range(*fence.map or (0, 0)))
    found, in_display, quoted = [], False, False
    for i, (number, line) in enumerate(lines):
        line = fenced.get(i, re.sub(r"\(\\#eq:[\w-]+\)", "", line))
        quoted = quoted if in_display else line.lstrip().startswith(">")
        line = re.sub(r"^(\s{0,3}> ?)+", "", line) if quoted else line
        line = (
            ""
            if i in code
            and not in_display
            and not line.lstrip().startswith(("$$", "\\[", "\\begin"))
            else line
        )
        in_display ^= line.count("$$") % 2 == 1
        in_display |= bool(re.match(r"\s*\\(\[|begin)", line)) and i in code
        in_display &= not re.search(r"\\(\]|end)", line) or i not in code
        found.append((number, line))
    return found


def markdown_tokens(file: str, lines: Lines) -> list[Token]:
    """Mathematics is put between LaTeX's own delimiters, and the rest is passed on as words."""
    source, out = _Text(file, _without_margins(lines)), list[Token]()
    for match in _MARKDOWN.finditer(source.text):
        kind = match.lastgroup
        if kind == "comment":
            out += source.comment(match)
        elif kind in ("display", "bracket", "round", "inline", "environment"):
            marks = ("\\(", "\\)") if kind in ("round", "inline") else ("\\[", "\\]")
            out.append(source.token(marks[0], match.start()))
            out += source.tokens(_MATH, *match.span(kind))
            out.append(source.token(marks[1], match.end() - 1))
        elif kind == "rule":
            out.append(source.token(RULE, match.start()))
        elif kind == "underlined":
            underline = source.text[source.text.index("\n", match.start()) + 1]
            out.append(source.token(_SECTIONS["=-".index(underline)], match.start()))
        elif kind == "block":
            out.append(source.token("\\" + match[kind], match.start()))
        elif kind == "heading":
            level = int(match[0][2]) if match[0][0] == "<" else len(match[0]) - 1
            out.append(source.token(_SECTIONS[min(level - 1, 4)], match.start()))
        elif kind == "item":
            out.append(source.token("\\listitem", match.start()))
        elif kind != "skip":
            text = PARAGRAPH if kind == "blank" else " " if match[0] in "$\\{}\n" else match[0]
            out.append(source.token(text, match.start()))
    return [*out, source.token(PARAGRAPH, len(source.text))] if lines else []
