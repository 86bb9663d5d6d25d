"""Letters in a row, in LaTeX: a product, or a name that has lost its backslash."""

import itertools
import re
from collections.abc import Collection, Iterator

from symbolic.notation.letters import GREEK
from symbolic.notation.reading.tokens import HEADS, NAMES, TASKS, ReadError, Token, foreign

_GREEK = {name: name for name in GREEK if len(name) > 2} | {"lambda": "lamda", "Lambda": "Lamda"}
_NEED_BACKSLASH = "d?frac|cdot|times|left|right|infty|[lgn]eq|[lc]?dots|choose|approx|quad"
_BINDERS = ("sum", "product", "integral", "limit", "derivative", "binomial")
_WITHIN = re.compile(
    r"(?:arc)?(?:sin|cos|tan|cot|sec|csc)h?|exp|log|ln|sqrt|pi|max|min|gcd|lim|sum"
    rf"|{_NEED_BACKSLASH}|{'|'.join(name for name in _GREEK if len(name) > 3)}"
)
_ENGLISH = re.compile("for|all|any|the|not|are|iff|let|odd|per|when|even|with")
_DIFFERENTIALS = re.compile(r"(d[a-z])+$|e$")


def _runs(text: str, tokens: list[Token]) -> Iterator[list[Token]]:
    """Each run of touching letters, and each other token alone."""
    run: list[Token] = []
    for before, token in itertools.pairwise([tokens[-1], *tokens]):
        is_letter = token.kind == "letter" and text[token.start : token.end] == token.text
        if run and not (is_letter and run[-1].end == token.start):
            yield run
            run = []
        if is_letter and before.kind not in ("_", "^"):
            run.append(token)
        else:
            yield [token]


def _is_word(word: str) -> bool:
    """A product such as abcd or xydxdy is not pronounced like area or total."""
    word = _DIFFERENTIALS.sub("", word)
    vowels = re.findall("[aeiou]", word[1:])
    return len(word) > 3 and 4 * len(vowels) >= len(word) and sorted(word) != list(word)


def _meaning(word: str, following: Token) -> tuple[str, str] | None:
    """The kind and the text of the token that a whole word stands for."""
    is_called = following.kind == "("
    if word in HEADS and following.kind in ("(", "["):
        return "head", HEADS[word]
    if word in TASKS and is_called:
        return "function", word
    if word in _GREEK and not (word == "gamma" and is_called):
        return "letter", _GREEK[word]
    if word in ("pi", "mod", "and", "or", "oo"):
        return word, word
    if word.lower() in ("inf", "infinity") and following.kind in ("}", ")"):
        return "oo", "oo"
    if word not in NAMES or (len(word) == 2 and word not in ("ln", "lg", "tg")):
        return None
    if (NAMES[word] in _BINDERS and not is_called) or (word == "sqrt" and following.kind == "["):
        return None
    return "function", word


def _slip(word: str, following: Token, names: Collection[str]) -> str:
    """Why these letters are no product, if they are not."""
    product = f"or for a product write {' '.join(word)}"
    if cause := foreign(word, following.kind in ("(", "[")):
        return cause
    if NAMES.get(word) in _BINDERS or re.fullmatch(f"sqrt|{_NEED_BACKSLASH}", word):
        return f"'{word}' has lost its backslash: write \\{word}, {product}"
    for found in _WITHIN.finditer(word.lower() if len(word) > 2 else word):
        if not set(found[0]) <= set(names):
            return f"the letters '{word}' spell {found[0]}: write \\{found[0]}, {product}"
    if _is_word(word) or _ENGLISH.fullmatch(word):
        return f"words inside a formula: '{word}'; leave them out, {product}"
    return ""


def miscased(tokens: list[Token], declared: Collection[str]) -> dict[str, Token]:
    """The capitals that stand beside their own small letter, and of which nothing was said."""
    letters = {token.text: token for token in tokens if token.kind == "letter"}
    return {
        name: token
        for name, token in letters.items()
        if name.isupper() and name.lower() in letters and name not in declared
    }


def respelled(text: str, tokens: list[Token], names: Collection[str]) -> list[Token]:
    """With cos, ln or pi as if they had their backslash. What is still in doubt is refused."""
    runs = list(_runs(text, tokens))
    alone = {run[0].text for run in runs if len(run) == 1} | set(names)
    found: list[Token] = []
    for run, (following, *_) in itertools.pairwise(runs):
        word, start, end = "".join(t.text for t in run), run[0].start, run[-1].end
        if len(run) == 1 or set(word) <= set(names):
            found += run
            continue
        has_letter = len(word) == 2 and not alone.isdisjoint(set(word) - {"n"})  # p i, or l n
        meaning = None if has_letter else _meaning(word, following)
        if word in names and len(word) > 2 and word not in _GREEK:
            meaning = "letter", word
        if meaning is None and (cause := _slip(word, following, names)):
            raise ReadError(cause, text, start)
        found += [Token(*meaning, start, end)] if meaning else run
    return found + runs[-1]
