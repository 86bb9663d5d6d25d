"""Products that spell a word, as in v = u + at, v^2 = u^2 + 2as and ax + by = c."""

import re

# Only a sign or a coefficient stands next to it, where the word would have words or values.
# No word has a power, so 0.5 at^2 may have its space.
_TERM = re.compile(
    r"(?:^|(?<=[\d)½])|(?<=[-−+*×·=])\s?|\s(?=\w\w[\^²³]))(?P<word>at|as|by)"
    r"(?=\s*(?:$|[*×·/=^)²³<>≤≥])|[-−+]|\s[-−+]\s)"
)
_LETTER = re.compile(r"(?<![A-Za-z\\])[A-Za-z]{1,2}(?![A-Za-z])")


def spaced(texts: list[str], declared: frozenset[str]) -> list[str]:
    """With each parted into its letters, if some line has it in a formula with two other terms in letters."""
    formulas = (text for text in texts if "=" in text and _LETTER.findall(text)[2:])
    words = {term["word"] for text in formulas for term in _TERM.finditer(text)} - declared

    def parted(term: re.Match[str]) -> str:
        word = term["word"]
        return term[0].replace(word, " ".join(word)) if word in words else term[0]

    return [_TERM.sub(parted, text) for text in texts]
