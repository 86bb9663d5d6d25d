"""Find the formulas of a document, with the words around each and the directives in force."""

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from symbolic.notes import lexer
from symbolic.notes.lexer import DIRECTIVE, PARAGRAPH, Token
from symbolic.notes.macros import spelled
from symbolic.notes.structure import ASKS, HEADINGS, Structure

DISPLAYS = "equation align alignat flalign gather multline eqnarray displaymath dmath IEEEeqnarray"
_CLOSING = {"$": "$", "$$": "$$", "\\(": "\\)", "\\[": "\\]", "\\begin math": "\\end math"} | {
    f"\\begin {name}{star}": f"\\end {name}{star}"
    for name in DISPLAYS.split()
    for star in ("", "*")
}
_WORDY = re.compile(r"[A-Za-z]{2,}\s+[A-Za-z]{2,}\s+[A-Za-z]{2,}|\$|\\[(\[]|\\begin|\\item")
_NO_DISPLAY = re.compile(
    r"document|frame|tabular\w*\*?|figure\*?|algo\w+|center|\w*picture|axis|scope"
)
_BLANKS = (" ", "~", "\\\\", "\\newline", PARAGRAPH)
_SIGNS = {"\\textsuperscript": "^", "\\textperthousand": "‰", "\\permil": "‰"}
_TITLE = re.compile(
    r"[\s*_]*(Worked )?([Ee]xample|Exercise|Problem|Question) \d+[*_ ]*"
)  # typed by hand
_PART = re.compile(  # up to its closing bracket
    r"(?:(?:^ ?|[.?!:;] )[*_]*\(?|@ \()([a-h]|i{1,3}|iv)$|^ ?[*_]*\((\d)$"
)
_OPENS_CASE = re.compile(r"[\s*_]*(If|When|For|Otherwise|Case|Suppose|Assume|Let|Now|But)\b")
_LOOKAHEAD = 3000  # tokens
_CONTEXT, _TITLE_LENGTH = 400, 120  # characters


def _leads_to_list(tokens: list[Token], at: int) -> bool:
    following = (t.text for t in tokens[at + 1 : at + 4] if t.text not in (" ", PARAGRAPH))
    return next(following, "").startswith(("\\begin", "\\listitem"))


def _title(tokens: list[Token], at: int) -> str:
    """The words of the heading that starts here: its argument, or else the rest of its line."""
    ahead = tokens[at + 1 : at + _TITLE_LENGTH]
    text = spelled(list(itertools.takewhile(lambda each: each.text != PARAGRAPH, ahead)))
    argument = re.match(r"[\s*]*(?:\[[^\]]*\]\s*)?\{((?:[^{}]|\{[^{}]*\})*)", text)
    line = spelled([each for each in ahead if each[1:] == tokens[at][1:]])
    return " ".join(re.sub(r"\\[a-zA-Z]+|[{}~]", " ", argument[1] if argument else line).split())


def _with_points(tokens: list[Token]) -> list[Token]:
    """Where the style has decimal commas, 1{,}125 is 1.125, and not a number over a thousand."""
    out: list[Token] = []
    for token in tokens:
        if token.text.isdecimal() and re.fullmatch(r"\d\{,\}", spelled(out[-4:])):
            out[-3:] = [token._replace(text=".")]
        out.append(token)
    return out


@dataclass
class Formula:
    tokens: list[Token]
    display: bool
    before: str = ""  # the words since the start of the paragraph
    after: str = ""
    assume: tuple[str, ...] = ()
    silent: bool = False
    suspect: str = ""  # why it may not be meant as true
    place: tuple[int, ...] = ()  # its section, environment and item
    paragraph: int = 0
    sentence: int = 0
    in_item: bool = False  # its paragraph is an item of a Markdown list
    panel: tuple[int, ...] = ()  # its slide, definition or typed part
    previous: str = ""  # the formulas on each side, where only space stands between
    following: str = ""
    titles: str = ""  # the headings that it stands under, in lower case
    may_be_task: bool = False  # its environment may be an exercise


def _rounding_number(before: str, body: list[Token], after: list[Token]) -> str:
    """The number of "to the nearest $50$" or "to $2$ decimal places", which belongs to the words."""
    number = "".join(each.text for each in body[:20]).strip()
    if not re.fullmatch(r"\d+(\.\d+)?", number):
        return ""
    following = "".join(each.text for each in after)
    is_count = re.match(r"[\s~]*(d\.? ?p\b|decimal place|s\.? ?f\b|sig(nif|\.|\b))", following)
    return number if is_count or before.endswith("nearest ") else ""


@dataclass
class Scanner:
    warnings: list[str]
    formulas: list[Formula] = field(default_factory=list)
    silenced: set[tuple[str, int]] = field(default_factory=set)
    assume: tuple[str, ...] = ()
    off: bool = False
    skip_next: bool = False
    decimal_mark: str = "."

    def _obey(self, token: Token, inside: bool) -> None:
        where, word, rest = lexer.order(token)
        if word in ("ignore", "skip"):
            if where == "here" or inside:
                self.silenced.add((token.file, token.line + (where == "next")))
            else:
                self.skip_next = True
        elif word in ("off", "on"):
            self.off = word == "off"
        elif word == "assume":
            self.assume = lexer.entries(rest)
            last = self.formulas[-1] if self.formulas else None
            if where == "here" and last and last.tokens and last.tokens[-1][1:] == token[1:]:
                last.assume = self.assume
        elif word == "style" and (marks := re.findall(r"\bdecimal_mark\s*=\s*([.,])", rest)):
            self.decimal_mark = marks[-1]
        elif word not in lexer.ORDERS:
            self.warnings.append(lexer.unknown(token))

    def _math(self, opening: Token, stream: Iterator[Token]) -> tuple[list[Token], Token | None]:
        """The tokens of one formula, and the start of the next if $a$$b$ ran two together."""
        closing = _CLOSING.get(opening.text, opening.text.replace("\\begin", "\\end"))
        tokens, depth = list[Token](), 0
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

    def _is_opening(self, tokens: list[Token], at: int) -> bool:
        """An environment that we do not know is a display if it holds a relation, and no words or dollars."""
        kind, _, name = tokens[at].text.partition(" ")
        if tokens[at].text in _CLOSING or kind != "\\begin" or _NO_DISPLAY.fullmatch(name):
            return tokens[at].text in _CLOSING
        inside = list(
            itertools.takewhile(
                lambda t: t.text != f"\\end {name}",
                map(tokens.__getitem__, range(at + 1, min(at + _LOOKAHEAD, len(tokens)))),
            )
        )
        text = re.sub(
            r"^\s*\[[^\]]*\]|\\(text\w*|mbox|label)\s*\{[^}]*\}|\\[a-zA-Z]+(?<!\\begin)(?<!\\item)\b",
            " ",
            spelled(inside),
        )
        return (
            at + len(inside) + 1 < len(tokens)
            and bool(re.search(r"=|\\approx", spelled(inside)))
            and "=" in text
            and not _WORDY.search(text)
        )

    def scan(self, expanded: Iterable[Token]) -> None:
        tokens, where = list(expanded), Structure()
        numbered = enumerate(tokens)
        stream = (token for _, token in numbered)
        words, sentence, in_item = "", 0, False
        waiting: list[Formula] = []  # for the words that follow them
        touching: Formula | None = None  # the last one, while only space has followed it
        for at, token in numbered:
            opening: Token | None = token if self._is_opening(tokens, at) else None
            if opening is None and token.text not in _BLANKS:
                touching = None
            if token.text.startswith(DIRECTIVE):
                self._obey(token, inside=False)
            elif opening is None and (
                token.text in (PARAGRAPH, "\\listitem") or where.meet(token.text)
            ):
                introduced = words.rstrip()[-1:] == ":"  # a colon introduces what follows the break
                in_item = token.text == "\\listitem"
                if token.text in HEADINGS:
                    where.entitle(_title(tokens, at))
                hanging = token.text == PARAGRAPH and words.rstrip()[-1:] not in ".?!"
                where.new_paragraph(
                    introduced
                    or token.text == "\\listitem"
                    or words.rstrip()[-1:] == "?"
                    or _leads_to_list(tokens, at)
                )
                where.paragraph -= hanging or introduced
                if not introduced:
                    words, waiting, sentence = "", [], sentence + 1
            elif opening is None:
                text = " " if token.text[0] in "\\{}~" and token.text != "\\%" else token.text
                text = _SIGNS.get(token.text, text)
                text = "" if text.isspace() and words[-1:] in ("", " ") else text
                if text in (" ", "?", ".", ":", "*") and (asked := ASKS.search(words[-30:])):
                    where.ask(asked[0])
                if text in ".:)" and _TITLE.fullmatch(words):
                    where.meet("\\example")
                if text == ")" and (part := _PART.search(words)):
                    where.new_part(is_first=part[1] in ("a", "i") or part[2] == "1")
                    sentence += 1
                sentence += (
                    text == " "
                    and words[-1:] in ".?!"
                    and not re.search(r"\b(i\.e|e\.g)\.$", words[-5:])
                )
                words = words[-_CONTEXT:] + text
                for formula in waiting:
                    formula.after += text
                waiting = [each for each in waiting if len(each.after) < _CONTEXT // 2][-3:]
            while opening is not None:
                display = opening.text not in ("$", "\\(", "\\begin math")
                body, opening = self._math(opening, stream)
                body = _with_points(body) if self.decimal_mark == "," else body
                end = at + len(body) + 2
                if number := _rounding_number(words, body, tokens[end : end + 20]):
                    words += number
                    for formula in waiting:
                        formula.after += number
                    continue
                silent = self.off or self.skip_next
                where.ask_in_header(words)
                self.formulas.append(
                    Formula(
                        body,
                        display,
                        words,
                        "",
                        self.assume,
                        silent,
                        where.doubt,
                        where.place,
                        where.paragraph,
                        sentence,
                        in_item,
                        where.panel,
                        titles=where.titles,
                        may_be_task=where.may_be_task,
                    )
                )
                if touching:
                    touching.following = spelled(body)
                    self.formulas[-1].previous = spelled(touching.tokens)
                touching = self.formulas[-1]
                if display or any(each.text in ("=", "\\approx") for each in body):
                    self.skip_next = False
                ends = "".join(each.text for each in body[-6:]).rstrip(" \\,;").endswith(".")
                if display:  # its full stop is often left off, but the capital after it is not
                    ends |= bool(_OPENS_CASE.match("".join(t.text for t in tokens[end : end + 20])))
                mark, sentence = "@. " if ends else "@", sentence + ends
                words += mark
                for formula in waiting[-3:]:
                    formula.after += mark
                waiting.append(self.formulas[-1])
