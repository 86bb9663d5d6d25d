"""Answers and keys that are sets of solutions: roots in any order, ±, an inequality, or an interval."""

import re
from contextlib import suppress
from dataclasses import replace

from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.evaluate import SIGNS, rational
from symbolic.expr.plain import is_joined
from symbolic.expr.tree import FALSE, TRUE, Expr, Rel, Solutions, Sym
from symbolic.grading import figures
from symbolic.grading.chains import TICKS
from symbolic.grading.doubts import BOTH_SIGNS, DECIMAL_COMMA, EXCLAIMED
from symbolic.grading.findings import RIGHT, ROUNDED, UNCLEAR, WRONG, Finding
from symbolic.grading.listed_values import as_points, meant_values
from symbolic.kernel import PROVED, REFUTED, Verdict
from symbolic.kernel.logic.condition import atoms
from symbolic.kernel.logic.domain import Domain, Rejected
from symbolic.methods.marking import following, quoting
from symbolic.notation.prose import prose, words
from symbolic.notation.reading import reader
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.notation.reading.scope import Scope
from symbolic.notation.reading.setting import setting
from symbolic.search.restating import main_letter

SECONDS = 4.0
_NONE = re.compile(
    r"(?i)(?:there (?:is|are) )?no (?:real )?(?:solution|root|value)s?(?: of \w)?|none|never|∅|\{\s*\}"
    r"|\\(?:emptyset|varnothing)|empty ?set"
)
_ALL = re.compile(
    r"(?i)(?:all|any|every) (?:reals?(?: numbers?| \w)?|numbers?|\w)|always(?: true)?|ℝ|\\mathbb\{R\}"
)
_OPENING = re.compile(
    r"(?i)^(?:\$+|\\[(\[]|∴|=+>|-+>|<=+>|[⇒⟹→⟺⇔]|\\(?:therefore|implies|iff|Rightarrow|Leftrightarrow)\b"
    r"|(?:so|hence|thus|therefore|then|either|i\.e\.|answer|solutions?|check)(?:[:,]|\s)|&|\s)+"
)
_CLOSING = re.compile(rf"(?:\$+|\\[)\]]|\\\\|(?<!\.)[.;,]|[{TICKS}]|\s)+$")
_INTERVAL = r"(?:\\left)?[(\[](?:[^(),]|\([^(),]*\))+,(?:[^(),]|\([^(),]*\))+[)\]]|\\?\{.*\}"
_PAIR = rf"(?=\(.*\)$|\[.*\]$)(?:{_INTERVAL})"
_ONE_NUMBER = re.compile(r"-?\d+(?:,\d+|(?:,\d{3})+(?:\.\d+)?)")  # as 1,5 and 1,000 may be
_UNION = re.compile(r"(?<=[)\]}])\s*(?:∪|\\cup|[Uu]|or)\s*(?=[(\[{\\])")


def bare(text: str) -> str:
    """Without the words and marks that only lead from one line to the next."""
    text = _CLOSING.sub("", _OPENING.sub("", text.strip()))
    return (
        re.sub(r"(^|(?<=[=(])|\s)\s*\+ ?-(?=\s*[\w(√\\])", r"\1±", text)
        if _has_both_signs(text)
        else text
    )


def _has_both_signs(text: str) -> bool:
    return bool(re.search(r"(?:^|=)\s*\+ ?-|\s\+-\s|\s\+-(?=sqrt|√)", text))


def in_words(text: str) -> Expr | None:
    if _NONE.fullmatch(text):
        return FALSE
    return TRUE if _ALL.fullmatch(text) else None


def _listed(text: str) -> list[str]:
    """Cut at each comma or semicolon that is in no bracket."""
    parts, depth, start = [], 0, 0
    for at, char in enumerate(text):
        depth += (char in "([{") - (char in ")]}")
        if char in ",;" and not depth and text[at - 1 : at] != "\\":
            parts.append(text[start:at])
            start = at + 1
    return [re.sub(r"^\s*(?:or|and)\b", "", part).strip() for part in (*parts, text[start:])]


def _left(condition: Expr) -> set[Expr]:
    return {atom.sides[0] for atom in atoms(condition)}


def _valued(condition: Expr) -> set[Expr]:
    """The letters that it sets to a number."""
    equations = (atom.sides for atom in atoms(condition) if atom.ops == ("=",))
    return {left for left, right in equations if isinstance(left, Sym) and not right.free}


def read(text: str, scope: Scope) -> Expr:
    """A comma between values of one letter is "or", and between those of different letters "and"."""
    scope, parts = scope._replace(conditions=True), _listed(text)
    if not parts[1:] or re.search(r"\d,\d", text) and "=" not in "".join(parts[1:]):
        return reader.parse(text, scope=scope).expr
    if (points := as_points(parts, scope)) is not None:
        return points
    found: list[Expr] = []
    for part in parts:
        if found and not re.search(r"[=<>≤≥≠]|\\[lgn]e", part) and isinstance(found[0], Rel):
            part = f"{next(atoms(found[0])).sides[0]} = {part}"
        found.append(reader.parse(part, scope=scope).expr)
    if not all(isinstance(each, Rel) for each in found):
        raise InputError("it lists several things")
    is_one = len(set().union(*map(_left, found))) == 1
    ops = {atom.ops[0] for each in found for atom in atoms(each)}
    if is_one and not (ops == {"="} or ops == {"!="}):
        raise InputError("a comma between inequalities may be 'and' or 'or'")
    valued = [name for each in found for name in _valued(each)]
    if not is_one and len(valued) > len(set(valued)):
        raise InputError("it does not say which values go together")
    return tree.joined("or" if is_one and ops == {"="} else "and", found)


def _spelled(text: str, unknowns: tuple[str, ...]) -> str:
    """As a condition on the unknowns."""
    x = unknowns[0]
    if unknowns[1:]:
        tuples = [
            _listed(each)
            for each in re.findall(r"\(((?:[^()=]|\([^()]*\))*)\)", text.rpartition("=")[2])
        ]
        is_bare = "=" not in text or re.match(r"\([^=]*\)\s*=[^=]*$", text)
        if is_bare and tuples and all(len(each) == len(unknowns) for each in tuples):
            named = _listed(text.partition("=")[0].strip()[1:-1]) if "=" in text else unknowns
            if sorted(named) != sorted(unknowns):
                raise InputError(f"it does not name the unknowns {', '.join(unknowns)}")
            pairs = (zip(named, each, strict=True) for each in tuples)
            return " or ".join(f"({' and '.join(f'{a} = {b}' for a, b in each)})" for each in pairs)
        return text
    if re.fullmatch(rf"(?:{re.escape(x)}\s*=\s*)?-?[\d./]+(?:\s+-[\d./]+)+", text):
        raise InputError("it may be a list or a subtraction: put commas between roots")
    name = re.escape(x)
    text = re.sub(rf"\b{name}(?:_?\d|_\{{[\d, ]+\}}|[₁₂₃₄,]*[₁₂₃₄])(?=\s*=)", x, text)
    sets = _UNION.split(
        re.sub(rf"^{name}\s*(?:∈|\\in\b|in\b)\s*|^{name}\s*=\s*(?=\\?\{{.*,)", "", text)
    )
    if all(re.fullmatch(_INTERVAL, each) and not re.search("[=<>≤≥]", each) for each in sets):
        return " or ".join(f"{x} in {each}" for each in sets)
    if re.search(r"[<>≤≥≠]|\\[lgn]e|!=", text):
        return text
    values = (part for each in _listed(text) for part in re.split(r"\b(?:and|or)\b|&", each))
    return " or ".join(
        each if re.search("[=≈]", each) else f"{x} = {each}" for each in values
    ).replace("≈", "=")


def condition_in(text: str, unknowns: tuple[str, ...], scope: Scope) -> Expr:
    text = bare(text)
    e = in_words(text) or read(_spelled(text, unknowns), scope)
    if not isinstance(e, Rel) or not (is_joined(e) or set(e.ops) <= set(SIGNS)):
        raise InputError("it is no list of roots, inequality or interval")
    try:
        list(atoms(e))
    except Rejected:
        raise InputError("it is no list of roots, inequality or interval") from None
    return without_infinities(e)


def without_infinities(e: Expr) -> Expr:
    """-∞ < x < 3 is x < 3."""
    if is_joined(e):
        return e.map(without_infinities)
    assert isinstance(e, Rel)
    if not any(map(tree.is_infinite, e.sides)):
        return e
    finite = []
    for link in e.links():
        left, right = ({tree.INFINITY: 1, -tree.INFINITY: -1}.get(side, 0) for side in link.sides)
        if not left and not right:
            finite.append(link)
        elif (left > right) - (left < right) not in SIGNS[link.ops[0]]:
            return FALSE
    return tree.joined("and", finite)


def is_solved(condition: Expr, unknowns: tuple[str, ...]) -> bool:
    """Does each relation have an unknown alone, and a finished value on its other side?"""

    def fits(atom: Rel) -> bool:
        if atom.free.isdisjoint(unknowns):
            return True
        pairs = (atom.sides, atom.sides[::-1])
        return any(str(a) in unknowns and b.free.isdisjoint(unknowns) for a, b in pairs)

    return all(map(fits, atoms(condition))) and not condition.has(tree.Binder, tree.Head)


def key_in(key: object, assumed: Assumptions) -> Solutions | None:
    """A key that is written as a set, with no unknown if it names none."""
    if not isinstance(key, str):
        return key if isinstance(key, Solutions) else None
    text = bare(key)
    if _ONE_NUMBER.fullmatch(text):
        return None
    with suppress(InputError, Rejected):
        if (
            not re.search(r"[=<>≤≥≠∈]|\\(?:[lgn]e|in\b)|\bin\b", text)
            or text.startswith("{")
            and "," in text
        ):
            if re.search(r"±|\\pm|,|\bor\b|^\\?\{", text) or in_words(text):
                return Solutions(condition_in(text, ("x",), assumed.scope), ("",))
            return None
        text = re.sub(r"^\{(.*)\}$", r"\1", text)
        e = read(
            _UNION.sub(f" or {text[0]} in ", text)
            if re.match(r"\w\s*(?:∈|\\in|in)", text)
            else text,
            assumed.scope,
        )
        alone = [str(side) for atom in atoms(e) for side in atom.sides[:1] if isinstance(side, Sym)]
        values = [
            str(a.sides[0]) for a in atoms(e) if a.ops == ("=",) and isinstance(a.sides[0], Sym)
        ]
        is_system = len(set(values)) > 1 and is_solved(e, tuple(values))
        unknowns = tuple(dict.fromkeys(values)) if is_system else (main_letter(alone or e.free),)
        return (
            Solutions(without_infinities(e), unknowns) if e.free and not e.has(tree.Head) else None
        )
    return None


def unrounded(condition: Expr, exact: Expr, is_stated: bool = False) -> Expr:
    """With each decimal that rounds a cut of the exact condition replaced by that cut."""
    sides = [side for atom in atoms(condition) for side in atom.sides]
    decimals = [e for e in sides if any(n.places for n in e.find(tree.Num)) and not e.free]
    if not decimals:
        return condition
    levels = figures.levels(exact)
    new = {}
    for number in decimals:
        near = (
            x for x in levels if following.is_rounding(number, x, Domain(), SECONDS / 8, is_stated)
        )
        new[number] = next(near, number)

    def put(e: Expr) -> Expr:
        return e.map(put) if isinstance(e, Rel) else new.get(e, e)

    return put(condition)


def with_caveat(found: Finding, written: Expr, exact: Expr, verdict: Verdict) -> Finding:
    """x > 3.33 leaves out 10/3 only as x > 10/3, so feedback that quotes that value must say so."""
    if exact == written or following.agree_at(written, exact, verdict):
        return found
    said = "Here a rounded value stands for the exact one."
    return found._replace(feedback=f"{found.feedback} {said}")


def judge(
    text: str, key: Solutions, assumed: Assumptions, is_stated: bool = False
) -> tuple[Finding, Expr | None]:
    unknowns, wanted = key.unknowns, key.condition
    if unknowns == ("",):  # the key names no letter, so the student's will do
        named = re.search(
            r"(?<![A-Za-z\\])([a-df-z])(?:_?\d)?\s*(?:[=<>≤≥≠∈]|\\[lg]e|\\?in\b)", text
        )
        unknowns = (named[1] if named else "x",)
        wanted = tree.substitute(wanted, {"x": Sym(unknowns[0])})
    answer = condition_in(text, unknowns, assumed.scope)
    if strangers := sorted(answer.free - wanted.free - set(unknowns)):
        return Finding(
            UNCLEAR, f"It is about {strangers[0]}, which may not be what was asked."
        ), answer
    if not is_solved(answer, unknowns):
        return Finding(UNCLEAR, f"It is not solved for {' and '.join(unknowns)}."), answer
    if wanted.has(tree.Enclosed):
        return Finding(UNCLEAR, "The key's roots have no closed form."), answer
    domain = setting(tree.Add((answer, wanted, *map(Sym, unknowns))), assumed).domain
    verdict = following.same(wanted, answer, domain, SECONDS / 2)
    if verdict.status == PROVED:
        found = _within_range(answer, wanted, unknowns, assumed)
        if found.status == RIGHT and in_words(bare(text)) is None and _offers_nothing(answer):
            found = Finding(UNCLEAR, "It gives a value or a range that holds no real number.")
        return found, answer
    if verdict.status != REFUTED:
        return Finding(UNCLEAR, "It could be neither proved nor refuted."), answer
    exact = unrounded(answer, wanted, is_stated)
    if exact != answer:  # the feedback must not blame a value that is only rounded
        verdict = following.same(wanted, exact, domain, SECONDS / 4)
        if verdict.status == PROVED:
            return Finding(ROUNDED, "Right, but rounded."), answer
        if verdict.status != REFUTED:
            return Finding(UNCLEAR, "It could be neither proved nor refuted."), answer
    for meant in figures.exact_readings(
        answer, wanted, is_stated or "≈" in text, may_be_whole=True
    ):
        if following.same(wanted, meant, domain, SECONDS / 8).status == PROVED:
            return Finding(UNCLEAR, figures.CLOSE), answer
    if doubt := _doubt(text, answer, Solutions(wanted, unknowns), assumed.scope, domain):
        return Finding(UNCLEAR, doubt), answer
    if said := _left_open(answer, Solutions(wanted, unknowns), domain):
        return Finding(WRONG, said), answer
    said = (
        "It leaves out {}."
        if verdict.values[0] == "true"
        else "It lets in {}, which is no solution."
    )
    found = Finding(WRONG, words(prose(said, quoting.place(verdict))))
    return with_caveat(found, answer, exact, verdict), answer


def _offers_nothing(answer: Expr) -> bool:
    """x = 5/0 and 3 < x < 2 add no solution, but the student may think that they do."""

    def is_empty(part: Expr) -> bool:
        if not part.free:
            return part == FALSE
        plain = [isinstance(side, Sym) or rational(side) is not None for side in part.children]
        if plain == [True, True]:  # such as x = 2, which needs no search
            return False
        return following.same(part, FALSE, Domain(part.free), SECONDS / 16).status == PROVED

    return answer == FALSE or any(map(is_empty, tree.parted("or", answer)))


def missing(answer: Expr, key: Solutions) -> list[str]:
    """The unknowns of a system that an answer passes over, though it gives others."""
    if not key.unknowns[1:] or answer.free.isdisjoint(key.unknowns):
        return []
    return [name for name in key.unknowns if name not in answer.free]


def _left_open(answer: Expr, key: Solutions, domain: Domain) -> str:
    """x = 3 alone holds for any y, but the student has not said that y is 0."""
    if not (names := missing(answer, key)):
        return ""
    if following.same(key.condition, FALSE, domain, SECONDS / 8).status == PROVED:
        return "There is no solution."
    said = f"The value of {' and of '.join(names)} is missing."
    kept = following.implies(key.condition, answer, domain, SECONDS / 8)
    if kept.status != REFUTED:
        return said
    return f"{said} {words(prose('It leaves out {}.', quoting.place(kept)))}"


def _doubt(text: str, answer: Expr, key: Solutions, scope: Scope, domain: Domain) -> str:
    """How an answer that is wrong as it is read may yet be the key."""
    wanted, others = key.condition, dict[str, Expr]()
    spellings = {
        "the comma is a decimal point": re.sub(*DECIMAL_COMMA, text),
        "+- stands for ±": re.sub(*BOTH_SIGNS, text),
        "the ! is an exclamation mark": re.sub(*EXCLAIMED, text),
        "the slash stands for 'or'": re.sub(
            r"(?<=\d)(?:\s+/\s+|/(?=[-−]|[a-z] ?[=<>]))", " or ", text
        ),
    }
    if key.unknowns[1:]:
        spellings["'and' only lists the values"] = text.replace(" and ", ", ")
    elif re.fullmatch(_PAIR, bare(text)) and all(a.ops == ("=",) for a in atoms(wanted)):
        return "It may be an interval or a list of roots."
    for supposed, spelling in spellings.items():
        with suppress(InputError):
            others[supposed] = condition_in(spelling, key.unknowns, scope)
    supposed, meant = meant_values(bare(text), answer, key, scope)
    others[supposed] = meant
    for supposed, e in others.items():
        if e == answer or not e.free <= answer.free:
            continue
        if following.same(wanted, unrounded(e, wanted), domain, SECONDS / 8).status == PROVED:
            return f"It is wrong unless {supposed}."
    if counts := tree.SEQUENCE_LETTERS.intersection(key.unknowns) - domain.integers:
        whole = replace(domain, integers=domain.integers | counts)
        is_range = any(atom.ops != ("=",) for atom in atoms(wanted))
        if is_range and following.same(wanted, answer, whole, SECONDS / 8).status == PROVED:
            return f"It is wrong unless {min(counts)} is a whole number."
    for e in dict.fromkeys((answer, *others.values())) if key.unknowns[1:] else ():
        lists = [x for x in tree.parted("and", e) if len(x.free) == 1 and tree.parted("or", x)[1:]]
        if lists[1:] and following.implies(wanted, e, domain, SECONDS / 8).status == PROVED:
            return "It does not say which values go together."
    return ""


def _within_range(
    answer: Expr, wanted: Expr, unknowns: tuple[str, ...], assumed: Assumptions
) -> Finding:
    """x = ±3 agrees with x = 3 wherever x > 0, but it lists a root that is ruled out."""
    ruled = [r for r in assumed.relations if not r.free.isdisjoint(unknowns)]
    if not all(atom.ops == ("=",) for atom in atoms(answer)) or not (
        ruled or assumed.names & set(unknowns)
    ):
        return Finding(RIGHT, "Right.")
    kinds = tuple((name, whole and name not in unknowns) for name, whole in assumed.kinds)
    wider = Assumptions(kinds, tuple(r for r in assumed.relations if r not in ruled))
    domain = setting(tree.Add((answer, wanted, *map(Sym, unknowns))), wider).domain
    verdict = following.implies(answer, wanted, domain, SECONDS / 4)
    if verdict.status == REFUTED:
        return Finding(
            WRONG, words(prose("It lets in {}, which is ruled out.", quoting.place(verdict)))
        )
    return (
        Finding(RIGHT, "Right.")
        if verdict.status == PROVED
        else Finding(UNCLEAR, "It may list a root that is ruled out.")
    )
