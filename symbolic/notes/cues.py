"""What the words around a formula, and the rest of the document, say about how to read it."""

import re
from collections.abc import Iterable

from symbolic.expr.tree import Expr
from symbolic.notes.chains import Chain
from symbolic.notes.formulas import Formula

_FALSE = re.compile(
    r"\b(is|are|was|be|clearly|obviously)\s+(clearly |obviously |not true|not correct)?"
    r"(false|wrong|absurd|incorrect|impossible|nonsense)\b"
    r"|not (true|correct|hold|the case)|contradict|true or false"
    r"|\bmodul[oau]|\bmod\b|\bbase[ -](\d|two|eight)|\bbinary\b"
    r"|remainder|tempt|erroneous|mistake|fallac|disprove|counterexample|\berror in|find the error|wrongly|incorrectly"
    r"|(student|pupil|friend|someone|classmate)s? (\w+ )?(writes?|wrote|claims?|says?|argues?|thinks?)"
    r"|common (error|slip)",
    re.IGNORECASE,
)
_TO_SOLVE = re.compile(
    r"\bsolv|\bsolutions? (of|to|is|are)|\bequat(e|ing)\b|\bsetting\b|such that|\bsatisf"
    r"|\broots?\b|for (what|which)|\bfind (all|the value|@)",
    re.IGNORECASE,
)
_SOLVED_AFTER = re.compile(
    r"[\s,.]*(for @|(which |this |it )?has (\w+ ){0,2}(solution|root)"
    r"|(which we |and |we )?solv(e|ing)\b|whose (solution|root))",
    re.IGNORECASE,
)
_LET = re.compile(
    r"\b(let|set|put|define|write|where|with|take|taking|suppose|assume|assuming|given|consider|fix|choose)\b",
    re.IGNORECASE,
)
_IF = re.compile(r"\b(if|when|whenever|for|case|at|unless|provided|since|because)\b", re.IGNORECASE)
_TRAILING = re.compile(
    r"@[\s,]*\(?(for( all| every| each| any)?( \w+){0,2}"
    r"|where|whenever|if|when|provided( that)?|with|since|as long as)\s*(@[\s,]*(and )?)*$",
    re.IGNORECASE,
)
_INTRODUCES = re.compile(
    r"\b(let|suppose|consider|fix|given|any|a|an)( \w+){0,3} *$", re.IGNORECASE
)
INDEPENDENT = re.compile(r"(?<!not )\bindependent|i\.i\.d", re.IGNORECASE)
_SUPPOSED = re.compile(
    r"\b(if|iff|when|whenever|suppose|assume|assuming|let|set|put|where|given|unless"
    r"|need|want|require|condition|equation|define|hypothesis|must|so that)\b",
    re.IGNORECASE,
)
_CONCLUDES = re.compile(
    r"\b(then|we have|we get|we obtain|hence|thus|therefore|so|gives|yields)\b", re.IGNORECASE
)
_REFERS_BACK = re.compile(r"\b(this|that|it|which|but|however|here|above|mod\w*)\b", re.IGNORECASE)
_SCALE = re.compile(r"\s*(\\?%|per ?cent|thousand|million|billion|trillion)")
_APPLIED = re.compile(
    r"(?<![a-zA-Z\\])([a-zA-Z])\s*(?:\\left)?\(\s*(?:[a-zA-Z]|\d+|[^()]*,[^()]*)\s*(?:\\right)?\)"
)


# No function is applied to itself, so X(X - 1) is a product.
_BEFORE_BRACKET = re.compile(
    r"(?<![\\a-zA-Z])([a-zA-Z])(?:_\w|_\{\w+\})?\s*(?:\\left)?[(\[](?!\s*\1\s*[-+])"
)


def _sentence(formula: Formula) -> tuple[str, str]:
    before = re.split(r"[.?!]\s+(?=\S)", formula.before)[-1]
    after = re.split(r"[.?!]\s", formula.after + " ")[0]
    if re.match(r"[\s.]*[A-Z]", after):  # a new sentence speaks of its own formula, if it has one
        opening, own, _ = after.partition("@")
        after = "" if own and not _REFERS_BACK.search(opening) else after
    return before, after


def is_scaled(formula: Formula) -> bool:
    return bool(_SCALE.match(formula.after))


def hypothesis(formula: Formula, chain: Chain) -> str:
    """A word that marks an equation as supposed."""
    clause = _CONCLUDES.split(_sentence(formula)[0])[-1]
    found = _SUPPOSED.search(clause) or _SOLVED_AFTER.match(formula.after)
    return "⇒" if chain.implied else found[0] if found else ""


def role(formula: Formula, chain: Chain) -> str:
    """ "let" for what holds from here on, "if" for a passing case, and "" for what is asserted."""
    clause = chain.lead or _CONCLUDES.split(_sentence(formula)[0])[-1]
    cues = [
        (m.end(), word)
        for word, pattern in (("let", _LET), ("if", _IF))
        for m in pattern.finditer(clause)
    ]
    return max(cues, default=(0, ""))[1]


def is_trailing(formula: Formula, chain: Chain) -> bool:
    return bool(_TRAILING.search(f"@ {chain.lead}" if chain.lead else formula.before[-80:]))


def introduces(formula: Formula) -> bool:
    return bool(
        _INTRODUCES.search(formula.before[-60:])
        or re.match(r" ?(is|be|are|denote)s? (an?|any|the) ", formula.after)
    )


def kinds(formula: Formula) -> list[str]:
    """As in "a positive integer n", or "let n be an integer"."""
    pattern = r"((?:positive |non-?negative )?(?:integer|natural number|real number))s?"
    found = re.search(rf"{pattern} *$", formula.before) or re.match(
        rf" ?(?:is|be|are) (?:an? |any )?{pattern}", formula.after
    )
    return [found[1]] if found else []


def is_universal(formula: Formula) -> bool:
    return bool(
        re.search(r"\bfor (all|every|each|any)\b", " ".join(_sentence(formula)), re.IGNORECASE)
    )


def draws_conclusion(formula: Formula) -> bool:
    """ "Let ... Then" and nothing more, so that no other fact can have come in."""
    return bool(
        re.search(r"\b[Ll]et[\s@,]*(and[\s@]*)?[.,;] [Tt]hen( we have)?:?\s*$", formula.before)
    )


def is_conditional(formula: Formula) -> bool:
    """What follows "If ..." is a fact of that case only. "For X ~ ..." opens a case too."""
    return bool(re.match(r"\s*(If|When|For)\b", _sentence(formula)[0]))


def to_solve(formula: Formula) -> str:
    found = _TO_SOLVE.search(_sentence(formula)[0])
    return found[0] if found else ""


def sets_up(formula: Formula) -> bool:
    return bool(
        re.match(r"\s*(let|suppose|assume|throughout)\b", _sentence(formula)[0], re.IGNORECASE)
    )


def suspicion(formula: Formula, chain: Chain) -> str:
    """Why the author may not mean it as true."""
    before, after = _sentence(formula)
    found = _FALSE.search(f"{before} {chain.remark} {after}")
    return formula.suspect or (f"the text says '{found[0]}'" if found else "")


def says_rounded(formula: Formula) -> bool:
    return bool(
        re.search(r"round|approx|\babout\b|\btable\b", " ".join(_sentence(formula)), re.IGNORECASE)
    )


class Conventions:
    """Names that this document uses in its own way."""

    def __init__(self, formulas: Iterable[tuple[Formula, str]]) -> None:
        self.functions: set[str] = set()
        self.mentions: set[str] = set()
        for formula, text in formulas:
            self.functions.update(_APPLIED.findall(text))
            self.mentions.update(
                re.findall("fibonacci|harmonic", (formula.before + formula.after).lower())
            )

    def doubt(self, formula: Formula, chain: Chain, text: str, e: Expr, known: set[str]) -> str:
        """Why the relation may be true as the author meant it, though false as we read it."""
        after = _sentence(formula)[1]
        if why := suspicion(formula, chain):
            return why
        if e.free and (cue := to_solve(formula)):
            return f"it may be an equation to solve ('{cue}')"
        for name in _BEFORE_BRACKET.findall(text):
            is_read = name in known or name not in e.free
            if not is_read and (name in self.functions or (name.isupper() and name not in "CNM")):
                return f"{name} may be a function"
        if re.search(r"(``|[“\"])\s*$", formula.before):
            return "it is quoted"
        if text.endswith("%") and after.lstrip().startswith("of "):
            return "the percentage is of something in the text"
        patterns = {
            r"\\log(?!\s*_|[a-z])": "the base of log is not stated",
            r"\\\{|(^|=)\s*\[[\d.]+\]\s*($|=)": "these brackets may not be for grouping",
            r"F_": "" if "fibonacci" in self.mentions else "F may not be the Fibonacci numbers",
            r"H_": "" if "harmonic" in self.mentions else "H may not be the harmonic numbers",
            r"\d_": "the numbers may be in another base",
            r"^(?!.*\\(sin|cos|tan|pi)).*\\circ|\\(sin|cos|tan)\s*\(?\d\d": "the angles may be in degrees",
            r"\d,\d": "a comma may not mark thousands",
            r"^(?!.*\\int).*(?<![a-zA-Z\\{])d\}?\s*\{?[a-z]\}?\s*(=|$)": "d may mark a differential",
        }
        if re.match(r"\s*[-+×*/](?!-)\s*[@\d]", formula.after) or re.search(
            r"[@\d]\s*[+×*/]\s*$", formula.before
        ):
            return "the formula seems to go on in the text"
        return next(
            (why for pattern, why in patterns.items() if why and re.search(pattern, text)), ""
        )
