"""Find the formulas of a document, with the words around each and the directives in force."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from symbolic.notes.lexer import DIRECTIVE, PARAGRAPH, Token

DISPLAYS = "equation align alignat flalign gather multline eqnarray displaymath dmath IEEEeqnarray"
_CLOSING = {"$": "$", "$$": "$$", "\\(": "\\)", "\\[": "\\]", "\\begin math": "\\end math"} | {
    f"\\begin {name}{star}": f"\\end {name}{star}"
    for name in DISPLAYS.split()
    for star in ("", "*")
}
_BREAKS = (PARAGRAPH, "\\item", "\\question", "\\part", "\\section", "\\subsection")
_FLAWED = re.compile(
    r"(what.s|what is) wrong|(find|spot|identify) the (flaw|error|mistake)", re.IGNORECASE
)
_NEW_TOPIC = (
    "\\item",
    "\\question",
    "\\section",
    "\\subsection",
    "\\end exercise",
    "\\end problem",
)
_SUSPECT_FOR = 30  # formulas, at most
_CONTEXT = 400  # characters


@dataclass
class Formula:
    tokens: list[Token]
    display: bool
    before: str = ""  # the words since the start of the paragraph
    after: str = ""
    assume: tuple[str, ...] = ()
    silent: bool = False
    suspect: bool = False  # it stands in an exercise about a flawed argument


@dataclass
class Scanner:
    warnings: list[str]
    formulas: list[Formula] = field(default_factory=list)
    silenced: set[tuple[str, int]] = field(default_factory=set)
    assume: tuple[str, ...] = ()
    off: bool = False
    skip_next: bool = False

    def _obey(self, token: Token, inside: bool) -> None:
        where, _, order = token.text.removeprefix(DIRECTIVE).partition(" ")
        word, _, rest = order.partition(" ")
        if word in ("ignore", "skip"):
            if where == "here" or inside:
                self.silenced.add((token.file, token.line + (where == "next")))
            else:
                self.skip_next = True
        elif word in ("off", "on"):
            self.off = word == "off"
        elif word == "assume":
            self.assume = tuple(entry.strip() for entry in rest.split(";") if entry.strip())
            last = self.formulas[-1] if self.formulas else None
            if where == "here" and last and last.tokens and last.tokens[-1][1:] == token[1:]:
                last.assume = self.assume
        else:
            known = "assume, ignore, off and on"
            self.warnings.append(
                f"{token.file}:{token.line}: unknown directive '{word}'; there are {known}"
            )

    def _math(self, opening: Token, stream: Iterator[Token]) -> tuple[list[Token], Token | None]:
        """The tokens of one formula, and the start of the next if $a$$b$ ran two together."""
        closing, tokens, depth = _CLOSING[opening.text], list[Token](), 0
        for token in stream:
            if token.text.startswith(DIRECTIVE):
                self._obey(token, inside=True)
            elif token.text == closing and (depth <= 0 or closing[0] != "$"):
                return tokens, None
            elif token.text == "$$" and closing == "$" and depth <= 0:
                return tokens, token._replace(text="$")
            elif token.text == PARAGRAPH and not closing.startswith("\\end"):
                break
            else:
                depth += (token.text == "{") - (token.text == "}")
                tokens.append(token._replace(text=" ") if token.text == PARAGRAPH else token)
        self.warnings.append(
            f"{opening.file}:{opening.line}: this formula is never closed, so it is left out"
        )
        return [], None

    def scan(self, tokens: Iterable[Token]) -> None:
        stream, words = iter(tokens), ""
        waiting: list[Formula] = []  # for the words that follow them
        suspect_until = 0
        for token in stream:
            if token.text in _NEW_TOPIC:
                suspect_until = 0
            elif token.text in (" ", "?", ".", ":") and _FLAWED.search(words[-25:]):
                suspect_until = len(self.formulas) + _SUSPECT_FOR
            opening: Token | None = token if token.text in _CLOSING else None
            if token.text.startswith(DIRECTIVE):
                self._obey(token, inside=False)
            elif token.text in _BREAKS:
                if words.rstrip()[-1:] != ":":  # a colon introduces what follows the break
                    words, waiting = "", []
            elif opening is None:
                text = " " if token.text[0] in "\\{}~" and token.text != "\\%" else token.text
                text = "" if text.isspace() and words[-1:] in ("", " ") else text
                words = words[-_CONTEXT:] + text
                for formula in waiting:
                    formula.after += text
                waiting = [each for each in waiting if len(each.after) < _CONTEXT // 2][-3:]
            while opening is not None:
                display = opening.text not in ("$", "\\(", "\\begin math")
                body, opening = self._math(opening, stream)
                self.formulas.append(
                    Formula(
                        body,
                        display,
                        words,
                        "",
                        self.assume,
                        self.off or self.skip_next,
                        len(self.formulas) < suspect_until,
                    )
                )
                if display or any(each.text in ("=", "\\approx") for each in body):
                    self.skip_next = False
                ends = "".join(each.text for each in body[-6:]).rstrip(" \\,;").endswith(".")
                words += "@. " if ends else "@"
                for formula in waiting[-3:]:
                    formula.after += "@. " if ends else "@"
                waiting.append(self.formulas[-1])
