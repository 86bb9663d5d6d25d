"""The problem that a part sets, where every word of it is a textbook's stock phrase."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce
from operator import or_

from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.functions import uses
from symbolic.expr.tree import Expr, Head, Rel, Sym
from symbolic.grading.doubts import in_degrees
from symbolic.notation.reading import reader
from symbolic.notation.reading.assumptions import Assumptions, assumptions
from symbolic.notation.reading.conventions import Convention

HARMLESS = re.compile(  # sentences that leave the question as it is
    r"(?:Show (?:all )?your work\w*|(?:Simplify|Justify|Explain) your \w+"
    r"|(?:Give|Leave) (?:your|the|an) (?:exact answer|answer (?:exactly|in (?:its )?(?:exact|simplest) form"
    r"|as a fraction|(?:correct )?to \w+ (?:decimal places?|significant figures))))\."
)
FIND = (
    r"(?:find|evaluate|compute|calculate|determine|work out|write down|state|obtain|what is"
    r"|simplify|expand|multiply out|factori[sz]e|factor)"
)
_FORMULA = r"\$[^$]+\$"
_NUMBER = r"[-−]?\d+(?:\.\d+)?"
_VALUE = rf"{_FORMULA}|{_NUMBER}"
_CHANCE = r"\b(?:P|E|Var)[(\[][^$()\[\]]+[)\]]"  # typed without dollars
_SUBJECT = rf"(?P<e>{_FORMULA}|{_CHANCE}|\(?{_NUMBER}\)?(?: ?[-−–+*×÷/] ?\(?{_NUMBER}\)?)+)"
_METHOD = (
    r"(?:the |an? )?(?:suitable )?(?:(?:integration by )?parts|substitution|partial fractions"
    r"|first principles|(?:chain|product|quotient|power|l.h[oô]s?pital.s) rule|quadratic formula"
    r"|binomial theorem|completing the square|factori[sz]ing|factoring|hand)"
)
_MANNER = re.compile(
    rf"^use {_METHOD} to |(?:, )?\b(?:by using|by|using|from) {_METHOD}\b,?"
    r"|^(?:hence(?: or otherwise)?|now|then)\b,?|(?:, )?\b(?:fully|completely|exactly)\b"
    r"|(?:, )?\b(?:without (?:using )?a calculator|showing (?:all )?your work\w*)\b,?"
    r"|(?:, | and )simplify(?:ing)?(?: your answer)?\b",
    re.IGNORECASE,
)
_SAYING = r"if|when|where|for|at|given(?: that)?"
_OPENING = re.compile(rf"(?:let|suppose(?: that)?|{_SAYING}) ({_FORMULA})[,.]?(?: then)? ?", re.I)
_CLOSING = re.compile(rf",? (?:{_SAYING}|and) ({_FORMULA})$")
_RESTRICTION = re.compile(  # after a word, in brackets, or at the end of another formula
    rf"(?:\b(?:let|suppose|assume|{_SAYING}|with|on|over|in|interval|range)(?: that)? |\()\$(?P<said>[^$]+)\$"
    r"|\$ \$\((?P<aside>[^$]+)\)\$|,(?= ?(?:\\text\{ +\})?(?P<tail>[^$,]+)\$)|\$, \$(?P<next>[^$]+)\$",
    re.IGNORECASE,
)
_BARE_INTERVAL = re.compile(
    r"\b(?:on|over|in)(?: the interval)? \$([(\[\]][^$,;]+[,;][^$,;]+[)\]\[])\$"
)
_MEMBER = re.compile(
    r"(?P<letter>\\?\w+) \\(?:not ?\\?)?in [^$]+|\b(?:in|over) \$(?=\\mathbb)[^$]+"
)
_NUMBER_SET = re.compile(  # "$x \in \mathbb{N}$" or "in $\mathbb{N}$", to the start of any further range
    r"(?:(?P<letter>\\?\w+) \\in |(?<=\bin \$)|(?<=\bover \$))"
    r"\\math(?:bb|bf)\{(?P<set>[NZRC])\}(?P<plus> ?[_^] ?\{(?:\+|\\gt 0|> ?0)\})?(?: ?_ ?\{0\})?"
    r"(?:(?=\$)(?:\$(?:,| and) \$)?|, )"
)
_KINDS = {"N": "natural", "Z": "integer", "R": "real"}
_STEM = re.compile(
    r"(?:^|[.] )(?P<command>[A-Z][a-z ]+?)(?: (?:each of )?(?:the following|these)(?: [a-z]+s)?)?"
    r"(?P<rest>(?: with respect to| for) \$\w\$)?[:.]$"
)
_IN = r"(?: with respect to (?P<x>\$\w\$|[a-z]))?"
_PHRASES = (
    (
        "value",
        rf"{FIND}(?: the (?:exact )?(?:value of|expression|integral|limit|sum))?:? {_SUBJECT}",
    ),
    ("share", rf"{FIND} (?P<e>{_NUMBER}) ?(?:%|per ?cent) of [£€]?(?P<a>{_NUMBER})"),
    ("degrees", rf"{FIND} {_SUBJECT},? (?:where the angle is )?in degrees"),
    ("derivative", rf"(?:differentiate|{FIND} the (?:first )?derivatives? of):? {_SUBJECT}{_IN}"),
    ("second", rf"differentiate {_SUBJECT} twice{_IN}"),
    ("second", rf"{FIND} the second derivative of {_SUBJECT}{_IN}"),
    (
        "integral",
        rf"(?:integrate|{FIND} the (?:(?:in)?definite )?integral of):? {_SUBJECT}{_IN}"
        rf"(?: (?:from|between) (?P<a>{_VALUE}) (?:to|and) (?P<b>{_VALUE}))?",
    ),
    (
        "limit",
        rf"{FIND} the limit of {_SUBJECT} as \$(?P<x>\w)(?:\$ (?:tends to|approaches) \$?| ?\\to)"
        r"(?P<a>[^$]+)\$?",
    ),
    ("solve", rf"solve(?: the (?:equation|inequality))?:? {_SUBJECT}(?: for (?P<x>\$\w\$|[a-z]))?"),
    ("solve", rf"{FIND} (?P<x>\$\w\$) (?:if|when|given that|such that) {_SUBJECT}"),
    (
        "solve",
        rf"make (?P<x>\$\w\$|[a-z]) the subject(?: of(?: the (?:formula|equation))?)?:? {_SUBJECT}",
    ),
    ("solve", rf"rearrange(?: the \w+)? {_SUBJECT} to make (?P<x>\$\w\$|[a-z]) the subject"),
    ("P", rf"{FIND} the (?:probability|chance) that {_SUBJECT}"),
    ("E", rf"{FIND} the (?:mean|expectation|expected value) of {_SUBJECT}"),
    ("Var", rf"{FIND} the variance of {_SUBJECT}"),
    ("SD", rf"{FIND} the standard deviation of {_SUBJECT}"),
)
_FORMS = (
    ("factor", rf"factor(?:i[sz]e)?(?: the \w+)?:? {_SUBJECT}"),
    ("factor", r"factor(?:i[sz]e)?(?: the number)?:? (?P<e>\d+)"),
    (
        "factor",
        rf"(?:write|express) (?P<e>{_VALUE}) as (?:a|the) product of (?:its )?prime(?:s| factors)",
    ),
    ("expand", rf"(?:expand|multiply out)(?: the \w+)?:? {_SUBJECT}"),
)
_CUSTOMS = (  # the other conventions excuse a slip, such as a lost bracket
    Convention.DEGREES,
    Convention.BASE_10,
    Convention.BASE_2,
    Convention.REAL_ROOT,
    Convention.WHOLE_DIVISOR,
    Convention.STANDARD_FORM,
    Convention.RAISED_ZERO,
    Convention.MEAN_OF_POWER,
)
_ITEM = rf"(?:\((?:i+|iv|[a-d])\) )?(?:{_FORMULA}|{_CHANCE})"
_AND = r"(?:und|et|y|e|en|i|och|og|и)"  # in other languages, whose verbs we do not list
_CLAUSE = r"(?:^|[.?;] |, | and )(?:(?:hence|then|also|now),? )?"
_REQUEST = re.compile(
    rf"(?:(?i:{_CLAUSE}(?:{FIND}|what are|differentiate|integrate|(?P<claim>show|prove) that)"
    rf"(?: also| both)?(?: the (?:exact )?values? of)?:?)"
    rf"|(?:^|[.?] )[^\W\d]+(?: Sie)?(?= (?:{_ITEM}, )*{_ITEM} {_AND} ))"
    rf" (?P<list>{_ITEM}(?:(?:,|,? and(?: also| then| hence| that)?| {_AND}) {_ITEM})*)"
    rf"(?=$|[.?,;]| (?:{_SAYING}|and|to|correct|with)\b)"
)
_ASKING = re.compile(
    rf"{_CLAUSE}(?:find|evaluate|compute|calculate|determine|work out|what is) "
    r"(?!(?:it|this|your|to|correct|exactly|at|the (?:answer|result))\b)"
    r"|[$\])] and the (?:mean|median|variance|standard deviation|probability) (?:of|that) \$[^$]+\$[.?]?$",
    re.IGNORECASE,
)
_ADVICE = re.compile(  # a step on the way, to the end of its sentence
    r"(?:\bhint:|\bto do (?:this|so),)(?:\$[^$]*\$|\.\d|[^.$])*", re.IGNORECASE
)
_NOUN = r"(?:(?!(?:of|between|that|in|for|with|when|if)\b)[a-z]+ ){1,2}"
_TWO_NOUNS = re.compile(
    rf"(?i:(?:^|[.?] |, |hence ){FIND}) (?:the|its|their) (?:[a-z]+, )*({_NOUN})and (?:the |its )?"
    rf"({_NOUN}(?=of\b)|[a-z]+(?: deviation)?(?=[.?]|$))"
)
_SYSTEM = re.compile(
    rf"Solve(?: the (?:simultaneous equations|system(?: of equations)?|equations))?:? "
    rf"({_FORMULA}(?:(?:,| and|, and)? {_FORMULA})+)(?: simultaneously)?"
)
_RELATION = re.compile(r"[=<>]|\\(?:[lgn]eq?|mid|equiv|in|sim)\b")
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}")
_NAMED = re.compile(r"\$([A-Za-z])\s*(?:\([a-z]\))?\s*=([^=]*)\$")


def _read(text: str, known: Assumptions) -> Expr:
    scope = known.scope._replace(events=True)
    return reader.parse(text.strip("$"), "latex" if "$" in text else "plain", scope).expr


def apart(text: str) -> tuple[str, str]:
    """The story that a part begins with, and its last sentence with any "Let ..." before that."""
    *story, last = re.split(r"(?<=[.?]) (?=[A-Z])", HARMLESS.sub("", text).strip())
    while story and _OPENING.fullmatch(story[-1]):
        last = f"{story.pop()} {last}"
    return " ".join(story), last


def says_more(lead: str) -> bool:
    """Has the text before a part anything but a command?"""
    stem = _STEM.match(lead)
    return bool(lead) and not (stem and _phrase(f"{stem['command']} $x$"))


def _with_stem(lead: str, text: str) -> str:
    """A part that is only a formula takes its command from "Differentiate the following:"."""
    stem = _STEM.search(lead)
    if stem and re.fullmatch(_FORMULA, text):
        return f"{stem['command']} {text}{stem['rest'] or ''}"
    return text


def _problem(kind: str, said: dict[str, str], known: Assumptions) -> Expr | None:
    if kind in ("P", "E", "Var", "SD"):
        return _read(rf"$\operatorname{{{kind}}}({said['e'].strip('$')})$", known)
    if kind == "share":
        return _read(f"{said['e']}% * {said['a']}", known)
    named = _NAMED.fullmatch(said["e"]) if kind not in ("value", "solve") else None
    e = _read(f"${named[2]}$" if named else said["e"], known)
    if isinstance(e, Rel) != (kind == "solve") or (named and named[1] in e.free):
        return None
    if kind == "value":
        return e
    if kind == "degrees":
        return in_degrees(e) if in_degrees(e) != e else None
    letters = {said["x"].strip("$")} if said.get("x") else e.free
    if len(letters) != 1:
        return None
    (x,) = letters
    if kind == "solve":
        return Head("solve", (e, Sym(x)))
    if kind == "limit":
        return _read(rf"$\lim_{{{x} \to {said['a']}}} ({said['e'].strip('$')})$", known)
    if kind == "integral" and said["a"]:
        return tree.Integral(e, x, _read(said["a"], known), _read(said["b"], known))
    if kind == "integral":
        return tree.Indefinite(e, x, Sym(x))
    first = tree.Derivative(e, x, Sym(x))
    return first if kind == "derivative" else tree.Derivative(first, x, Sym(x))


def _phrase(text: str) -> tuple[str, dict[str, str]] | None:
    matches = ((kind, re.fullmatch(pattern, text, re.IGNORECASE)) for kind, pattern in _PHRASES)
    return next(((kind, found.groupdict()) for kind, found in matches if found), None)


def _at(e: Expr, equations: Sequence[Rel]) -> Expr | None:
    """With the values of "when x = 2" put in. Any other condition is not followed."""
    for each in [*equations, *equations]:  # y = x^2 may come after x = 2
        if each.ops != ("=",) or not isinstance(letter := each.sides[0], Sym):
            return None
        if letter.name in each.sides[1].free:
            return None
        e = tree.substitute(e, {letter.name: each.sides[1]})
    return e


def requested(text: str) -> int:
    """How many things a part asks for: by their formulas, by their names, or by its commands."""
    found: set[str] = set()
    text = _ADVICE.sub("", text)
    for each in _REQUEST.finditer(text):
        items = re.findall(rf"{_FORMULA}|{_CHANCE}", each["list"])
        is_claim = each["claim"] is not None
        found |= {x for x in items if is_claim == bool(_RELATION.search(_BRACKETED.sub("", x)))}
    return max(len(found) + 2 * len(_TWO_NOUNS.findall(text)), len(_ASKING.findall(text)))


def equations(text: str, given: Assumptions) -> list[Expr]:
    """Those of a part that is only "Solve ... and ..."."""
    found = _SYSTEM.fullmatch(HARMLESS.sub("", text).strip(" ."))
    with suppress(InputError):
        return [_read(each, given) for each in re.findall(_FORMULA, found[1])] if found else []
    return []


def _is_about(found: re.Match[str], letter: str) -> bool:
    typed = (found["letter"] or letter).lstrip("\\")
    return typed.replace("ambda", "amda") == letter


def _number_sets(text: str, letter: str) -> list[re.Match[str]]:
    found = _NUMBER_SET.finditer(text)
    return [each for each in found if _is_about(each, letter)]


def has_unread_set(text: str, letter: str) -> bool:
    """Is the letter said to lie in a set that is neither an interval nor one of the usual ones?"""
    for each in _MEMBER.finditer(_NUMBER_SET.sub("", text)):
        if _is_about(each, letter):
            try:
                assumptions(each[0])
            except InputError:
                return True
    return False


def is_complex(text: str, letter: str) -> bool:
    return any(each["set"] == "C" for each in _number_sets(text, letter))


def _is_bound(said: Assumptions, letter: str) -> bool:
    """As 0 < x < 5 is, and x^2 < 4 is not."""
    sides = [side for r in said.relations for side in r.sides if side.free]
    return set(sides) == {Sym(letter)} and all("=" not in r.ops for r in said.relations)


def ranges(text: str, letter: str) -> list[Assumptions]:
    """Each set or range that the text puts a letter in. Beside a formula, a bound needs no word."""
    text = _BARE_INTERVAL.sub(lambda found: rf"for ${letter} \in {found[1]}$", text)
    sets = [each for each in _number_sets(text, letter) if each["set"] in _KINDS]
    found = [
        assumptions(f"{letter} {'positive ' * bool(x['plus'])}{_KINDS[x['set']]}") for x in sets
    ]
    brought_in = [x[x.lastgroup or 0] for x in _RESTRICTION.finditer(_NUMBER_SET.sub("", text))]
    sentences = (re.findall(r"\$([^$]+)\$", x) for x in re.split(r"(?<=[.?!]) ", text))
    beside = [typed for formulas in sentences if formulas[1:] for typed in formulas]
    for typed in dict.fromkeys([*brought_in, *beside]):
        with suppress(InputError):
            said = assumptions(typed)
            is_range = all("=" not in r.ops and r.free == {letter} for r in said.relations)
            if said.relations and is_range and (typed in brought_in or _is_bound(said, letter)):
                found.append(said)
    return list(dict.fromkeys(found))


def restriction(text: str, letter: str) -> Assumptions | None:
    """The range that the text gives a letter, as in "for $x > 0$". With several, it may mean cases."""
    sentences = re.split(r"(?<=[.?!]) ", text)
    text = " ".join(x for x in sentences if "$" in x or re.search(r"otherwise|elsewhere", x, re.I))
    if re.search(r"\b(?:otherwise|elsewhere|or|not|except)\b", text):
        return None
    found = ranges(re.sub(r"(?<=\d)\$ and \$(?=[^$=^]+\$)", ", ", text), letter)
    signs = re.findall(rf"(?<!-)\b(positive|negative) (?:root|solution|\${letter}\$)", text)
    found += [assumptions(f"{letter} {sign}") for sign in set(signs)]
    kinds = [each for each in found if each.kinds]
    if not found or kinds[1:] or len(found) - len(kinds) > 1:
        return None
    return reduce(or_, found)


def rewriting(lead: str, text: str, given: Assumptions) -> Head | None:
    """factor(...) or expand(...), if the words ask for that form of a formula."""
    text = " ".join(_MANNER.sub(" ", _with_stem(lead, text.strip(" .?"))).split())
    for name, pattern in _FORMS:
        if found := re.fullmatch(pattern, text, re.IGNORECASE):
            with suppress(InputError):
                return Head(name, (_read(found["e"], given),))
    return None


def by_custom(text: str, e: Expr, given: Assumptions, *customs: Convention) -> Iterator[Expr]:
    """What e, which was read from the text, is by each of these customs that bears on it."""
    scope = given.scope._replace(events=True)
    for typed in re.findall(_SUBJECT, text):
        with suppress(InputError):
            rivals = reader.rivals(typed.strip("$"), "latex" if "$" in typed else "plain", scope)
            for custom in customs:
                if custom in rivals:
                    yield tree.replaced(e, {_read(typed, given): rivals[custom]})


def other_readings(text: str, e: Expr, given: Assumptions) -> Iterator[Expr]:
    """What e, which was read from the text, may be in a class that has another custom."""
    yield from by_custom(text, e, given, *_CUSTOMS)
    if uses(e, "asin", "acos", "atan") and not e.free and not e.has(tree.Binder):
        yield e * 180 / tree.PI
    if isinstance(e, tree.Integral) and " between " in text:
        yield -e  # the upper limit may be named first


def problem(lead: str, text: str, given: Assumptions) -> Expr | None:
    """Both texts have their formulas between dollars. One word that is not known gives None."""
    text, conditions = _with_stem(lead, text.strip(" .?")), []
    while opening := _OPENING.match(text):
        conditions.append(opening[1])
        text = text[opening.end() :]
    text = " ".join(_MANNER.sub(" ", text).split())
    while (found := _phrase(text)) is None and (closing := _CLOSING.search(text)):
        conditions.append(closing[1])
        text = text[: closing.start()]
    if found is None:
        return None
    with suppress(InputError):
        said = assumptions([each.strip("$") for each in conditions])
        formulas = tuple(r for r in said.relations if r.sides[1].free)
        known = given | Assumptions(relations=formulas, functions=said.functions)
        e = _problem(*found, known)
        return None if e is None else _at(e, said.relations)
    return None
