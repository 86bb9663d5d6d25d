"""Read the lines of a student's working, with the labels and leading words that students add."""

import itertools
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.evaluate import SIGNS
from symbolic.expr.plain import is_joined
from symbolic.expr.tree import Expr, Rel, Sym, relation
from symbolic.grading import chains, solution_sets, trials
from symbolic.grading.doubts import (
    BOTH_SIGNS,
    COMMON_LOG,
    DECIMAL_COMMA,
    DEGREE_SIGN,
    EXCLAIMED,
    SCALED_DIVISOR,
    WHOLE_DIVISOR,
    in_degrees,
)
from symbolic.grading.findings import UNCLEAR, Finding
from symbolic.grading.typed import padded
from symbolic.notation.reading.assumptions import Assumptions, assumptions
from symbolic.notation.reading.tokens import ReadError

MAX_LENGTH = 2000
_ABOUT = re.compile(r"≈|\\approx(?![a-z])|~=")
# A formula after ≈, and not a rounded number: a series cut short, or 40 × 5 for 39.2 × 4.6.
_ESTIMATE = re.compile(rf"(?:{_ABOUT.pattern})(?!\s*[-−±]?[\d.]+ ?%?\s*(?:$|[=≈,;]|or\b|and\b))")
CHECK = re.compile(r"(?i)\s*(?:check|test)\b")
_LET = re.compile(r"(?i)^(?:let|put|set|substitute|write)\s+")
_LABEL = re.compile(r"^(?:\(?\d{1,2}\)|\d{1,2}[.:]|[Ss]tep \d+:)\s+(?![-+*/=<>^])")
_NUMBERED = re.compile(r"(?:\s|\.{2,}|…|-{2,})+[(\[](\d)[)\]]$")
_PRECISION = re.compile(
    r"(?i)\s*(?:\((?:to )?\d ?{0}\)| (?:to )?\d ?{0})$".format(r"(?:s\.? ?f|d\.? ?p)\.?")
)
_LAST = re.compile(r"\d*\.\d+$")
# A decimal that ends a value of a list, or is the lower end of a range.
_LISTED = re.compile(r"\d*\.\d+(?=$|\s*(?:[,;<>≤≥]|(?:or|and)\b))")
_FUNCTION = re.compile(r"(?i:let\s+)?(([A-Za-z])(?:\([a-z]\))?)\s*=(?P<body>[^=]+)")
_REMARK = re.compile(r"(?i)^(?:case \w{1,3}[:.]|when|if|at|for)\s+(?=\S.*[=<>≤≥])")
_SO = re.compile(r"(?i)\S[\s,;]+(so|ie)[\s,]")  # it would be read as a product of letters
_OR = re.compile(r"(?i)\s*or\s")
_SIGN = re.compile(r"[<>!]?=|[<>≤≥≠≈]|\\[lgn]eq?(?![a-z])")
_WORD = r"(?<![A-Za-z])(?:or|and|ln|log|sin|cos|tan|sqrt)(?![A-Za-z])"
# White space after a finished term. It is kept with a word that needs it, as in "ln 2".
_GAP = re.compile(rf"\s*{_WORD}\s*|(?<=[\w)\]}}])(?P<gap>\s+)(?=[^\s=<>≤≥≠≈!])")
_HUNDREDFOLD = re.compile(r"[*×x·] ?100(?![\d.%])")  # as in 7/20 × 100 = 35%
# 10% = 8 or 80 = 100%. A percentage that is only converted comes to less than 1, as a rule.
_SHARE = re.compile(r"[\d.]+ ?% ?=(?P<after>[^%]+)|(?P<before>[\d. ]+)= ?[\d.]+ ?%")
_AMOUNT = re.compile(r"(?:^|=) ?[1-9][\d.]* ?$")
# What is done to both sides, noted beside an equation: (-3), or /-3 and /:2 as in Central Europe.
_OPERATION = re.compile(r"\([-−+×÷*/]\s*\w+\)|/\s?[-−+×÷*·]\s?\w+|/\w+")
_PI = re.compile(r"π|\\?pi(?![a-z])")
_FOR_PI = re.compile(r"(?<![\d.])(?:22/7|3\.14(?:2|16|159)?)(?![\d.])")
_SCHOOL_PIS = ("22/7", "3.14")
_DONE = re.compile(r"([+*/^×·]\s*(?:[-−]?[\w.]+|\([^()]*\)))(?P<again>\s+\1)*")
# An x between two numbers, set apart as no coefficient's letter is: -2 x -3 or (-2)x(-3).
_TIMES = re.compile(r"(?<=[\d)])(?: x (?=[-−]?\d)| ?x ?(?=\([-−]?[\d./]+\)))")


class Typed(NamedTuple):
    expr: Expr
    goes_on: bool = False  # it begins with =
    is_approximate: bool = False
    is_definition: bool = False
    is_in_words: bool = False  # such as "no solution"
    curve: str = ""  # the y of an opening y = x^3, which is read as x^3 alone
    cases: Expr | None = None  # what it says if its commas mean "or"
    is_trial: bool = False  # a value or a bound in trial and improvement
    is_estimate: bool = False  # it has a formula after ≈
    is_test: bool = False  # it says that it is a check


def _typed(text: str, assumed: Assumptions) -> Typed:
    if len(text) > MAX_LENGTH:
        raise InputError(f"it is longer than {MAX_LENGTH:,} characters")
    if re.fullmatch(r"\s*\(\d\)\s*", text):
        raise InputError("it may be the label of an equation")
    if re.search(WHOLE_DIVISOR[0], text) or re.search(SCALED_DIVISOR[0], text):
        raise InputError("put brackets round the divisor, to show where it ends")
    plain, has_precision = without_precision(_LABEL.sub("", text.strip()))
    plain = _REMARK.sub("", solution_sets.bare(plain))
    if (word := _SO.search(plain)) and all(map(_SIGN.search, plain.split(word[1], 1))):
        raise InputError(f"start a new line at '{word[1]}'")
    is_estimate = bool(_ESTIMATE.search(plain))
    plain, count = _ABOUT.subn("=", plain)
    plain, lets = _LET.subn("", plain)
    goes_on, plain = plain.startswith("="), plain.lstrip("=& ")
    if (e := solution_sets.in_words(plain)) is not None:
        return Typed(e, goes_on, is_in_words=True)
    e = solution_sets.read(plain, assumed.scope._replace(events=True))
    if isinstance(e, tree.Head) and e.name == "solve":
        e = e.args[0]
    if isinstance(e, Rel) and not is_joined(e) and not set(e.ops) <= set(SIGNS):
        raise InputError("write one equation, inequality or expression on each line")
    if isinstance(e, Rel) and e.free and "=" not in e.ops and not e.has(tree.Binder, tree.Head):
        e = solution_sets.without_infinities(e)
    if "%" in plain:
        e = _as_decimals(e)
    is_approximate, is_test = bool(count) or has_precision, bool(CHECK.match(text))
    return Typed(e, goes_on, is_approximate, bool(lets), is_estimate=is_estimate, is_test=is_test)


def _as_decimals(e: Expr) -> Expr:
    """85% is 0.85, and may be rounded as that may."""
    match e:
        case tree.Div(tree.Num(digits, places), tree.Num(100, 0)):
            return tree.Num(digits, places + 2)
    return e.map(_as_decimals) if isinstance(e, Rel | tree.Neg) else e


def without_precision(text: str, values: re.Pattern[str] = _LISTED) -> tuple[str, bool]:
    """x = 3.32 (3 s.f.). Only a decimal has one: dp may be a differential."""
    found = _PRECISION.search(text)
    if not found or not _LAST.search(plain := text[: found.start()]):
        return text, False
    count, kind = int(next(filter(str.isdecimal, found[0]))), "d" * ("d" in found[0].lower())
    return values.sub(lambda number: padded(number[0], count, kind), plain), True


def without_note(text: str) -> str:
    """Its values as they are typed, whatever precision it claims for them."""
    return _PRECISION.sub("", text)


def is_rounded(text: str) -> bool:
    """Does it say so, with ≈ or a precision?"""
    text = text[-MAX_LENGTH:]
    return bool(_ABOUT.search(text)) or without_precision(text)[1]


def _unnumbered(texts: list[str]) -> list[str]:
    """Without (1), (2), ... at the ends of equations. Out of that order they are factors."""
    found = [_NUMBERED.search(text) if len(text) <= MAX_LENGTH else None for text in texts]
    numbers = [int(each[1]) for each in found if each]
    if numbers[:2] != [1, 2]:
        return texts
    plain, expected = list(texts), 1
    for at, each in enumerate(found):
        if each and int(each[1]) == expected and re.search(r"=.*[\w)]$", texts[at][: each.start()]):
            plain[at], expected = texts[at][: each.start()], expected + 1
    return plain


def _functions(texts: list[str], assumed: Assumptions) -> list[tuple[str, Assumptions]]:
    """Each line, with what it is read under. An opening y = x^3 or f(x) = x^3 says what y' is."""
    read = [(text, assumed) for text in texts]
    opening = _FUNCTION.fullmatch(texts[0])
    if not opening:
        return read
    subject, name = opening[1], opening[2]
    rate = re.compile(rf"(?<![A-Za-z])(?:d(?:\^2|²)?\s*{name}\s*[/}}]|{name}\s*['′])")
    restating = re.compile(rf"(?:{re.escape(subject)})?\s*=([^=]*[A-Za-z][^=]*)")
    again = [
        each[1] for each in itertools.takewhile(bool, map(restating.fullmatch, texts[1:])) if each
    ]
    after = texts[len(again) + 1 :]
    # A second y = ... is another curve, unless it is tidied up for the derivative on the next line.
    if again and not (after and rate.search(after[0])):
        return read
    if subject == name and not any(map(rate.search, after)):
        return read
    bodies = [opening["body"], *again]
    with suppress(InputError):
        defined = assumed | assumptions([f"{subject} = {bodies[-1]}"])
        read = [(f"= {body}" if at else body, assumed) for at, body in enumerate(bodies)]
        for text in after:
            is_used = rate.search(text) or (subject != name and not restating.fullmatch(text))
            read.append((text, defined if is_used else assumed))
    return read


def _as_system(e: Expr) -> Expr:
    """As a problem, y = x^2, y = x + 2 is two curves, and not a list of the values of y."""
    parts = tree.parted("or", e)
    return tree.joined("and", parts) if parts[1:] and len(e.free) > 1 else e


def grouped(texts: list[str]) -> list[list[str]]:
    """A line that begins with "or" is one with the line before."""
    groups: list[list[str]] = []
    for text in texts:
        if groups and _OR.match(text):
            groups[-1].append(text)
        else:
            groups.append([text])
    return groups


def is_note(above: str, text: str, below: list[str]) -> bool:
    """Does it say what is done to both sides, as +3 +3 does, or /2 between two equations?"""
    left, *right = _SIGN.split(_outside_brackets(above))
    found = _DONE.fullmatch(text)
    if not found or not right or not below:
        return False
    is_unsolved = any(map(str.isalpha, left)) and not chains.is_name(left.strip())
    return bool(found["again"] or (is_unsolved and _SIGN.search(below[0], 1)))


def typed_lines(texts: list[str], assumed: Assumptions) -> list[Typed | Finding]:
    """Each line of a group is read as the whole."""
    groups = grouped(_unnumbered(texts))
    lines: list[Typed | Finding] = []
    joined = [" ".join(group) for group in groups]
    for group, (text, known) in zip(groups, _functions(joined, assumed), strict=True):
        line: Typed | Finding
        try:
            line = _typed(text, known)
        except InputError as error:
            cause = error.cause if isinstance(error, ReadError) else str(error)
            line = Finding(UNCLEAR, f"It could not be read: {cause[:200]}.")
        if not lines and isinstance(line, Typed) and "," in text and " or " not in text:
            line = line._replace(expr=_as_system(line.expr))
        if not lines and isinstance(line, Typed) and text != joined[0]:
            line = line._replace(curve=joined[0].partition("=")[0].split()[-1])
        if lines and isinstance(line, Typed):
            line = line._replace(cases=_cases(text, line.expr))
        lines += [line for _ in group]
    for at in trials.trial_lines(texts, [x.expr if isinstance(x, Typed) else None for x in lines]):
        if isinstance(tried := lines[at], Typed):
            lines[at] = tried._replace(is_trial=True)
    return lines


def _outside_brackets(text: str) -> str:
    """With a 0 for each character inside them, so that the sign in P(X = 4) is not seen."""
    kept, depth = "", 0
    for char in text:
        depth -= char in ")]}"
        kept += "0" if depth > 0 else char
        depth += char in "([{"
    return kept


def _may_be_two(text: str) -> bool:
    """Is a second relation, or a note such as -3, parted from the first by white space alone?"""
    text = without_precision(text)[0]
    outer = _outside_brackets(text)
    for found in _GAP.finditer(outer):
        before, after = outer[: found.start()], outer[found.end() :]
        has_letter = any(map(str.isalpha, text[: found.start()]))
        if not found["gap"] or not _SIGN.search(before) or not has_letter:
            continue
        is_wide = len(found["gap"].expandtabs()) > 1
        is_joined_on = re.match(r"[-−+]\s|[*/^×÷·]", after)
        is_second = not is_joined_on and _SIGN.search(re.split(r"[,;]|\b(?:or|and)\b", after)[0])
        if is_wide or is_second or _OPERATION.fullmatch(text[found.end() :]):
            return True
    return False


def side_by_side(texts: list[str]) -> list[int]:
    """The lines that may hold two things, as x = -3 x = 2 does."""
    plain = enumerate(_unnumbered(texts))
    return [at for at, text in plain if len(text) <= MAX_LENGTH and _may_be_two(text)]


def _as_amounts(texts: list[str]) -> list[str]:
    """With each percentage replaced by the amount that it is said to be."""
    amounts = [x["after"] or x["before"] if x else "" for x in map(_SHARE.fullmatch, texts)]
    if not any(map(_AMOUNT.search, amounts)):
        return texts
    pairs = zip(texts, amounts, strict=True)
    return [f"{x.partition('=')[0]} = {x}" if x else text for text, x in pairs]


class Rereading(NamedTuple):
    supposed: str
    lines: list[Typed | Finding]
    is_likelier: bool = False  # so a line that is wrong either way has its fault shown in this one
    is_about_sizes: bool = False  # as a circle is, though its π is gone


def _values_of_pi(texts: list[str]) -> tuple[str, ...]:
    """The one that the working shows. If π only drops out, the question may have said what to take."""
    whole = "\n".join(texts)
    if not _PI.search(whole):
        return ()
    if shown := _FOR_PI.search(whole):
        return (shown[0],)
    return () if _PI.search(texts[-1]) or re.search("sin|cos|tan", whole) else _SCHOOL_PIS


def _with_last_precision(texts: list[str], assumed: Assumptions) -> Iterator[Rereading]:
    """The note in x = 2.4 or x = -0.41 (2 d.p.) may be about the last value alone."""
    plain = [without_precision(text, _LAST)[0] for text in texts]
    if plain == texts:
        return
    stated, lines = typed_lines(texts, assumed), typed_lines(plain, assumed)
    for at, (old, new) in enumerate(zip(stated, lines, strict=True)):
        if isinstance(old, Typed) and isinstance(new, Typed):
            lines[at] = new._replace(is_approximate=old.is_approximate)
    if lines != stated:
        yield Rereading("the precision is only that of the last value", lines, is_likelier=True)


def other_readings(texts: list[str], assumed: Assumptions) -> Iterator[Rereading]:
    """The whole working under each convention of a school's calculator, with what that supposes."""
    whole = "\n".join(texts)
    if re.search(DEGREE_SIGN[0], whole) and not re.search(f"sin|cos|tan|{_PI.pattern}", whole):
        plain = [re.sub(*DEGREE_SIGN, text) for text in texts]
        yield Rereading("the ° is only a unit", typed_lines(plain, assumed), is_likelier=True)
    for taken in _values_of_pi(texts):
        plain = [_PI.sub(f"({taken})", text) for text in texts]
        yield Rereading(f"π is taken as {taken}", typed_lines(plain, assumed), is_about_sizes=True)
    yield from _with_last_precision(texts, assumed)
    respelled = {
        "log is to base 10": [re.sub(*COMMON_LOG, text) for text in texts],
        "the comma is a decimal point": [
            re.sub(*DECIMAL_COMMA, text) if ";" in text else text for text in texts
        ],
        "+- stands for ±": [re.sub(*BOTH_SIGNS, text) for text in texts],
        "an x between numbers stands for times": [
            texts[0],
            *(_TIMES.sub("*", text) for text in texts[1:]),
        ],
        "the ! is an exclamation mark": [*texts[:-1], re.sub(*EXCLAIMED, texts[-1])],
        "the percentage is of an amount": _as_amounts(texts),
        "the % is only a unit": [
            text.removesuffix("%") if _HUNDREDFOLD.search(f"{above} {text}") else text
            for above, text in itertools.pairwise(["", *texts])
        ],
    }
    for supposed, meant in respelled.items():
        if meant != texts:
            yield Rereading(supposed, typed_lines(meant, assumed))
    if any("," in text for text in texts[1:]):
        lines = typed_lines(texts, assumed)
        if (
            cases := [as_cases(line) if isinstance(line, Typed) else line for line in lines]
        ) != lines:
            yield Rereading("the comma means 'or'", cases)
    if any(re.search("sin|cos|tan", text) for text in texts):
        lines = typed_lines(texts, assumed)
        turned = [x._replace(expr=in_degrees(x.expr)) if isinstance(x, Typed) else x for x in lines]
        if turned != lines:
            yield Rereading("the angle is in degrees", turned)
    if any(text.startswith("=") and _SIGN.search(text, 1) for text in texts):
        lines = typed_lines(texts, assumed)
        if (steps := _as_steps(lines)) != lines:
            yield Rereading("the = that opens a line means 'so'", steps)


def _cases(text: str, e: Expr) -> Expr | None:
    """x = 0, x^2 = 4: equations in one letter are hardly meant to hold at once."""
    parts = tree.parted("and", e)
    if "," not in text or len(e.free) != 1 or len(parts) < 2:
        return None
    if not all(isinstance(part, Rel) and part.ops == ("=",) for part in parts):
        return None
    return tree.joined("or", parts)


def as_cases(line: Typed) -> Typed:
    return line if line.cases is None else line._replace(expr=line.cases, cases=None)


def _as_steps(lines: list[Typed | Finding]) -> list[Typed | Finding]:
    """= 2x = 4 under 2x + 3 = 7, in working that goes on to solve for x."""
    solved = {
        atom.sides[0].name
        for line in lines
        if isinstance(line, Typed)
        for part in tree.parted("or", line.expr)
        for atom in tree.parted("and", part)
        if isinstance(atom, Rel) and isinstance(atom.sides[0], Sym) and not atom.sides[-1].free
    }
    steps, is_under_relation = [], False
    for line in lines:
        if isinstance(line, Typed) and isinstance(e := line.expr, Rel):
            if is_under_relation and e.free & solved:
                line = line._replace(goes_on=False)
            # Under y = ..., an = carries on the right side.
            is_under_relation = not line.goes_on and not isinstance(e.sides[0], Sym)
        else:
            is_under_relation = False
        steps.append(line)
    return steps


def values_in(condition: Expr) -> dict[str, Expr]:
    """The letters to which it gives a number."""
    links = (e for e in tree.parted("and", condition) if isinstance(e, Rel) and set(e.ops) == {"="})
    ends = ((link.sides[0], link.sides[-1]) for link in links)
    return {a.name: b for a, b in ends if isinstance(a, Sym) and not b.free}


def as_roots(e: Expr, before: Expr) -> Expr | None:
    """x_1 = 2, x_2 = 3 after an equation in x."""
    if len(before.free) != 1 or len(e.free) < 2:
        return None
    x = min(before.free)
    values = {n: v for part in tree.parted("or", e) for n, v in values_in(part).items()}
    if set(values) != e.free or not all(re.fullmatch(rf"{re.escape(x)}_?\d", n) for n in values):
        return None
    return tree.joined("or", (relation(Sym(x), "=", value) for value in values.values()))
