"""Tell the uses of | apart: a size, a condition or divisor, and the bar that takes limits."""

from symbolic.notation.reading.tokens import Token

_OPENS, _CLOSES = ("(", "[", "{", "(mod"), (")", "]", "}")
_ENDS = ("number", "letter", "pi", "oo", "!", "|", "|)", "⌋", "⌉", *_CLOSES)  # of an operand


def _ends(token: Token) -> bool:
    return token.kind in _ENDS or token.text in ("oo", "'", "′", "’")


def _groups(tokens: list[Token]) -> list[list[int]]:
    """The places of the plain bars within each pair of brackets."""
    found: list[list[int]] = []
    stack: list[list[int]] = [[]]
    for at, token in enumerate(tokens):
        if token.kind in _OPENS:
            stack.append([])
        elif token.kind in _CLOSES and len(stack) > 1:
            found.append(stack.pop())
        elif token.kind == "|":
            stack[-1].append(at)
    return found + stack


def sorted_out(text: str, tokens: list[Token]) -> list[Token]:
    """A bar with limits becomes "bar", or a square bracket if it has an opening; a lone one, "given"."""
    tokens, openings = list(tokens), list[int]()
    for at, token in enumerate(tokens[:-1]):
        if token.kind == "left.":
            openings.append(at)
        elif token.kind in ("|", "|)") and _has_limits(tokens, at):
            tokens[at] = token._replace(kind="]" if openings else "bar")
            if openings:
                start = openings.pop()
                tokens[start] = tokens[start]._replace(kind="[")
    tokens = [token for token in tokens if token.kind != "left."]
    for bars in _groups(tokens):
        places = [at for at in bars[::2] if len(bars) % 2 and at and _ends(tokens[at - 1])]
        spaced = [
            at for at in places if tokens[at].text != "|" or text[tokens[at].end :][:1] == " "
        ]
        for at in (spaced or places)[:1]:
            tokens[at] = tokens[at]._replace(kind="given")
    for at in reversed(range(len(tokens) - 3)):  # {g}_{k}
        if [token.kind for token in tokens[at : at + 4]] == ["{", "letter", "}", "_"]:
            tokens[at : at + 3] = [tokens[at + 1]]
    return tokens


def _has_limits(tokens: list[Token], at: int) -> bool:
    if tokens[at + 1].kind != "^":
        return tokens[at + 1].kind == "_"
    depth = 0
    for place in range(at + 2, len(tokens) - 1):
        depth += (tokens[place].kind == "{") - (tokens[place].kind == "}")
        if depth <= 0:
            return tokens[place + 1].kind == "_"
    return False
