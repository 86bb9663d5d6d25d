"""A formula's signs and spaces, and the formula without what only affects its layout."""

import re

from symbolic.notes.gaps import NARROW, space_for
from symbolic.notes.lexer import Token
from symbolic.notes.macros import spelled

RELATIONS = {
    spelling: op
    for op, spellings in {
        "=": "=",
        "~=": r"\approx \simeq \doteq \approxeq ≈",
        "<": r"< \lt",
        ">": r"> \gt",
        "<=": r"\le \leq \leqslant ≤",
        ">=": r"\ge \geq \geqslant ≥",
        "!=": r"\ne \neq ≠",
        "==": r"\equiv ≡",
        "|": r"\mid",
        "other": r"\sim \cong \propto \in \notin \subset \subseteq \to \rightarrow \mapsto \ll \gg"
        r" \coloneqq \triangleq \leftarrow \gets \longrightarrow",
    }.items()
    for spelling in spellings.split()
}
OPERATORS = {"+", "-", "−", "\\times", "\\cdot", "*", "/", "\\div", "\\pm"}
GAPS = {"&", "\\quad", "\\qquad", "\\hfill", NARROW}
SPACES = {
    " ",
    "~",
    "\\,",
    "\\;",
    "\\:",
    "\\!",
    "\\ ",
    "\\\n",
    "\\nonumber",
    "\\notag",
    "\\displaystyle",
}
SPACES |= {"\\enspace", "\\thinspace", "\\hline", "\\qedhere", "\\textstyle", "\\allowbreak"}
TEXTS = {
    "\\text",
    "\\mbox",
    "\\textrm",
    "\\textit",
    "\\textsf",
    "\\textbf",
    "\\textnormal",
    "\\hbox",
    "\\parbox",
}
_DROPPED = {
    "\\label": 1,
    "\\tag": 1,
    "\\hspace": 1,
    "\\vspace": 1,
    "\\color": 1,
    "\\textcolor": 1,
    "\\phantom": 1,
}
_DROPPED |= {
    "\\renewcommand": 2,
    "\\setlength": 2,
    "\\addtolength": 2,
    "\\index": 1,
    "\\intertext": 1,
    "\\shortintertext": 1,
}
_UNWRAPPED = {
    "\\boxed",
    "\\lefteqn",
    "\\ensuremath",
    "\\shoveleft",
    "\\shoveright",
    "\\mathclap",
    "\\mathrlap",
}
_LAYOUTS = re.compile(
    r"\\(begin|end) (aligned|split|gathered|align|equation|gather|eqnarray|multline|(array|alignedat|alignat))\*?"
)
_IN_NUMBER = re.compile(r"\d+(?:(\{,\})|\{(\.)\})\d")  # the marks of 1\text{,}000 and 2\text{.}5


def group_end(tokens: list[Token], at: int) -> int:
    """The position after the argument that starts at or just after `at`."""
    while at < len(tokens) and tokens[at].text in (" ", "*"):
        at += 1
    depth = 0
    for end in range(at, len(tokens)):
        depth += (
            (tokens[end].text in ("{", "[")) - (tokens[end].text in ("}", "]"))
            if tokens[at].text == "["
            else (tokens[end].text == "{") - (tokens[end].text == "}")
        )
        if depth <= 0:
            return end + 1
    return len(tokens)


def starts_with(tokens: list[Token], at: int, text: str) -> bool:
    return next((t.text for t in tokens[at : at + 3] if t.text != " "), "") == text


def _next_is_large(tokens: list[Token], at: int) -> bool:
    """Before these, \\d is short for \\displaystyle."""
    return any(
        starts_with(tokens, at, name) for name in ("\\sum", "\\int", "\\lim", "\\frac", "\\prod")
    )


def cleaned(tokens: list[Token]) -> list[Token]:
    """Without what only affects the layout."""
    out, at, dropped = list[Token](), 0, set[int]()
    while at < len(tokens):
        token, text = tokens[at], tokens[at].text
        at += 1
        layout = _LAYOUTS.fullmatch(text)
        if text.endswith("skip") or (text == "\\d" and _next_is_large(tokens, at)):
            continue
        if text in ("\\nonumber", "\\notag") and spelled(tokens[at : at + 2]) == "{}":
            at += 2
        elif text in _DROPPED:
            out += [token._replace(text="\\\\")] * text.endswith("intertext")  # it ends a row
            if text == "\\hspace":
                argument = spelled(tokens[at : group_end(tokens, at)])
                out.append(token._replace(text=space_for(argument)))
            for _ in range(_DROPPED[text]):
                at = group_end(tokens, at)
        elif (
            text in TEXTS
            and out
            and (mark := _IN_NUMBER.match(spelled([out[-1], *tokens[at : at + 4]])))
        ):
            at += 3
            out += [token._replace(text=each) for each in mark[1] or mark[2]]
        elif text in _UNWRAPPED and starts_with(tokens, at, "{"):
            dropped.add(group_end(tokens, at) - 1)
            at += 1 + (tokens[at].text == " ")
        elif layout and not (
            out and spelled([t for t in out[-4:] if t.text != " "][-2:]).startswith("\\left")
        ):
            if layout[1] == "begin" and layout[3]:
                at = group_end(
                    tokens, group_end(tokens, at) if starts_with(tokens, at, "[") else at
                )
        elif text in ("\\stackrel", "\\overset") and (
            end := group_end(tokens, group_end(tokens, at))
        ):
            label, sign = (
                spelled(tokens[at : group_end(tokens, at)]),
                spelled(tokens[group_end(tokens, at) : end]),
            )
            plain = sign.strip("{} ") in RELATIONS and not re.search(r"[?!]|def|set", label)
            out.append(token._replace(text=sign.strip("{} ") if plain else "\\to"))
            at = end
        elif text == "\\\\":
            at += at < len(tokens) and tokens[at].text == "*"
            if re.match(r"\s*\[-?[\d.]+\s*[a-z]{2}\]", spelled(tokens[at : at + 12])):
                at = group_end(tokens, at)
            out.append(token)
        elif text == "=" and out and out[-1].text in (":", "\\not", "<", ">"):
            out[-1] = token._replace(
                text={":": "\\coloneqq", "\\not": "\\ne", "<": "\\le", ">": "\\ge"}[out[-1].text]
            )
        elif (
            text == "}"
            and out
            and out[-1].text == "{"
            and not _wants_argument(out[:-1][-3:], tokens[at : at + 1])
        ):
            out.pop()
        elif at - 1 not in dropped:
            out.append(token)
    return out


def _wants_argument(before: list[Token], after: list[Token]) -> bool:
    """Is an empty pair of braces more than a spacer?"""
    last = before[-1].text if before else ""
    command = (
        last[:1] == "\\" and last not in GAPS and last not in RELATIONS and last not in OPERATORS
    )
    return (
        command
        or last in ("}", "^", "_")
        or (not last.isdigit() and any(t.text in "^_" for t in after))
    )
