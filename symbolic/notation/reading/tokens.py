"""Split LaTeX or plain text into one kind of token, keeping each one's position."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from typing import NamedTuple

from symbolic.expr.errors import InputError
from symbolic.expr.functions import FUNCTIONS
from symbolic.notation.letters import GREEK
from symbolic.notation.reading import spellings
from symbolic.notation.reading.conventions import Convention

_LETTERS = {name: name for name in GREEK} | {symbol: name for name, symbol in GREEK.items()}
_LETTERS |= {"lambda": "lamda", "Lambda": "Lamda", "µ": "mu", "ell": "l", "partial": "d", "∂": "d"}
_LETTERS |= {"ⅆ": "d", "ⅇ": "e", "ϕ": "phi", "ϵ": "epsilon", "ϑ": "theta", "∆": "Delta"}
_LETTERS |= {f"var{name}": name for name in ("epsilon", "phi", "theta", "rho")}


def _spellings(table: dict[str, str]) -> dict[str, str]:
    return {spelling: meaning for meaning, all_ in table.items() for spelling in all_.split()}


NAMES = _spellings(
    {name: f"{name} {each.spellings}" for name, each in FUNCTIONS.items() if name != "rho"}
) | _spellings(
    {
        "lg": "lg",
        "csc": "cosec",
        "csch": "cosech",
        "tan": "tg",
        "cot": "ctg cotan",
        "atan": "arctg",
        "arccot": "acot arcctg",
        "acsc": "arccosec",
        "cases": "cases Piecewise",
        "maximise": "maximise maximize",
        "minimise": "minimise minimize",
        "sum": "sum Sum summation",
        "product": "product Product prod",
        "integral": "Integral integral integrate int",
        "limit": "Limit limit lim",
        "derivative": "Derivative derivative diff",
    }
)
# These are names only before a bracket.
TASKS = _spellings(
    {"expand": "expand", "factor": "factor factorise factorize", "series": "series taylor"}
)
_ANY_CASE = {name for name in (*NAMES, "pi") if name.islower()} - {"ff", "rf", "lg", "tg"}
_UNSUPPORTED = "sgn sign det arg sup dim deg sinc cis round trunc Re Im Li Si Ci Ei".split()  # noqa: SIM905
_MISTAKEN = {"In": "ln", "sh": "sinh", "ch": "cosh", "th": "tanh", "sen": "sin", "sqr": "sqrt"}
_SIGNS = _spellings(
    {
        "-": "− – —",
        "*": r"× · ⋅ ∙ ∗ \cdot \times \ast",
        "/": r"÷ ⁄ ∕ \div",
        "^": "**",
        "=": "==",
        "<=": r"≤ ⩽ \le \leq \leqslant",
        ">=": r"≥ ⩾ \ge \geq \geqslant",
        "!=": r"≠ <> \ne \neq",
        "<": r"\lt",
        ">": r"\gt",
        "~=": r"≈ \approx \simeq \doteq",
        "->": r"→ \to \rightarrow",
        "...": r"… ⋯ \dots \cdots \ldots \dotsb \dotsc \dotsm",
        "oo": r"∞ \infty inf infinity",
        "pi": r"π \pi",
        "%": r"\%",
        "(": r"\{ \lbrace",
        ")": r"\} \rbrace",
        "[": r"\lbrack",
        "]": r"\rbrack",
        "|": r"\vert \mid",
        "|(": r"\lvert",
        "|)": r"\rvert",
        "⌊": r"\lfloor",
        "⌋": r"\rfloor",
        "⌈": r"\lceil",
        "⌉": r"\rceil",
        "\\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac",
        "\\binom": r"\dbinom \tbinom",
        "\\sum": "∑ Σ",
        "\\prod": "∏",
        "\\int": "∫",
        "√": "∛ ∜",
        "\\choose": "choose",
        "\\pm": r"± ∓ \mp",
        "equiv": r"≡ \equiv",
        "mod": r"\bmod \mod",
        "given": "divides given ∣",
        "!|": r"∤ \nmid",
        "and": r"and ∩ ∧ \cap \land \wedge",
        "or": r"or ∪ ∨ \cup \lor \vee",
        "not": r"¬ \neg \lnot",
        "\\setminus": r"∖ \backslash",
        "in": r"in ∈ ∊ \in",
        "notin": r"notin ∉ \notin",
        "°": r"\degree",
        "'": r"′ \prime",
        "EulerGamma": "EulerGamma",
        "otherwise": "True otherwise",
    }
) | {"oo": "oo", "pi": "pi"}
HEADS = _spellings(
    {
        "E": "E 𝔼 Exp",
        "P": "P Pr Prob ℙ",
        "Var": "Var var V",
        "Cov": "Cov cov",
        "Corr": "Corr corr",
        "SD": "SD sd",
    }
)
_HEAD = re.compile(
    r"\\(?:operatorname\*?|math(?:rm|bb|bf|sf|cal)|text(?:rm|bf|sf)?)\s*(?:\{\s*([A-Za-z]+)\s*\}|([EP]))"
    r"|\\(Pr|Prob|Var|Cov|Corr|E|P)(?![a-zA-Z])|([𝔼ℙ])"
)
_SHAPES = (
    ("°", r"\^\s*(?:\\circ(?![a-zA-Z])|\{\s*\\circ\s*\})"),
    ("°", r"(?<=\d)(?:[º˚]|\^(?:o(?![a-zA-Z])|\{\s*o\s*\}))"),
    ("'", r"\^\s*\{\s*\\prime\s*\}"),
    ("(mod", r"\(\s*(?:\\?b?mod(?:ulo)?(?![a-zA-Z(])|\\(?:text|mathrm|operatorname)\{\s*mod\s*\})"),
    ("begin", r"\\begin\s*\{d?cases\}"),
    ("finish", r"\\end\s*\{d?cases\}"),
    ("left.", r"\\left\s*\."),
    ("!|", r"\\not\s*(?:\\mid|\|)|(?<=\s)!\|(?=\s)"),
    (
        "iff",
        r"<=+>|[⟺⇔]|\\(?:iff|Leftrightarrow|Longleftrightarrow)(?![a-zA-Z])|iff(?![a-zA-Z])(?<![a-zA-Z]iff)",
    ),
    (
        "solve",
        r"(?<![A-Za-z])(?:[sS]olve|\\(?:operatorname|mathrm|text)\{solve\})(?=\s*(?:\\left)?\()",
    ),
    ("\\pm", r"\+/-"),
    ("!=", r"!=|\\not\s*="),
    ("notin", r"\\not\s*\\in(?![a-zA-Z])|(?<!\S)not\s+in(?![a-zA-Z])"),
    ("in", r"(?<!\S)in(?=\s*(?:\\?\{|[(\[]|\\left))"),
)
_ASKED = (
    "mean|order|count|distinct|time|arrival|ways|hands|pdf|cdf|pmf|mgf|quantile|median|markov"
    "|chebyshev|bounds|approx|stationary|mle|interval|test|independent|fit"
)
_COURSE = re.compile(
    rf"(?<![A-Za-z])(?:\\(?:operatorname|mathrm|text)\{{)?(?P<course>{_ASKED})\}}?(?=\s*(?:\\left)?\()"
    r"|(?<![A-Za-z])(?:\\text\{\s*)?(?P<not>not)(?![A-Za-z])(?:\s*\})?"
)
_OPTION = re.compile(r"(?:corrected|Poisson|exact|pooled)(?=\s*[,)])|(?:df|level)(?=\s*=)")
_SHAPE = re.compile("|".join(f"({pattern})" for _, pattern in _SHAPES))
_DISPLAY = r"\{(?:equation|align|aligned|gather|multline|eqnarray|split|displaymath|math)\*?\}"
_RELATION = r"(?:[=<>]|\\[lgn]eq?(?![a-zA-Z]))"
_SILENT = re.compile(
    rf"\\(?:begin|end)\s*{_DISPLAY}|(?:\\\\|&)(?=[\s&]*(?:{_RELATION}|\\end\s*{_DISPLAY}))|(?<=[=<>])\s*&"
    r"|\\mathop\s*\{\s*\}|\\(?:mathrm|rm|it|mathop)(?![a-zA-Z])(?=\s*[a-zA-Z\\])|"
    r"\s+|~|\\[,;:! >\n]|[\u200b\ufeff]|\\(?:q?quad|(?:display|text|script)style|(?:no)?limits"
    r"|nonumber|notag|strut|thinspace|enspace|allowbreak)(?![a-zA-Z])"
    r"|\\(?:label|tag\*?|[hv]?phantom|hspace\*?|color)\s*\{[^{}]*\}"
)
_SIZED = re.compile(
    r"\\(left|right|[bB]igg?[lr]?)(?![a-zA-Z])\s*(?:(\||\\vert(?![a-zA-Z]))|\.(?!\d))?"
)
_UPRIGHT = re.compile(
    r"\\(?:operatorname\*?|math(?:rm|it|op)|text(?:rm|normal|up)?|mbox)\s*\{[\s~]*([A-Za-z]+2?)\s*\}"
)
_DIFFERENTIAL = re.compile(
    r"\\(?:dd|dif|diff|ud|d)(?![a-zA-Z])(?!\s*\()|\\dd(?![a-zA-Z])|\\(?=d[xyztu]\b)"
)
_TEXT = re.compile(r"\\(?:text(?:rm|it|sf|bf|normal)?|mbox|mathrm)\s*\{((?:[^{}]|\{[^{}]*\})*)\}")
_LATEX_NUMBER = re.compile(
    r"[1-9]\d{0,2}(?:(?:\{,\}|\\,|,\\!)\d{3})+(?!\d)(?:\.\d+)?|\d+\{,\}\d+|\d*\.\d+(?:\\,\d{3}(?!\d))*|\d+",
    re.ASCII,
)
_PLAIN_NUMBER = re.compile(r"(?:\d*\.\d+|\d+)(?:[eE][+-]?\d+)?", re.ASCII)
_SIDE = re.compile(r"\^(?:([+-])|\{([+-])\})(?=\s*\})")  # as in x \to 0^+
_WORD = re.compile(r"[A-Za-z]+\d*(?:_[A-Za-z0-9]+)?", re.ASCII)
_SIGN = re.compile(r"\\[a-zA-Z]+|\\.|\.\.\.?|\*\*|==|<=|>=|<>|->|.", re.DOTALL)
_RAISED = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱᵏᵐˣʲ", "0123456789+-()nikmxj", strict=True))
_LOWERED = dict(zip("₀₁₂₃₄₅₆₇₈₉₊₋ₙₖₘᵢ", "0123456789+-nkmi", strict=True))
_ENGLISH = frozenset(("of", "if", "to", "is", "as", "at", "by"))
_RUN_TOGETHER = re.compile(
    "(?:arc)?(?:sin|cos|tan|cot|sec|csc)(?=.?.?$)|(?:log|ln|sqrt|exp)(?=.?$)"
)
MAX_LENGTH = 50_000


class Token(NamedTuple):
    kind: str  # number, letter, function, text, end, or the sign or command itself
    text: str
    start: int
    end: int


class ReadError(InputError):
    """Shows the text with a caret under the place."""

    def __init__(self, cause: str, text: str = "", position: int = 0) -> None:
        self.cause, self.text, self.position = cause, text, position
        left = max(0, position - 50)
        shown = re.sub(r"[^ -~\xa1-\uffff]", " ", text[left : position + 25])
        super().__init__(
            f"{cause} (at column {position + 1})\n  {shown}\n  {' ' * (position - left)}^"
        )

    def __reduce__(self) -> tuple[type, tuple[str, str, int]]:
        return type(self), (self.cause, self.text, self.position)


class Ambiguous(ReadError):
    """It can be read once one of these conventions is chosen. The likelier is first."""

    conventions: tuple[Convention, ...] = ()


class UnknownFunction(ReadError):
    """It can be read once this name is declared."""

    name = ""


def foreign(word: str, is_called: bool) -> str:
    """What is wrong with a word that looks like a function, but is none of ours."""
    if word in _MISTAKEN and (is_called or word == "In" or len(word) > 2):
        return f"'{word}' is not read: write {_MISTAKEN[word]}, or for a product {'*'.join(word)}"
    if word in _UNSUPPORTED and (is_called or len(word) > 2):
        return f"unknown function '{word}'"
    return ""


def tokenize(text: str, latex: bool, names: Collection[str] = ()) -> list[Token]:
    if len(text) > MAX_LENGTH:
        raise InputError(f"the formula is longer than {MAX_LENGTH:,} characters")
    if lost := spellings.lost_negation(text, latex):
        raise ReadError(lost[0], text, lost[1])
    tokens: list[Token] = []
    at, text = 0, spellings.with_round_brackets(text)
    while at < len(text):
        if silent := _SILENT.match(text, at):
            at = silent.end()
            continue
        found, end = _next(text, at, latex, names)
        tokens += [Token(kind, word, at, end) for kind, word in found]
        at = end
    return [*unbraced(tokens), Token("end", "", len(text), len(text))]


def unbraced(tokens: list[Token]) -> list[Token]:
    """Without the braces of {\\rm d}x, d{x} and {\\sin}, which only set the type."""
    found: list[Token] = []
    for token in tokens:
        before, opening, inner = [*[token] * 3, *found[-3:]][-3:]
        if token.kind == "}" and opening.kind == "{" and _needs_no_braces(inner, before):
            found[-2:] = [inner]
        else:
            found.append(token)
    return found


def _needs_no_braces(token: Token, before: Token) -> bool:
    if token.kind == "letter":
        return "d" in (token.text, before.text) and before.kind not in ("_", "^")
    return token.kind in ("function", "head")


def _next(
    text: str, at: int, latex: bool, names: Collection[str]
) -> tuple[list[tuple[str, str]], int]:
    char = text[at]
    if repeating := spellings.recurring(text, at):
        return _fraction(*repeating[:2]), repeating[2]
    if number := (_LATEX_NUMBER if latex else _PLAIN_NUMBER).match(text, at):
        return [("number", number[0])], number.end()
    for table, mark in ((_RAISED, "^"), (_LOWERED, "_")):
        if char in table:
            end = at
            while text[end : end + 1] in table:
                end += 1
            inner = tokenize("".join(table[c] for c in text[at:end]), latex=True)[:-1]
            return [(mark, mark), ("{", "{"), *((t.kind, t.text) for t in inner), ("}", "}")], end
    if unicodedata.name(char, "").startswith("VULGAR"):
        return _fraction(*unicodedata.normalize("NFKC", char).split("⁄")), at + 1
    if shape := _SHAPE.match(text, at):
        return [(_SHAPES[(shape.lastindex or 1) - 1][0], shape[0])], shape.end()
    if (asked := _COURSE.match(text, at)) and asked[asked.lastindex or 1] not in names:
        return [(str(asked.lastgroup), asked[asked.lastindex or 1])], asked.end()
    option = _OPTION.match(text, at)
    if option and text[:at].rstrip().endswith(",") and _COURSE.search(text, 0, at):
        return [("option", option[0])], option.end()
    if (head := _HEAD.match(text, at)) and head[head.lastindex or 1] in HEADS:
        return [("head", HEADS[head[head.lastindex or 1]])], head.end()
    if side := _SIDE.match(text, at):
        return [("side", side[1] or side[2])], side.end()
    if sized := _SIZED.match(text, at):
        bar = "|(" if sized[1][-1] in "lt" and sized[1] != "right" else "|)"
        bar = "|" if sized[1][-1] == "g" else bar
        return [(bar, "|")] if sized[2] else [], sized.end()
    upright = _UPRIGHT.match(text, at)
    if upright and upright[1] != "mod" and (upright[1] in NAMES or upright[1] in ("e", "d", "C")):
        return [("function" if upright[1] in NAMES else "letter", upright[1])], upright.end()
    if upright and re.fullmatch("d[xyztuv]", upright[1]):
        return [("letter", each) for each in upright[1]], upright.end()
    if differential := _DIFFERENTIAL.match(text, at):
        return [("letter", "d")] if differential[0][1:] else [], differential.end()
    if words := _TEXT.match(text, at):
        if words[1].strip() in ("and", "or", "mod"):
            return [(words[1].strip(), words[1])], words.end()
        if words[1].strip() in names and len(words[1].strip()) > 1:
            return [("letter", words[1].strip())], words.end()
        return [("text", words[1])] if words[1].strip() else [], words.end()
    if not latex and (word := _WORD.match(text, at)):
        return list(_word(text, word, names)), word.end()
    sign = _SIGN.match(text, at)
    assert sign
    spelling = sign[0]
    name = spelling.removeprefix("\\")
    if spelling in _SIGNS:
        return [(_SIGNS[spelling], spelling)], sign.end()
    if name in _LETTERS:
        return [("letter", _LETTERS[name])], sign.end()
    if spelling.isascii() and spelling.isalpha():
        return [("letter", spelling)], sign.end()
    if name in NAMES and name not in ("sum", "prod", "int", "lim", "binom", "sqrt"):
        return [("function", name)], sign.end()
    return [(spelling, spelling)], sign.end()


def _fraction(top: str, bottom: str) -> list[tuple[str, str]]:
    parts = [token for n in (top, bottom) for token in (("{", "{"), ("number", n), ("}", "}"))]
    return [("\\frac", f"{top}/{bottom}"), *parts]


def _word(text: str, match: re.Match[str], names: Collection[str]) -> Iterator[tuple[str, str]]:
    word = match[0]
    called = text[match.end() :].lstrip().startswith("(")
    if word in names and len(word) > 1 and word.isalpha() and word not in _LETTERS:
        yield "letter", word
        return
    if word == "mod" and not text.startswith("(", match.end()):
        yield "mod", word
        return
    if word in HEADS and len(word) > 1 and text[match.end() :].lstrip().startswith(("(", "[")):
        yield "head", HEADS[word]
        return
    if word in TASKS and called:
        yield "function", word
        return
    if word in NAMES and (called or word not in _LETTERS) and word not in names:
        yield "function", word
        return
    if word not in names and (cause := foreign(word, called)):
        raise ReadError(cause, text, match.start())
    if word not in {*names, *_LETTERS, *_SIGNS} and (known := word.lower()) in _ANY_CASE:
        yield "pi" if known == "pi" else "function", known
        return
    if word[0] == "d" and len(word) > 3 and word[1:] in GREEK and word not in {*names, *GREEK}:
        yield from (("letter", "d"), ("letter", _LETTERS[word[1:]]))
        return
    if word in ("real", "integer") and text[: match.start()].endswith("'"):
        yield "kind", word
        return
    if word in _SIGNS:
        yield _SIGNS[word], word
        return
    stem, digits, subscript = re.fullmatch(r"([A-Za-z]+)(\d*)_?(.*)", word).groups()  # type: ignore[union-attr]
    if word in names and stem not in _LETTERS and len(stem) > 1:
        yield "letter", word
        return
    if stem in ("C", "P") and digits and text[: match.start()].rstrip()[-1:].isdigit():
        yield from ((f"infix {stem}", stem), ("number", digits))
    elif re.fullmatch("[a-z][CP][a-z]", word):
        yield from (("letter", word[0]), (f"infix {word[1]}", word[1]), ("letter", word[2]))
    elif stem in NAMES and stem not in _LETTERS and not (digits and called):
        yield "function", stem
        yield from [("number", digits)] if digits else []
    elif stem == "log":
        yield from (("function", stem), ("_", "_"), ("{", "{"), ("number", digits), ("}", "}"))
    elif stem in _LETTERS or len(stem) == 1 or (len(stem) == 2 and stem not in _ENGLISH):
        yield from (("letter", each) for each in ([_LETTERS[stem]] if stem in _LETTERS else stem))
        raised = text[match.end() :].startswith(("^", "**"))
        if digits and raised and re.search(rf"(?<![A-Za-z]){stem}(?![\w])", text):
            cause = (
                f"'{word}' may be one name or a product: write {stem}_{digits} or {stem}*{digits}"
            )
            raise ReadError(cause, text, match.start())
        subscript = digits + subscript
    else:
        advice = f'write a product as {"*".join(stem)}, or declare the name with "{word} real"'
        if spelled := _RUN_TOGETHER.search(stem):
            advice = (
                f"put a space on each side of {spelled[0]}, or write {spelled[0]}(x) with brackets"
            )
            called = False
        cause = f"unknown function '{word}'" if called else f"unknown name '{word}': {advice}"
        raise ReadError(cause, text, match.start())
    if subscript:
        inner = tokenize(subscript, latex=True)[:-1]
        yield from (("_", "_"), ("{", "{"), *((t.kind, t.text) for t in inner), ("}", "}"))
