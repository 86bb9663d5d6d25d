"""A position in a list of tokens, and errors that point at it."""

from symbolic.notation.reading.conventions import Convention
from symbolic.notation.reading.tokens import Ambiguous, ReadError, Token

_OPENING = {")": "(", "]": "[", "}": "{", "|)": "|", "|": "|", "⌋": "⌊", "⌉": "⌈"}
_MISTYPED = {
    "=>": "write >= for 'at least'; an implication is not read, so assume its first half",
    "=<": "write <= for 'at most'",
    "=/=": "write != for 'not equal'",
    "/=": "write != for 'not equal'",
}


class Cursor:
    def __init__(self, text: str, tokens: list[Token], chosen: frozenset[Convention]) -> None:
        self.text, self.tokens, self.at = text, tokens, 0
        self.chosen = chosen
        self.doubts: dict[Convention, Token] = {}  # those that would change the reading, and where

    def follows(self, convention: Convention, token: Token) -> bool:
        """Has this less usual reading been chosen? It is noted that the question came up."""
        self.doubts.setdefault(convention, token)
        return convention in self.chosen

    def choice(self, cause: str, token: Token, *conventions: Convention) -> Convention:
        """The one of these that has been chosen. With none, the text is refused."""
        for each in conventions:
            if each in self.chosen:
                return each
        error = Ambiguous(cause, self.text, token.start)
        error.conventions = conventions
        raise error

    def peek(self, ahead: int = 0) -> Token:
        return self.tokens[min(self.at + ahead, len(self.tokens) - 1)]

    def sees(self, *kinds: str) -> bool:
        return self.peek().kind in kinds

    def take(self) -> Token:
        token = self.peek()
        self.at += 1
        return token

    def accept(self, *kinds: str) -> Token | None:
        return self.take() if self.sees(*kinds) else None

    def expect(self, kind: str, what: str) -> Token:
        if not self.sees(kind):
            raise self.error(f"expected {what}")
        return self.take()

    def close(self, kind: str, opening: Token) -> None:
        if self.sees("end"):
            raise self.error(f"this '{opening.text}' is never closed", opening)
        if not self.accept(kind):
            raise self.unexpected()

    def closing(self) -> int:
        """The place after the bracket that opens here."""
        depth = 0
        for at in range(self.at, len(self.tokens)):
            kind = self.tokens[at].kind
            depth += (kind in ("(", "[", "{")) - (kind in (")", "]", "}"))
            if depth <= 0:
                break
        return min(at + 1, len(self.tokens)) if self.at < len(self.tokens) else self.at

    def since(self, first: Token) -> str:
        """The source text from a token up to the last one taken."""
        return self.text[first.start : self.tokens[min(self.at, len(self.tokens)) - 1].end].strip()

    def error(self, cause: str, token: Token | None = None) -> ReadError:
        return ReadError(cause, self.text, (token or self.peek()).start)

    def unexpected(self) -> ReadError:
        token = self.peek()
        for sign, cause in _MISTYPED.items():
            if token.start and self.text.startswith(sign, token.start - 1):
                return ReadError(f"{sign} is no sign here: {cause}", self.text, token.start - 1)
        if token.kind in _OPENING:
            return self.error(
                f"this '{token.text}' closes nothing, or something is missing before it"
            )
        causes = {
            "end": "the formula ends too early",
            "text": f"words inside a formula: '{token.text.strip()}'",
            "\\pm": "± stands for two values: state each on its own",
            ",": "a comma may mark thousands, decimals or a list: write 1000, 1.5 or one formula",
            "...": "the dots need terms on both sides, joined by + or ·",
            "^": "a power needs one base and one exponent: add brackets",
            "given": "this '|' closes nothing, or something is missing before it",
            "$": "this '$' is never closed, or stands inside the formula",
            "\\\\": "give one formula at a time",
            ":": "a colon is not read: write / for a division or a ratio",
            "~=": "≈ is not an exact relation",
        }
        if token.kind in causes:
            return self.error(causes[token.kind])
        if token.kind.startswith("\\") and len(token.kind) > 2:
            return self.error(f"unknown or misplaced command {token.text}")
        return self.error(f"unexpected {token.text!r}")
