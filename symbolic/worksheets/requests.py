"""Signs in a part's words that its key answers less than is asked, or in another unit, or from other data."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.evaluate import integer
from symbolic.expr.plain import is_joined
from symbolic.expr.tree import Call, Expr, Num
from symbolic.grading.doubts import in_degrees
from symbolic.grading.findings import WRONG
from symbolic.grading.mark import key_of, marked
from symbolic.kernel import REFUTED
from symbolic.notation.reading import reader
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.notation.reading.ellipsis import seem_different
from symbolic.notation.reading.setting import setting
from symbolic.pages import model as m
from symbolic.solutions.verify import verify
from symbolic.worksheets import phrases
from symbolic.worksheets.posed import written
from symbolic.worksheets.printed import inline, pieces, read
from symbolic.worksheets.readback import SECONDS
from symbolic.worksheets.solving import Solution

_DEGREES = re.compile(
    r"(?:°|\d\$?(?:\\text\{)?[º˚]|\^\{?\s*(?:\\circ|o)\b|\d\$?[ -]?deg(?:rees?)?\b)"
    r"(?!(?:[\s${}]|\\[,; ]|\\mathrm|\\text|\\operatorname)*(?:[CF]|Celsius|Fahrenheit)\b)"
)
_DEFINITION = re.compile(r"\$(?P<left>(?P<name>[A-Za-z])(?:\(\w+\)|_\d|_\{\d+\}))\s*=[^$]+\$")
_ASKS = re.compile(rf"\?|\b(?:{phrases.FIND}|solve|show|prove|if|when|wher\w+|whether)\b", re.I)
_RELATIONS = {  # the stems of their words in some languages
    "independent": r"ind[eéi]p[ea]nd|unabh|onafh|oberoende|uafh|uavh|niezale|nez[aá]visl|независ|i\.?i\.?d|perp",
    "disjoint": r"disj|disg|exclu|incompat|unvereinbar|emptyset|varnothing|∅"
    r"|(?:not|n't|never|no|impossible)\b[^.?]*(?:together|at once|same time|both)",
}
_TENS = re.compile(r"10+|0\.0*1")


def _count(asked: Expr, solution: Solution) -> int:
    """Of the things that a key may answer."""
    if isinstance(asked, tree.Rel):
        return len(asked.sides) if is_joined(asked) else len(asked.ops)
    if isinstance(asked, tree.Head) and asked.name == "solve":
        return len(asked.args) - 1
    is_optimum = isinstance(asked, tree.Head) and asked.name in ("maximise", "minimise")
    return (
        max(len(solution.results), 1 + is_optimum) if solution.answer is None or is_optimum else 1
    )


def _unanswered(words: str, asked: Expr, solution: Solution) -> Iterator[str]:
    count = phrases.requested(words)
    if count > _count(asked, solution):
        yield (
            f"the paper seems to ask for {count} things, but the key is only for {written(asked)};"
            " give each a part of its own"
        )


def _unsolved(words: str, solution: Solution, given: Assumptions) -> Iterator[str]:
    """The key to a system has a value for each letter, and these meet each printed equation."""
    equations, values = phrases.equations(words, given), dict(solution.results)
    letters = tree.Add(tuple(equations)).free
    if not all(isinstance(e, tree.Rel) and e.ops == ("=",) for e in equations) or len(letters) < 2:
        return
    if solution.answer is not None and not solution.answer.free:
        yield "the paper seems to ask for several unknowns, but the key has one number"
    for each in equations if letters <= values.keys() else ():
        with suppress(InputError):
            if verify(tree.substitute(each, values), given, SECONDS).status == REFUTED:
                yield f"the paper seems to ask about {written(each)}, which the key does not meet"


def _out_of_range(words: str, story: str, asked: Expr, given: Assumptions) -> Iterator[str]:
    """The paper says "for x > 0", but the roots or the optimum were found without that."""
    match asked:
        case tree.Head("solve" | "maximise" | "minimise", (_, tree.Sym(letter))):
            said = phrases.restriction(words, letter) or phrases.restriction(story, letter)
        case _:
            return
    if phrases.is_complex(story, letter):
        yield f"the paper lets {letter} be complex, but the key is only for real {letter}"
    is_narrowed = (letter, True) in given.kinds or any(letter in r.free for r in given.relations)
    if not is_narrowed and phrases.has_unread_set(story, letter):
        yield f"the paper puts {letter} in a set, but the key does not use that: add a `given`"
    if said is None:
        return
    # That a letter is real goes without saying.
    said = said._replace(kinds=tuple((name, whole) for name, whole in said.kinds if whole))
    if given | said == given:
        return
    with suppress(InputError):
        meant = key_of(asked, given | said).expr
        if marked(written(meant), key_of(asked, given)).status == WRONG:
            kinds = [f"{name} integer" for name, _ in said.kinds]
            ranges = " and ".join([*kinds, *map(written, said.relations)])
            yield f"the paper says {ranges}, but the key does not use that: add it as a `given`"


def _ruled_out(story: str, asked: Expr, given: Assumptions) -> Iterator[str]:
    """Each range that the paper gives a letter has nothing in common with the key's."""
    if re.search(r"\b(?:otherwise|elsewhere|unless|except)\b", story):
        return
    for letter in sorted(tree.Add(given.relations).free - given.scope.random):
        own = Assumptions(relations=tuple(r for r in given.relations if r.free == {letter}))
        said = [
            x for x in phrases.ranges(story, letter) if x.relations and asked not in x.relations
        ]
        if own.relations and said and all(_is_empty(letter, own | each) for each in said):
            printed, kept = (" and ".join(map(written, x.relations)) for x in (said[0], own))
            yield f"the paper has {printed}, but the key is for {kept}"


def _is_empty(letter: str, assumed: Assumptions) -> bool:
    try:
        setting(tree.Sym(letter), assumed)
    except InputError:
        return True
    return False


def other_equation(
    lead: list[m.Block], text: list[m.Block], asked: Expr, given: Assumptions
) -> Iterator[str]:
    """Whatever the verb or the language, the one formula of a question is the one that is solved."""
    match asked:
        case tree.Head("solve" | "maximise" | "minimise" as task, (body, tree.Sym() as x)):
            shown = (read(each, given.scope) for each in pieces([*lead, *text]))
        case _:
            return
    printed = [e for e in shown if e is not None and e.free and e != x and x not in _sides(e)]
    if len(printed) != 1 or printed[0].free != body.free or printed[0] == body:
        return
    (e,) = printed
    in_words = re.findall(r"\d*\.?\d+", re.sub(r"\$[^$]*\$", " ", inline(text)))
    if ({x.text for x in body.find(Num)} - {x.text for x in e.find(Num)}).intersection(in_words):
        return  # the words change the formula, as "with 4 in place of 6" does
    if _sides(e) and not seem_different(*_sides(e)[:2]):
        return  # an identity, or the definition of a function
    if task == "solve" and not _sides(e) and re.search(r"\b(?:roots|zeroe?s) of \$", inline(text)):
        e = tree.relation(e, "=", 0)
    is_like = [r.ops for r in e.find(tree.Rel)] == [r.ops for r in body.find(tree.Rel)]
    is_whole_story = task == "solve" or not lead and not phrases.apart(inline(text))[0]
    if not is_like or not is_whole_story or e.has(Call, tree.Binder, tree.Head):
        return
    if task != "solve":
        if not (extreme := re.search(r"\b(max|min)\w*(?: value)?(?: of)? \$", inline(text))):
            return  # the formula may be only one side of what is to be largest
        task = "maximise" if extreme[1] == "max" else "minimise"
    with suppress(InputError):
        meant = key_of(tree.Head(task, (e, x)), given).expr
        if marked(written(meant), key_of(asked, given)).status == WRONG:
            yield f"the paper seems to ask about {written(e)}, but the key is for {written(asked)}"


def _sides(e: Expr) -> tuple[Expr, ...]:
    return e.sides if isinstance(e, tree.Rel) else ()


def _is_in_radians(e: Expr) -> bool:
    """A multiple of an inverse sine or the like, or a sum with one."""
    match e:
        case Call(name):
            return name in ("asin", "acos", "atan")
        case tree.Add() | tree.Neg():
            return any(map(_is_in_radians, e.children))
        case tree.Mul(factors):
            is_whole = all(isinstance(x, Call) or 0 < (integer(x) or 0) < 10 for x in factors)
            return is_whole and any(map(_is_in_radians, factors))
    return False


def in_other_unit(blocks: list[m.Block], e: Expr) -> Iterator[str]:
    """Of a task, or of a value that the text shows."""
    if in_degrees(e) == e or e.has(tree.Binder):
        return
    if "radian" not in (story := inline(blocks)) and _DEGREES.search(story):
        yield f"the paper has degrees, but {written(e)} is taken in radians: put ° after the angle"


def _not_in_degrees(story: str, asked: Expr) -> Iterator[str]:
    wants_degrees = re.search(r"\b(?:in degrees|nearest degree)\b", story) and "radian" not in story
    if wants_degrees and _is_in_radians(asked):
        yield f"the paper asks for degrees, but {written(asked)} is in radians: multiply the angle by 180/pi"


def _other_data(blocks: list[m.Block], given: Assumptions) -> Iterator[str]:
    """The paper says P(A) = 0.4, and nowhere the P(A) = 0.3 that is given."""
    scope = given.scope._replace(events=True)
    printed = _data(read(each, scope) for each in pieces(blocks)) if given.stated else []
    for name, value in _data(given.stated):
        others = [x for each, x in printed if each == name]
        if others and all(seem_different(x, value) for x in others):
            yield f"the paper says {written(name)} = {written(others[0])}, but the key has {written(value)}"


def _says(story: str, name: str) -> bool:
    """The word for the relation stands in the story, and is not denied as in "not independent"."""
    story = re.sub(r"(?:\bnot|n't) (?:mutually )?(?:indep|disj|exclu)\w+", "", story, flags=re.I)
    return bool(re.search(_RELATIONS[name], story, re.I))


def _unsaid_relation(story: str, given: Assumptions) -> Iterator[str]:
    """The paper names A and B, but has no word for their being independent, or disjoint."""
    for each in given.stated:
        if not isinstance(each, tree.Head) or each.name not in _RELATIONS:
            continue
        is_named = all(
            re.search(rf"(?<![A-Za-z]){name[0]}(?![A-Za-z])", story) for name in each.free
        )
        if each.args[1:] and is_named and not _says(story, each.name):
            names = " and ".join(sorted(each.free))
            yield f"the key takes {names} to be {each.name}, which the paper does not seem to say"


def _other_definition(story: str, given: Assumptions) -> Iterator[str]:
    """A sentence that asks nothing says f(x) = x^2 or a_0 = 3, and none says what is given."""
    agrees: dict[str, bool] = {}
    defined = {name for name, each in given.functions if each and not each.body.has(tree.Cases)}
    for sentence in re.split(r"(?<=[.?]) (?=[A-Z])", story) if defined else ():
        for found in _DEFINITION.finditer(sentence):
            e = None
            with suppress(InputError):
                e = reader.parse(found[0].strip("$"), "latex", given.scope).expr
            if found["name"] not in defined or not isinstance(e, tree.Rel):
                continue
            a, b = e.sides[0], e.sides[-1]
            is_comparable = e.ops == ("=",) and a.free == b.free and not _ASKS.search(sentence)
            differs = is_comparable and seem_different(a, b)
            agrees[found["left"]] = agrees.get(found["left"], False) or not differs
    for left in (left for left, agreed in agrees.items() if not agreed):
        yield f"the paper's {re.sub(r'[{} ]', '', left)} differs from what is given"


def _data(formulas: Iterable[Expr | None]) -> list[tuple[Expr, Expr]]:
    """Each chance or moment that is given a number, with that number."""
    sides = (e.sides for e in formulas if isinstance(e, tree.Rel) and e.ops == ("=",))
    return [(a, b) for a, b in sides if isinstance(a, tree.Head) and not b.free]


def _to_other_base(story: str, words: str, asked: Expr) -> Iterator[str]:
    """Of a power of 10, a log or lg with no base is hardly natural or binary."""
    if not re.search(r"(?<![A-Za-z])(?:log|lg)(?![A-Za-z_₀-₉])", words):
        return
    if re.search(r"\b(?:natural|base|binary)\b", story):
        return
    for each in asked.find(Call):
        match each:
            case Call("log", (Num() as x,) | (Num() as x, Num(2, 0))) if _TENS.fullmatch(x.text):
                base = "2" if each.args[1:] else "e"
                yield f"the paper may mean base 10, but the key has base {base}: print the base"


def doubts(
    lead: list[m.Block], text: list[m.Block], asked: Expr, solution: Solution, given: Assumptions
) -> Iterator[str]:
    words, story = inline(text), inline([*lead, *text])
    yield from _unanswered(words, asked, solution)
    yield from _unsolved(words, solution, given)
    yield from _ruled_out(story, asked, given)
    yield from _out_of_range(words, story, asked, given)
    yield from in_other_unit([*lead, *text], asked)
    yield from _not_in_degrees(story, asked)
    yield from _other_data([*lead, *text], given)
    yield from _unsaid_relation(story, given)
    yield from _other_definition(story, given)
    yield from _to_other_base(story, words, asked)
