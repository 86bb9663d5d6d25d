"""A block: the directive that asks for it, the text that it holds, and the checksums that close it."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from symbolic.documents.source import Edit, Source
from symbolic.documents.tables import fixed_columns
from symbolic.pages.style import Style

_CHECKSUMS = re.compile(r"end\s+([0-9a-f]{8})-([0-9a-f]{8})")
_OPENING = re.compile(r"(?:[ \t>]|(?:[-*+]|\d+[.)])[ \t])*")  # of a line, a quotation or an item
_NOTE = re.compile(r"symbolic:\s*end(?:\s+[0-9a-f]{8}-[0-9a-f]{8})?(.*?)\s*(?:-->)?\Z", re.DOTALL)


def checksum(text: str) -> str:
    """Spaces do not count, so that an editor may indent a block or change its line ends."""
    return hashlib.sha256("".join(text.split()).encode(errors="replace")).hexdigest()[:8]


@dataclass(frozen=True)
class Request:
    """All that the text of a block depends on."""

    kind: str  # steps, answer or derive
    text: str  # with the teacher's macros written out
    name: str  # of the command that an answer defines
    assume: tuple[str, ...]
    style: Style
    is_slide: bool
    script: str = ""  # the checksum of a puzzle's code

    @property
    def key(self) -> str:
        """Only what differs from our style counts, so that a new key of a style outdates nothing."""
        style = {k: x for k, x in vars(self.style).items() if x != getattr(Style, k)}
        words = (self.kind, self.text, self.name, self.assume, sorted(style.items()), self.script)
        return checksum(ascii(words).replace(" ", "_"))


@dataclass
class Block:
    source: Source
    line: int
    directive: re.Match[str]
    folder: Path  # that LaTeX looks for pictures in
    request: Request | None = None
    fault: str = ""  # why there is no request
    closing: re.Match[str] | None = None

    @property
    def body(self) -> str:
        return self.source.text[self.directive.end() : self.closing.start()] if self.closing else ""

    @property
    def _margin(self) -> str:
        """Its indentation, and in Markdown the marks of a quotation."""
        before = self.source.before(self.line, self.directive.start())
        return before.removesuffix(before.lstrip(" \t" if self.source.is_latex else " \t>"))

    @property
    def is_inline(self) -> bool:
        """In Markdown, does its directive stand within a line of text?"""
        before = self.source.before(self.line, self.directive.start())
        after = self.source.after(self.directive.end())
        return not self.source.is_latex and bool(before.strip(" \t>") or after.strip())

    @property
    def shifts_columns(self) -> bool:
        """In Markdown, would its text push a table out of line?"""
        before = self.source.before(self.line, self.directive.start()).expandtabs(4)
        fixed = {} if self.source.is_latex else fixed_columns(self.source.plain)
        return len(before) < fixed.get(self.line, 0)

    def _checksums(self) -> tuple[str, str]:
        found = self.closing and _CHECKSUMS.search(self.closing[0])
        return (found[1], found[2]) if found else ("", "")

    def _sum(self, body: str) -> str:
        return checksum(body if self.source.is_latex else re.sub(r"(?<=[\r\n])[ \t>]+", "", body))

    @property
    def is_empty(self) -> bool:
        return not self.body.strip(" \t\r\n>")

    @property
    def is_edited(self) -> bool:
        return not self.is_empty and self._sum(self.body) != self._checksums()[1]

    @property
    def is_current(self) -> bool:
        """Was it made from the directive, assumptions and style that now stand?"""
        return not self.is_empty and bool(self.request) and self._key() == self._checksums()[0]

    def _key(self) -> str:
        return self.request.key if self.request else ""

    @property
    def stem(self) -> str:
        return re.sub(r"[^A-Za-z0-9-]", "-", self.source.path.stem)

    def plots(self) -> list[Path]:
        """Those that we wrote for its present text."""
        pattern = rf"(?<=[{{(/])[A-Za-z0-9-]+-plot-{self._checksums()[0]}-\d+\.(?:pdf|png)"
        return [self.source.path.with_name(name) for name in re.findall(pattern, self.body)]

    def _break(self) -> str:
        """CommonMark reads no formula on a line that opens with a comment, so it takes the next."""
        before = self.source.before(self.line, self.directive.start())
        is_row = "|" in self.source.after((self.closing or self.directive).end())
        if is_row or not _OPENING.fullmatch(before):
            return ""
        return self.source.line_end(self.directive.end()) + re.sub(r"[^>\t]", " ", before)

    def replaced(self, text: str) -> Edit:
        """The edit that puts a new text, and its closing line, after the directive."""
        start, is_latex = self.directive.end(), self.source.is_latex
        body = text
        if not is_latex and self.request and self.request.kind == "answer":
            body = self._break() + text
        elif not self.is_inline:
            lines = text.split("\n") if is_latex else ["", *text.split("\n"), ""]
            margin, line_end = self._margin, self.source.line_end(start)
            body = "".join(line_end + (margin + x).rstrip() for x in lines) + line_end + margin
        stored = body.encode(self.source.encoding, "xmlcharrefreplace").decode(self.source.encoding)
        note = self.closing and _NOTE.search(self.closing[0])  # what the teacher added to that line
        closing = f"symbolic: end {self._key()}-{self._sum(stored)}{note[1] if note else ''}"
        closing = f"% {closing}" if is_latex else f"<!-- {closing} -->"
        return Edit(start, self.closing.end() if self.closing else start, stored + closing)
