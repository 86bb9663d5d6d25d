"""The width of a document's text at each place, from its class, its options and its environments."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from symbolic.documents.lengths import Lengths
from symbolic.pages.style import POINTS

MM, INCH = POINTS["mm"], POINTS["in"]
PAPERS = {
    "a3paper": (297, 420),
    "a4paper": (210, 297),
    "a5paper": (148, 210),
    "a6paper": (105, 148),
    "b5paper": (176, 250),
    "b6paper": (125, 176),
    "legalpaper": (215.9, 355.6),
    "letterpaper": (215.9, 279.4),
    "executivepaper": (184, 267),
}
SLIDES = {"169": 160, "1610": 160, "149": 140, "141": 148.5, "54": 125, "32": 135, "2013": 140}
_STANDARD = {10: 345, 11: 360, 12: 390}  # points across an article, for each size of type
_SIDEBAR = re.compile(
    r"\\use(outer)?theme(\[.*?\])?\{(Berkeley|PaloAlto|Goettingen|Marburg|Hannover|Bergen|sidebar)\}"
)
_LISTS = re.compile(
    r"itemize|enumerate|description|questions|(sub)?parts|solution|tcolorbox|mdframed"
)
_SET = re.compile(
    r"\\(?:(setlength|addtolength)\s*\{?(\\[A-Za-z]+)\}?\s*\{([^}]*)\}"
    r"|textwidth\s*=?\s*([\d.]+\s*(?:[a-z]{2}|\\paperwidth)))"
)
_GAP = re.compile(r"\\setlength\s*\{?\\columnsep\}?\s*\{([^}]*)\}")
_SLIDE_MARGIN = re.compile(r"text margin (left|right)\s*=([^,}]*)")
_KEYS = r"\s*\{((?:\{[^}]*\}|[^}])*)\}"
LAYOUTS = ("\\twocolumn", "\\onecolumn", "\\newgeometry", "\\restoregeometry")
_ARGUMENT = re.compile(r"\s*(?:\[[^\]]*\]\s*)*\{([^}]*)\}")
_ACROSS = ("\\textwidth", "\\linewidth", "\\columnwidth", "\\hsize")


def front_matter(text: str) -> str:
    """The YAML at the top of Markdown. Dashes with a blank line after them are only a rule."""
    found = re.match(r"--- *\n(?! *\n).*?\n(---|\.\.\.) *(\n|\Z)", text, re.DOTALL)
    return found[0] if found else ""


def _options(text: str) -> dict[str, str]:
    pairs = (each.partition("=") for each in re.findall(r"(?:\{[^}]*\}|[^,])+", text))
    return {key.strip(): value.strip(" {}") for key, _, value in pairs}


def _is_on(options: Mapping[str, str], key: str) -> bool:
    return options.get(key, "false") != "false"


def _paper(options: Mapping[str, str], lengths: Lengths) -> float:
    """Its width. The last option that gives a size counts."""
    across, down = (x * MM for x in PAPERS["a4paper"])
    for key, value in options.items():
        if size := PAPERS.get(value if key in ("paper", "papername") else key):
            across, down = (x * MM for x in size)
        elif key in ("paperwidth", "papersize"):
            across = down = lengths.needed(value.split(",")[0]) or across
    return down if _is_on(options, "landscape") else across


def _by_geometry(options: Mapping[str, str], paper: float, lengths: Lengths) -> float:
    left = right = text = None
    length = lengths.needed
    paper -= length(options.get("bindingoffset", "")) or 0
    for key, value in options.items():
        first, *others = value.split(",")
        if key in ("textwidth", "width", "total", "text", "body"):
            text = length(first)
        elif key in ("scale", "hscale"):
            with suppress(ValueError):
                text = paper * float(value.split(",")[0])
        elif key in ("margin", "hmargin"):
            left = length(first)
            right = length(others[0]) if others and key == "hmargin" else left
        elif key in ("left", "lmargin", "inner"):
            left = length(first)
        elif key in ("right", "rmargin", "outer"):
            right = length(first)
    margins = [each for each in (left, right) if each is not None]
    width = text or (paper - 2 * sum(margins) / len(margins) if margins else 0.7 * paper)
    has_notes = _is_on(options, "includemp") or _is_on(options, "includeall")
    if has_notes and options.keys().isdisjoint(("textwidth", "text", "body")):
        width -= length(options.get("marginparwidth", options.get("marginpar", ""))) or 65
        width -= length(options.get("marginparsep", "")) or 11
    return width


@dataclass
class Page:
    size: float = 10
    widths: list[tuple[str, float]] = field(default_factory=lambda: [("", _STANDARD[10])])
    paper: float = 210 * MM
    usual: float = _STANDARD[10]  # across all the columns, as the preamble has it
    across: float = _STANDARD[10]  # the same, at this place
    columns: int = 1
    gap: float = 10
    known: dict[str, float] = field(default_factory=dict)  # the lengths that the preamble sets
    unread: dict[int, str] = field(default_factory=dict)  # each under its place in `widths`
    depth: int = 0  # in braces
    boxes: list[list[int]] = field(default_factory=list)  # each one's depth, and arguments to come

    @classmethod
    def of_markdown(cls, text: str) -> "Page":
        """As pandoc sets it for LaTeX, which is narrower than a web page."""
        front = front_matter(text)
        if re.search(r"beamer|revealjs|pptx", front):
            return cls(11, [("", 108 * MM)])
        size = re.search(r"^\s*fontsize:\W*(1[012])pt", front, re.MULTILINE)
        return cls(int(size[1]), [("", _STANDARD[int(size[1])])]) if size else cls()

    @classmethod
    def of_latex(cls, name: str, packages: Mapping[str, str], preamble: str) -> "Page":
        """`packages` has the options of the class and of each package."""
        calls = re.findall(r"\\geometry" + _KEYS, preamble)
        geometry = _options(",".join([packages.get("geometry", ""), *calls]))
        options = _options(packages.get(name, ""))
        sizes = re.findall(r"\b(\d\d?)pt", packages.get(name, ""))
        size = int(sizes[-1]) if sizes else 11 if name.startswith(("beamer", "scr")) else 10
        lengths = Lengths({"em": size})
        for command, register, braced, _ in _SET.findall(preamble):  # geometry may name these
            if command == "setlength" and (points := lengths.points(braced)) is not None:
                lengths.known[register] = points
        paper = lengths.known["\\paperwidth"] = _paper(options | geometry, lengths)
        columns = 2 if "twocolumn" in options else 1
        if name == "beamer":
            margins = dict(_SLIDE_MARGIN.findall(preamble))
            width = SLIDES.get(options.get("aspectratio", ""), 128) * MM
            width -= sum(lengths.needed(margins.get(x, "")) or 10 * MM for x in ("left", "right"))
            width -= 70 if _SIDEBAR.search(preamble) else 0
        elif "geometry" in packages:
            width = _by_geometry(geometry, paper, lengths)
        elif name == "exam" or "fullpage" in packages:
            width = paper - 2 * INCH
        elif name.startswith("scr") and "DIV" not in options:
            width = paper * (0.62 if size < 11 else 0.7)
        else:
            usual = 360 if name.startswith("ams") else _STANDARD.get(size, 345)
            width = min(columns * usual, paper - 2 * INCH)
        for command, register, braced, bare in _SET.findall(preamble):
            lengths.known["\\textwidth"] = width
            is_ours = bare or register == "\\textwidth"
            if is_ours and (points := lengths.needed(braced or bare)) is not None:
                width = width + points if command == "addtolength" else points
        if _is_on(geometry, "twocolumn") or re.search(r"\\twocolumn\b", preamble):
            columns = 2
        gaps = [geometry.get("columnsep", ""), *_GAP.findall(preamble)]
        page = cls(max(size, 5), paper=paper, usual=width, across=width, columns=columns)
        page.gap = lengths.points(gaps[-1]) or 10
        page.known, page.unread = lengths.known, {0: lengths.unread}
        page.widths = [("", page._one_of(columns, width))]
        return page

    def _one_of(self, columns: int, width: float) -> float:
        return (width + self.gap) / columns - self.gap

    def lay_out(self, command: str, following: str) -> None:
        """Obey one of LAYOUTS."""
        if command == "\\restoregeometry":
            self.across = self.usual
        elif command == "\\newgeometry":
            keys = re.match(_KEYS, following)
            lengths = Lengths(self.known)
            self.across = _by_geometry(_options(keys[1] if keys else ""), self.paper, lengths)
            self.unread[0] = lengths.unread or self.unread.get(0, "")
        else:
            self.columns = 2 if command == "\\twocolumn" else 1
        change = self._one_of(self.columns, self.across) - self.widths[0][1]
        self.widths = [(name, width + change) for name, width in self.widths]

    @property
    def width(self) -> float:
        return max(self.widths[-1][1], 50 * MM)

    @property
    def doubt(self) -> str:
        """A length that the width here depends on, and that could not be worked out."""
        return next((x for at, x in self.unread.items() if x and at < len(self.widths)), "")

    def is_within(self, names: Collection[str]) -> bool:
        return any(name in names for name, _ in self.widths)

    def begin(self, name: str, following: str) -> None:
        """`following` is the text after the environment's name."""
        width, argument = self.widths[-1][1], _ARGUMENT.match(following)
        given = argument[1] if argument else ""
        lengths = Lengths(self.known | dict.fromkeys(_ACROSS, width))
        if name in ("minipage", "column", "parbox"):
            width = lengths.needed(given) or width
        elif name.startswith("multicols") and given in tuple("23456"):
            width = self._one_of(int(given), width)
        elif name in ("quote", "quotation", "abstract"):
            width -= 5 * self.size
        elif _LISTS.fullmatch(name):
            width -= 2.5 * self.size
        self.unread[len(self.widths)] = lengths.unread
        self.widths.append((name, width))

    def parbox(self, following: str) -> None:
        if _ARGUMENT.match(following):
            self.begin("parbox", following)
            self.boxes.append([self.depth, 2])

    def brace(self, mark: str) -> None:
        """A \\parbox ends with its second argument."""
        self.depth += 1 if mark == "{" else -1
        if mark == "}" and self.boxes and self.boxes[-1][0] == self.depth:
            self.boxes[-1][1] -= 1
            if not self.boxes[-1][1]:
                self.boxes.pop()
                self.end("parbox")

    def column(self, following: str) -> None:
        """Beamer's \\column ends the one before."""
        if self.widths[-1][0] == "column":
            self.widths.pop()
        self.begin("column", following)

    def end(self, name: str) -> None:
        while any(each == name for each, _ in self.widths[1:]) and self.widths.pop()[0] != name:
            continue
