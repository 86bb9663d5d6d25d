"""LaTeX that is only to be shown, laid out as its author typed it. No command is passed through."""

import re
from collections.abc import Callable
from dataclasses import replace

from symbolic.expr import tree
from symbolic.expr.tree import Expr
from symbolic.notation.printing import layout as L
from symbolic.notation.printing import symbols
from symbolic.notation.printing.layout import Box, Mark
from symbolic.notation.reading.parser import MAX_NESTING
from symbolic.notation.reading.tokens import ReadError

VALUE = re.compile(r"\{@(.*?)@\}")
_TOKEN = re.compile(r"\{@.*?@\}|\\[a-zA-Z]+|\\.|\.\.\.|\d+(?:\{,\}\d+)*(?:\.\d+)?|\S", re.DOTALL)
_SIGNS = {command: sign for sign, command in symbols.COMMANDS.items()} | {
    spelling: entry[0]
    for entry in (
        *(
            r"≤ \leq \leqslant",
            r"≥ \geq \geqslant",
            r"≠ \neq",
            r"< \lt",
            r"> \gt",
            r"→ \rightarrow",
        ),
        *(r"… \dots \dotsc ...", r"⋯ \dotsb", r"| \vert \lvert \rvert", r"‖ \| \lVert \rVert"),
        *(
            r"{ \{ \lbrace",
            r"} \} \rbrace",
            r"% \%",
            r"$ \$",
            r"# \#",
            r"& \&",
            r"_ \_",
            r": \colon",
        ),
        *(r"ε \varepsilon", r"φ \varphi", r"θ \vartheta", r"∅ \varnothing", r"∧ \land", r"∨ \lor"),
        *("− -", r"∗ * \ast", r"⟹ \Longrightarrow", r"⟺ \Longleftrightarrow", r"¬ \lnot"),
    )
    for spelling in entry.split()[1:]
}
_ACCENTS = symbols.ACCENTS | {"bar": "‾", "widehat": "^", "widetilde": "~"}
_PAIRS = dict(zip("([{⌊⌈⟨|‖", ")]}⌋⌉⟩|‖", strict=True))
_MATRICES = {"matrix": "", "smallmatrix": "", "pmatrix": "()", "bmatrix": "[]", "Bmatrix": "{}"}
_MATRICES |= {"vmatrix": "||", "Vmatrix": "‖‖"}
_LINES = ("align", "aligned", "split", "gather", "gathered", "equation")
_GAP = re.compile(r"\[[\d.]+\s*(?:pt|mm|cm|em|ex)\]")
_SILENT = re.compile(r"\\(!|(display|text)style|(no)?limits|[bB]igg?[lrm]?|nonumber|notag|middle)")
_ENDS = ("}", "&", "\\\\", "\\right", "\\end", "")
NOTHING, _INVISIBLE = L.Row(()), Mark("text", "\u200b")


def _is(box: Box | None, *kinds: str) -> bool:
    return isinstance(box, Mark) and box.kind in kinds


class _Typesetter:
    def __init__(self, text: str, value: Callable[[str], Expr], inline: bool) -> None:
        self.text, self.value, self.inline = text, value, inline
        self.at = self.depth = 0

    def error(self, cause: str) -> ReadError:
        return ReadError(cause, self.text, max(self.at - 1, 0))

    def peek(self) -> str:
        token = _TOKEN.search(self.text, self.at)
        return token[0] if token else ""

    def take(self, length: int | None = None) -> str:
        token = self.peek()[:length]
        self.at = self.text.index(token, self.at) + len(token)
        return token

    def expect(self, token: str) -> None:
        if self.take() != token:
            raise self.error(f"expected {token or 'the end of the formula'} here")

    def words(self) -> str:
        found = re.compile(r"\*?\s*\{((?:\{@.*?@\}|[^{}])*)\}").match(self.text, self.at)
        if found is None:
            raise self.error("expected words in braces")
        self.at = found.end()
        return re.sub(r"\\(\W)", r"\1", VALUE.sub(lambda m: str(self.value(m[1])), found[1]))

    def row(self, *ends: str) -> Box:
        items: list[Box] = []
        while (token := self.peek()) not in (*_ENDS, *ends):
            if token in ("\\over", "\\choose"):
                self.take()
                return L.Fraction(L.row(*items), self.row(*ends), token == "\\choose")
            if token in ("^", "_", "'"):
                items.append(self.scripted(items.pop() if items else NOTHING))
            elif VALUE.fullmatch(token):
                self.put(self.value(self.take()[2:-2]), items)
            elif (atom := self.atom()) != NOTHING or self.peek() in ("^", "_"):
                _append(items, atom)
        return L.row(*items)

    def put(self, e: Expr, items: list[Box]) -> None:
        """A value goes in as a person would write it: 2·3, (-2)^2, x - 3, and x for 1x."""
        following, last = self.peek(), items[-1] if items else None
        raised = following in ("^", "!")
        multiplies = (
            following[:1].isalnum()
            or following[:2] in ("(", "{@")
            or following in ("\\cdot", "\\times")
        )
        multiplies |= following[1:] in (*symbols.FUNCTIONS, "pi", "sqrt", "frac", "left")
        opens = last is None or last in _OPENERS or _is(last, "relation", "text")
        if isinstance(e, tree.Neg) and last == L.PLUS and not raised:
            items[-1], e = L.MINUS, e.arg
        if isinstance(e, tree.Add):
            is_closed = (
                not raised and not multiplies and following != "/" and (opens or last == L.PLUS)
            )
        elif isinstance(e, tree.Neg):
            is_closed = opens and not raised
        else:
            is_closed = not e.children or not (raised or last == L.SLASH)
        if e == tree.ONE and following.isalpha() and (opens or last in (L.PLUS, L.MINUS)):
            return
        box = L.layout(e, self.inline and not multiplies)
        box = box if is_closed else L.brackets(box)
        first = L.items_of(box)[0]
        is_number = _is(first, "number") or isinstance(first, L.Fraction)
        items += [L.DOT] * (is_number and _is(last, "number", "letter"))
        items += L.items_of(box)
        items += [L.DOT] * following[:1].isdigit()

    def scripted(self, base: Box) -> Box:
        parts: dict[str, Box] = {}
        primes = ""
        while self.peek() in ("^", "_", "'"):
            mark = self.take()
            if mark == "'":
                primes += "′"
            elif mark in parts:
                raise self.error("a double superscript or subscript: add braces")
            else:
                parts[mark] = self.argument(inline=True)
        below, above = parts.get("_"), parts.get("^")
        base = base if L.items_of(base) else _INVISIBLE
        if primes:
            above = L.row(Mark("sign", primes), above or NOTHING)
        if isinstance(base, L.Big):
            return L.Big(base.symbol, below or _INVISIBLE, above)
        if (
            isinstance(base, Mark)
            and base.text in ("lim", "max", "min", "sup", "inf")
            and not above
        ):
            return L.Big(base.text, below)
        return L.Script(base, below, above)

    def argument(self, inline: bool = False) -> Box:
        outer, self.inline = self.inline, self.inline or inline
        token = self.peek()
        if token in _ENDS:
            raise self.error("an argument is missing")
        if VALUE.fullmatch(token):
            box = L.layout(self.value(self.take()[2:-2]), self.inline)
        else:
            box = Mark("number", self.take(1)) if token[0].isdigit() else self.atom()
        self.inline = outer
        return box

    def atom(self) -> Box:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise self.error(f"the formula is nested more than {MAX_NESTING} deep")
        token = self.take()
        if token == "{":
            box = self.row()
            self.expect("}")
        elif token[0].isdigit() and token.isascii():
            box = Mark("number", token.replace("{,}", ","))
        elif token[0] == "\\" and token not in _SIGNS:
            box = self.command(token[1:])
        else:
            box = _sign(_SIGNS.get(token, token))
        self.depth -= 1
        return box

    def command(self, name: str) -> Box:
        if name in ("frac", "dfrac", "tfrac", "binom", "dbinom", "tbinom"):
            return L.Fraction(self.argument(True), self.argument(True), name.endswith("binom"))
        if name == "sqrt":
            index = None
            if self.peek() == "[":
                self.take()
                index = self.row("]")
                self.expect("]")
            return L.Root(self.argument(), index)
        if name in _ACCENTS:
            return L.Accent(self.argument(), _ACCENTS[name])
        if name in symbols.FUNCTIONS or name in ("Pr", "E", "P", "Var", "Cov", "lg", "deg"):
            return Mark("name", name)
        if name in ("text", "textrm", "textit", "textbf", "mbox"):
            return Mark("text", self.words())
        if name in ("operatorname", "mathrm", "mathsf"):
            word = self.words() if self.peek() in "{*" else self.take()
            return Mark("letter" if word in ("d", "e") else "name", word.strip())
        if name in ("mathbb", "mathcal", "mathbf", "mathit", "boldsymbol"):
            box = self.argument()
            styled = _SIGNS.get(f"\\{name}{{{box.text}}}") if isinstance(box, Mark) else None
            return Mark("letter", styled) if styled else box
        if name in (",", ":", ";", " ", "quad", "qquad"):
            return L.THIN if name in ",:" else Mark("text", " " * (2 * name.count("q") + 1))
        if name in ("bmod", "mod"):
            return Mark("text", " mod ")
        if name == "pmod":
            modulus = L.row(Mark("text", "mod "), self.argument())
            return L.row(Mark("text", " "), L.Fence("(", modulus, ")"))
        if name == "left":
            return self.fenced()
        if name == "begin":
            return self.environment(self.words().strip())
        if _SILENT.fullmatch(f"\\{name}"):
            return NOTHING
        raise self.error(f"\\{name} cannot be printed")

    def fenced(self) -> Box:
        left, body = self.take(), self.row()
        self.expect("\\right")
        left, right = (_SIGNS.get(sign, sign) for sign in (left, self.take()))
        if left in _PAIRS and right in _PAIRS.values() and (left == "|") == (right == "|"):
            return L.Fence(left, body, right)
        ends = [NOTHING if sign in "." else Mark("sign", sign[:1]) for sign in (left, right)]
        return L.row(ends[0], body, ends[1])

    def environment(self, name: str) -> Box:
        kind = name.removesuffix("*")
        if kind not in ("cases", "dcases", "array", *_MATRICES, *_LINES):
            known = "cases, a matrix, array, aligned or gathered"
            raise self.error(f"the environment {name} cannot be printed: use {known}")
        columns = self.words().replace(" ", "") if kind == "array" else ""
        outer, self.inline = self.inline, self.inline or kind in ("array", *_MATRICES)
        rows, self.inline = self.rows(name), outer
        count = max(map(len, rows))
        if kind.endswith("cases"):
            if any(len(row) != 2 for row in rows):
                raise self.error("expected & between each value and its condition")
            return L.Choices(tuple((value, when) for value, when in rows))
        if kind in _MATRICES and any(len(row) != count for row in rows):
            raise self.error("the rows of this matrix differ in length")
        if kind == "array" and (len(columns) < count or set(columns) - set("lcr")):
            raise self.error("an array takes l, c or r for each column, and no rules")
        cells = tuple((*row, *[NOTHING] * (count - len(row))) for row in rows)
        if kind in _LINES:
            return L.Grid(cells, ("rl" * count)[:count] if count > 1 else "c", is_lines=True)
        grid = L.Grid(cells, columns[:count] or "c" * count)
        ends = _MATRICES.get(kind)
        return L.Fence(ends[0], grid, ends[1]) if ends else grid

    def rows(self, name: str) -> list[list[Box]]:
        """The cells of an environment, up to its end."""
        rows = [[self.row()]]
        while self.peek() in ("&", "\\\\"):
            if self.take() == "&":
                rows[-1].append(self.row())
                continue
            if gap := _GAP.match(self.text, self.at):
                self.at = gap.end()
            if self.peek() != "\\end":
                rows.append([self.row()])
        self.expect("\\end")
        if self.words().strip() != name:
            raise self.error(f"expected \\end{{{name}}} here")
        return rows


def _sign(sign: str) -> Box:
    if sign == "~":
        return Mark("text", " ")
    kind = symbols.KINDS.get(sign, "letter" if sign.isalpha() else "sign")
    if kind == "big":
        return L.Big(sign, None)
    is_known = sign.isascii() or sign in symbols.KINDS or sign in symbols.COMMANDS
    return Mark(kind if is_known and sign not in '^"`' else "text", sign)


def _append(items: list[Box], atom: Box) -> None:
    """Brackets are paired as they close, so that a power stands on all that they hold."""
    last = items[-1] if items else None
    if atom == L.MINUS and (last is None or _is(last, "relation", "operator") or last in _OPENERS):
        atom = replace(L.MINUS, kind="sign")
    if isinstance(atom, Mark) and atom.kind == "sign" and atom.text in _PAIRS.values():
        for at in reversed(range(len(items))):
            opening = items[at]
            if (
                isinstance(opening, Mark)
                and opening.kind == "sign"
                and _PAIRS.get(opening.text) == atom.text
            ):
                body = L.row(*items[at + 1 :])
                items[at:] = [L.Fence(opening.text, body, atom.text)]
                return
            if opening in _OPENERS[:3]:
                break
    ends_factor = isinstance(last, L.Script | L.Fence) or _is(last, "letter", "number")
    is_factor = _is(atom, "letter", "name") or atom == _OPENERS[0]
    if (ends_factor and _is(atom, "name")) or (isinstance(last, L.Fraction) and is_factor):
        items.append(L.TIMES)  # which plain text needs, to keep them apart
    items.append(atom)


_OPENERS = [Mark("sign", sign) for sign in "([{,"]


def typeset(text: str, value: Callable[[str], Expr], inline: bool = True) -> Expr:
    """`value` says what stands for the inside of each {@...@}."""
    setter = _Typesetter(text, value, inline)
    box = setter.row()
    setter.expect("")
    return L.Typeset(text, box if L.items_of(box) else Mark("text", " "))
