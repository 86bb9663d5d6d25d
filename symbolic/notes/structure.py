"""Where in a document we are: its section, environment and item, and whether its statements are meant."""

import itertools
import re
from dataclasses import dataclass, field

from symbolic.notes.lexer import RULE

# Each closes those at its own level and below.
HEADINGS = {
    "\\chapter": 1,
    "\\section": 2,
    "\\subsection": 3,
    "\\subsubsection": 4,
    "\\paragraph": 5,
}
HEADINGS |= {"\\example": 6, "\\exercise": 6, "\\problem": 6, "\\theorem": 6}
_ITEMS = (
    "\\item",
    "\\question",
    "\\part",
    "\\subpart",
    "\\choice",
    "\\CorrectChoice",
    "\\correctchoice",
)
_LISTS = re.compile(
    r"itemize|enumerate|description|questions|(sub)?parts|(onepar)?(choices|checkboxes)|tasks"
)
_OPEN = re.compile(
    r"document|frame|block|center|flush\w+|figure\*?|table\*?|minipage|columns?|defi?n?|definition|notation|multicols"
)
_PANELS = re.compile(r"frame|defi?n?|definition")
_WORKED = re.compile(r"(c?proof|soln?|solution\w*|answer|example|eg)\*?", re.IGNORECASE)
_ANSWERS = re.compile(r"c?proof|sol(ution|n)?|answer", re.IGNORECASE)
ASKS = re.compile(
    r"\b(?:(what.s|what is) wrong|(find|spot|identify|explain|correct) the (flaw|error|mistake|slip)|true or false"
    r"|true/false|which (one )?of (the following|these)|(?-i:Which) (one )?(is|are) (correct|true|right)"
    r"|(prove or disprove|decide whether|determine whether|is it true)|(common|typical) (errors|mistakes))",
    re.IGNORECASE,
)

_MISTAKE = r"(mistake|misconception|pitfall|blunder)s?|fallac(y|ies)|wrong|incorrect"
_TITLE_OF_MISTAKES = re.compile(
    rf"\b({_MISTAKE}|(common|typical|frequent) (\w+ )?errors?|errors to avoid|error analysis)\b",
    re.IGNORECASE,
)
_COLUMN_OF_MISTAKES = re.compile(
    rf"\b({_MISTAKE})[\s*_]*[|&]|[|&][\s*_]*({_MISTAKE})\b", re.IGNORECASE
)


@dataclass
class _Level:
    number: int
    name: str  # a heading, an item, or an environment
    doubt: str = ""
    title: str = ""


@dataclass
class Structure:
    levels: list[_Level] = field(default_factory=list)
    paragraph: int = 0
    asked: str = ""  # a question in this paragraph about what is true
    closed: _Level | None = None  # the environment that has just ended
    rule: int = -1  # the number of the last line across the page
    parts: tuple[int, ...] = ()  # those typed in running text, as "(b)" is
    numbers: "itertools.count[int]" = field(default_factory=itertools.count)

    @property
    def place(self) -> tuple[int, ...]:
        """What is defined at one place holds wherever that place starts the path."""
        return tuple(each.number for each in self.levels if not _OPEN.fullmatch(each.name))

    @property
    def panel(self) -> tuple[int, ...]:
        """The slide, definition or typed part. What it names outlasts it, but its cases do not."""
        panels = (each.number for each in self.levels if _PANELS.fullmatch(each.name))
        return self.rule, *sorted((*panels, *self.parts))

    @property
    def titles(self) -> str:
        return ". ".join(each.title for each in self.levels if each.title).lower()

    @property
    def may_be_task(self) -> bool:
        """Any environment may be an exercise, unless it is known to hold working or only to lay out."""
        names = (each.name for each in reversed(self.levels) if not each.name.startswith("\\"))
        innermost = next((name for name in names if not _OPEN.fullmatch(name)), "")
        return bool(innermost) and not _WORKED.fullmatch(innermost)

    @property
    def doubt(self) -> str:
        return self.asked or next((each.doubt for each in self.levels if each.doubt), "")

    def ask(self, cue: str) -> None:
        """It holds to the end of its item or exercise; in plain text, of its paragraph and the list after it."""
        self.asked = f"the text asks '{cue}'"
        inner = self.levels[-1] if self.levels else None
        if inner and inner.name not in HEADINGS and inner.name != "document":
            inner.doubt = self.asked

    def entitle(self, title: str) -> None:
        """A heading such as "Common errors" is about its whole section."""
        self.levels[-1].title = title
        parts = (re.sub(r"^[\W\d]*(Some )?", "", part) for part in re.split(r"[:–—]| -", title))
        asked = next(filter(None, map(ASKS.match, parts)), None)
        if found := asked or _TITLE_OF_MISTAKES.search(title):
            self.levels[-1].doubt = f"the heading says '{found[0]}'"

    def ask_in_header(self, words: str) -> None:
        """The words before the first formula of a table may head a column "Wrong"."""
        if "@" not in words and (found := _COLUMN_OF_MISTAKES.search(words)):
            self.ask(found[0].strip("|&*_ "))

    def new_paragraph(self, introduced: bool) -> None:
        self.paragraph += 1
        self.asked = self.asked if introduced else ""

    def new_part(self, is_first: bool) -> None:
        outer = self.parts if is_first else self.parts[:-1]
        self.parts = (*outer, next(self.numbers))

    def meet(self, text: str) -> bool:
        """Follow one command. Does it start something new?"""
        kind, _, name = text.partition(" ")
        levels = self.levels
        if text == RULE:
            self.rule = next(self.numbers)
        elif text in HEADINGS:
            while levels and HEADINGS.get(levels[-1].name, 0) >= HEADINGS[text]:
                levels.pop()
            levels.append(_Level(next(self.numbers), text))
        elif text in _ITEMS and (text != "\\part" or any(each.name == "parts" for each in levels)):
            if levels and levels[-1].name in _ITEMS:
                levels.pop()
            if (
                levels
                and levels[-1].name.endswith(("choices", "checkboxes"))
                and text != "\\choice"
            ):
                for each in levels:
                    each.doubt = ""
            levels.append(
                _Level(
                    next(self.numbers), text, "it is one of several options" * (text == "\\choice")
                )
            )
        elif kind == "\\begin":
            goes_on = self.closed and _ANSWERS.fullmatch(name)
            levels.append(
                _Level(self.closed.number, name, self.closed.doubt)
                if goes_on and self.closed
                else _Level(next(self.numbers), name, self.asked)
            )
            if name in ("quote", "quotation"):
                levels[-1].doubt = "it is quoted"
        elif kind == "\\end" and any(each.name == name for each in levels):
            while (level := levels.pop()).name != name:
                continue
            self.closed = self.closed if _LISTS.fullmatch(name) else level
        else:
            return False
        self.closed = None if text in HEADINGS else self.closed
        self.asked = ""
        return not _OPEN.fullmatch(name) or name == "frame"
