"""Split a formula into chains such as a = b = c, across its rows and columns."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from symbolic.notes.cleaning import (
    GAPS,
    OPERATORS,
    RELATIONS,
    SPACES,
    TEXTS,
    cleaned,
    group_end,
    starts_with,
)
from symbolic.notes.gaps import NARROW, with_quads, without_step_rows
from symbolic.notes.lexer import Token
from symbolic.notes.macros import spelled

_ARROWS = set(
    r"\Rightarrow \Leftrightarrow \Longrightarrow \Longleftrightarrow \implies \iff"  # noqa: SIM905
    r" \therefore ⇒ ⇔".split()
)
_IMPLICATIONS = _ARROWS | set(r"\Leftarrow \land \lor \wedge \vee \forall \exists".split())  # noqa: SIM905
_CONNECTIVE = re.compile(
    r"\W*(and|or|for|if|when|where|with|so|since|by|because|as|then|thus|hence|but|i\.e|provided"
    r"|to (?=\d|the nearest|\w+ (?:dec|sig|places))|correct to|rounded)\b|\s*[(\[,.;]"
)
_BLANK = re.compile(
    r"(?P<gap>(?:\s|&|\\q?quad|\\hfill|\\narrowgap)+)d?[A-Za-z]'*(?:\([a-z]\))?\s*(?:(?P<aligned>&\s*=(?!\s*&))|=)"
)
_PERIOD = re.compile(r"\d+,\(\d+\)(?!\^)")  # 0,(3) is one number, which recurs
_NAME = re.compile(r"\\?[A-Za-z]+(_\w)?(\(.*\))?|\\text.*")
_CASES = {f"\\{end} {d}cases": f"\\{end}{{cases}}" for end in ("begin", "end") for d in ("", "d")}
_OPEN, _CLOSE = {"{", "(", "[", "\\{", "\\left"}, {"}", ")", "]", "\\}", "\\right"}


@dataclass
class Side:
    tokens: list[Token] = field(default_factory=list)
    doubt: str = ""  # why this may not be the whole side
    is_cut: bool = False  # it is one term of a ratio

    def solid(self) -> list[Token]:
        return [token for token in self.tokens if token.text not in SPACES]

    def text(self) -> str:
        tokens = list(self.tokens)
        while tokens and (
            tokens[-1].text in SPACES
            or (tokens[-1].text == "." and not spelled(tokens[-3:]).endswith(("...", "\\right.")))
        ):
            tokens.pop()
        while tokens and tokens[0].text in SPACES:
            tokens.pop(0)
        return re.sub(r"\s+", " ", spelled(tokens))


@dataclass(eq=False)
class Chain:
    sides: list[Side] = field(default_factory=lambda: [Side()])
    signs: list[Token] = field(default_factory=list)
    remark: str = ""  # words, or a modulus, that qualify it
    lead: str = ""  # the words just before it, inside a display
    modulus: str = ""
    implied: bool = False  # it is joined to another statement by an arrow
    is_drawn: bool = False  # an arrow leads to it
    opens_row: bool = False  # of a display, below the first


class _Splitter:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = with_quads(without_step_rows(cleaned(tokens)), RELATIONS)
        self.chains = [Chain()]
        self.notes: list[Chain] = []  # the relations in margin notes
        self.aligned: list[
            Chain
        ] = []  # those with a sign on the alignment in the row above, left to right
        self.row: list[Chain] = []  # and in this row
        self.soft = False  # was the last break one that may have cut a side in two?

    @property
    def side(self) -> Side:
        return self.chains[-1].sides[-1]

    def next_solid(self, at: int) -> str:
        skipped = SPACES | GAPS
        return next(
            (
                self.tokens[i].text
                for i in range(at, len(self.tokens))
                if self.tokens[i].text not in skipped
            ),
            "",
        )

    def cut(self, soft: bool = False, implied: bool = False) -> None:
        last = self.chains[-1]
        if not last.signs and not self.side.solid():
            last.implied |= implied
            self.soft &= soft
            if implied and len(self.chains) > 1:
                self.chains[-2].implied = True
            return
        if (
            self.soft
            and not last.signs
            and len(self.chains) > 1
            and not self.side.text().startswith("(")
        ):
            self.chains[-2].sides[-1].doubt = "the side may go on after a break"
        last.implied |= implied
        self.chains.append(Chain(implied=implied))
        self.soft = soft

    def goes_on(self, at: int, new_row: bool) -> bool:
        """Does what follows a gap or a line break continue the chain?"""
        solid, following = self.side.solid(), self.next_solid(at)
        if not solid or solid[-1].text in OPERATORS or following in RELATIONS:
            return True
        if following in OPERATORS and new_row:  # a row such as -x &= 3 is an equation of its own
            row = re.split(r"\\\\", spelled(self.tokens[at : at + 200]))[0]
            sign = re.match(r"\s*-[^&=<>]*&\s*(\\[a-z]+|.)", row)
            return not (sign and sign[1] in RELATIONS)
        return following in OPERATORS

    def may_be_note(self, at: int) -> bool:
        """After a wide gap in its row, the -3 of 2x + 3 &= 7 && -3 may name the next step."""
        solid = self.side.solid()
        if not (self.chains[-1].signs and solid) or solid[-1].text in OPERATORS:
            return False
        before = (self.tokens[i].text for i in range(at - 1, -1, -1))
        gap = list(itertools.takewhile(lambda text: text in SPACES | GAPS | {"\\\\"}, before))
        is_wide = [text for text in gap if text in GAPS] != ["&"]
        return is_wide and "\\\\" not in gap and self.next_solid(at) in OPERATORS

    def is_blank(self, at: int) -> bool:
        r"""Is a side left empty, before the next equation of its row, as in u = \qquad v = x?"""
        behind = spelled(self.tokens[max(at - 6, 0) : at]).replace(" ", "")
        found = _BLANK.match(spelled(self.tokens[at : at + 40]))
        if not found or not behind.endswith("="):
            return False
        # An eqnarray has an & on both sides of each sign.
        is_column = behind.endswith("&=") and "&" in found["gap"] and bool(found["aligned"])
        return is_column or "\\" in found["gap"]

    def starts_name(self, at: int) -> bool:
        """Is what follows a side such as \\text{Var}(X) or \\text{area} &= ..., and no remark?"""
        ahead = spelled(self.tokens[at : at + 60])
        name = re.match(r"\s*\\[a-z]+\s*\{([\w ]{1,30})\}(?:[(\[_^]|\\left|\s*&?\s*=)", ahead)
        return bool(name and not _CONNECTIVE.match(name[1]))

    def words(self, at: int) -> int:
        """Words that explain or join are dropped; any others, such as units, stay in the side."""
        end = group_end(self.tokens, at + 1)
        if self.tokens[at].text == "\\parbox":
            end = group_end(
                self.tokens,
                group_end(self.tokens, end) if starts_with(self.tokens, at + 1, "[") else end,
            )
        said = re.sub(r"\\[a-zA-Z]+|[{}]", " ", spelled(self.tokens[at + 1 : end]))
        previous = next(
            (
                self.tokens[i].text
                for i in range(at - 1, -1, -1)
                if self.tokens[i].text not in SPACES
            ),
            "&",
        )
        apart = (
            previous in GAPS
            and (previous == "&" or len(said.split()) > 1)
            and self.next_solid(end) not in RELATIONS
        )
        unfinished = self.chains[-1].signs and not self.side.solid()
        following = next((t.text for t in self.tokens[end : end + 3] if t.text != " "), "")
        is_name = (
            not self.side.solid()
            and not said.rstrip().endswith(":")
            and following in (*_OPEN, *OPERATORS, "_", "^")
        )
        is_connective = _CONNECTIVE.match(said) and not (
            is_name and len(said.split()) == 1 and said == said.strip()
        )
        if previous == "\\\\" and said.rstrip().endswith(":") and not unfinished:
            self.cut()  # a label starts a new statement, whatever the row above ended in
        if said.strip() and (unfinished or not (is_connective or (apart and not is_name))):
            self.side.tokens += self.tokens[at:end]
        elif said.strip():
            self.chains[-1].remark += said
            row_end = next(
                (i for i in range(end, len(self.tokens)) if self.tokens[i].text == "\\\\"),
                len(self.tokens),
            )
            if self.side.solid() and (previous == "&" or self.next_solid(row_end + 1) in RELATIONS):
                return self.margin(said, end, row_end)
            if self.next_solid(end) not in ("\\\\", ""):
                self.cut()
                self.chains[-1].lead = said
        return end

    def margin(self, said: str, start: int, end: int) -> int:
        """The rest of the row is a note. It is no part of the calculation, which may go on below."""
        for chain in _Splitter(self.tokens[start:end]).split():
            chain.lead = chain.lead or said
            self.notes.append(chain)
        return end

    def sign(self, at: int) -> None:
        """A sign that starts its column goes on with the chain above it."""
        before = [t.text for t in self.tokens[max(at - 12, 0) : at] if t.text not in SPACES]
        starts_column = before[-2:] in (["\\\\", "&"], ["&", "&"]) or before[-1:] == ["\\\\"]
        above = self.aligned[len(self.row) :]
        has_own_side = not self.chains[-1].signs and self.side.solid()
        if (
            starts_column
            and not has_own_side
            and above
            and above[0] is not self.chains[-1]
            and len(self.aligned) > 1 - (not self.row)
        ):
            self.chains.remove(above[0])
            self.chains.append(above[0])
        if before[-1:] == ["&"] and self.chains[-1] not in self.row:
            self.row.append(self.chains[-1])
        self.chains[-1].signs.append(self.tokens[at])
        self.chains[-1].sides.append(Side())

    def split(self) -> list[Chain]:
        tokens, at, depth, sized = self.tokens, 0, 0, False
        in_cases = False
        while at < len(tokens):
            token, text = tokens[at], tokens[at].text
            if not depth and text in TEXTS:
                at = self.words(at)
                continue
            at += 1
            digits = (
                at > 1
                and at < len(tokens)
                and tokens[at - 2].text.isdigit()
                and tokens[at].text.isdigit()
            )
            if text == "\\\\" and depth and self.next_solid(at) in RELATIONS:
                depth = 0  # a bracket was left open
            if text in _CASES:
                in_cases = text.startswith("\\begin")
                token = token._replace(text=_CASES[text])
            if text in ("\\\\", "&") and depth and not in_cases:
                self.side.tokens.append(token._replace(text=" "))
            elif depth or text in _OPEN or text.startswith("\\begin"):
                opens, closes = (
                    text in _OPEN or text.startswith("\\begin"),
                    text in _CLOSE or text.startswith("\\end"),
                )
                depth = depth if sized else max(depth + opens - closes, 0)
                sized = text in ("\\left", "\\right") or (sized and text == " ")
                self.side.tokens.append(token)
            elif sized:
                sized = text == " "
                self.side.tokens.append(token)
            elif text in RELATIONS:
                self.sign(at - 1)
                if self.is_blank(at):
                    self.cut()
            elif text in ("\\pmod", "\\mod"):
                self.chains[-1].remark += " modulo"
                start, at = at, group_end(tokens, at)
                self.chains[-1].modulus = spelled(tokens[start:at])
            elif text in _IMPLICATIONS:
                self.cut(implied=True)
                self.chains[-1].is_drawn = text in _ARROWS
            elif text == "," and _PERIOD.match(spelled(tokens[max(at - 2, 0) : at + 9])):
                self.side.tokens.append(token)
            elif text == ":" or (text in (",", ";") and not digits):
                if self.next_solid(at) not in ("\\\\", "", *TEXTS):
                    is_ratio = text == ":" and bool(self.side.solid())
                    is_ratio &= bool(re.match(r"[\d(]|\\(d?frac|sqrt)", self.next_solid(at)))
                    self.side.is_cut |= is_ratio
                    if text == ":":
                        self.side.doubt = "a colon may mean a ratio"
                    self.cut(soft=True)
                    self.side.is_cut = is_ratio
            elif text == "\\only":
                self.side.doubt = "it is shown on only some slides"
            elif text == "\\\\" or text in GAPS:
                if text == "\\\\":
                    self.aligned, self.row = self.row or self.aligned, []
                if self.may_be_note(at):
                    self.side.doubt = "what follows the gap may be a note in the margin"
                waits = self.next_solid(at) in ("\\\\", *TEXTS) and not self.starts_name(at)
                if not self.goes_on(at, text == "\\\\") and not waits:
                    is_named = _NAME.fullmatch(self.chains[-1].sides[0].text())
                    self.cut(soft=text != "\\\\" or self.next_solid(at) != "")
                    self.chains[-1].opens_row |= text == "\\\\"
                    if text == NARROW and is_named:  # as in P = 6 \;\; (0.5)^4 = 0.375
                        self.side.doubt = "the side may start before the gap"
            else:
                self.side.tokens.append(token)
        self.cut()
        return sorted(
            (c for c in (*self.notes, *self.chains) if c.signs), key=lambda c: c.signs[0].line
        )


def chains(tokens: list[Token]) -> Iterator[Chain]:
    if any(token.text in RELATIONS for token in tokens):
        for at in (i for i, token in enumerate(tokens) if token.text.endswith("intertext")):
            between = itertools.groupby(
                tokens[at : group_end(tokens, at + 1)], lambda t: t.text == "$"
            )
            for inline in [list(group) for is_mark, group in between if not is_mark][1::2]:
                yield from chains(inline)
        yield from _Splitter(tokens).split()
