"""The data of a question are the data of its key.

A story may have idle numbers, and a key may have ones that everybody knows. But a key with a number
that the paper lacks, where the paper has one that no key uses, has most likely got the wrong one.
"""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import permutations

from markdown_it.tree import SyntaxTreeNode as Node

from symbolic.chance.distributions import BY_SPELLING
from symbolic.expr import tree
from symbolic.expr.evaluate import rational
from symbolic.expr.tree import Expr, Num, Rel, Sym
from symbolic.notation.prose import words
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.pages import model as m
from symbolic.worksheets.letters import Letters
from symbolic.worksheets.markup import found
from symbolic.worksheets.phrases import FIND, apart
from symbolic.worksheets.posed import Posed, written
from symbolic.worksheets.printed import pieces
from symbolic.worksheets.values import Values, filled

MOST = 30  # numbers on a paper; among more, any other could be made of two
_NUMBER = re.compile(r"(?<![\w.])(?:\d{1,3}(?:[, ]\d{3})+(?!\d)|\d{0,20}\.?\d{1,20})")
_NO_DATUM = re.compile(
    r"[\d.]+ (?:decimal|sig|places?|figures?|d\.? ?p\b|s\.? ?f\b)|nearest [\d.]+|\^\(?[-−]?\d+"
    r"|\b(?:question|part|problem|exercise|figure|table|week|year|class) \d+|\b(?:19|20)\d\d\b",
    re.IGNORECASE,
)
_SPELLED = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
# Of dice, cards, clocks, angles and units
_KNOWN = frozenset(map(Fraction, (0, 1, 6, 12, 13, 24, 26, 36, 52, 60, 100, 180, 360, 365, 1000)))
_SCALES = (2, 7, 12, 24, 60, 1000)  # a radius for a diameter, or a change of unit
_DEVIATION = r"deviation|\bs\.? ?d\b\.?|σ|abweichung|écart.type|desvi\w+|deviazione|afwijking"
_RATE = re.compile(r"(?i)\b(?:rate|parameter|per|each|every|Poisson)\b|\d (?:\w+ ){0,3}an? |[λ~∼/]")
_WAITING = ("Geometric", "NegativeBinomial")  # the words may count failures, not trials
_BOUNDS = {
    ">=": r"(?:at least|no (?:fewer|less) than) {0}|{0} or more",
    "<=": r"(?:at most|no more than) {0}|{0} or (?:fewer|less)",
    ">": r"(?<!no )(?<!not )(?:more|greater) than {0}(?! or)",
    "<": r"(?<!no )(?<!not )(?:fewer|less) than {0}(?! or)",
    "=": r"(?<! in )(?<! for )(?<! after )exactly {0}(?!,? (?:or|and|\d))",
}
_MEASURE = (  # a length or a time is no count
    r"[ -](?:[ckm]?m|\w*met(?:re|er)|mile|foot|feet|inch|k?g|\w*gram|lit(?:re|er)|second|minute"
    r"|hour|day|week|month|year)(?:e?s)?\b"
)
_ASKED_OF = re.compile(  # "the cost E(C)" and "E(C), the cost" do say what C is
    rf"(?:^|(?i:{FIND}):? )(?:P|E|Var) ?[(\[]([A-Y])\b(?! [a-z]|[^.?]*,)"
)
_OFF_BY_ONE = {">=": ">", ">": ">=", "<=": "<", "<": "<="}
_COMPLEMENTS = {">=": "<", "<": ">=", "<=": ">", ">": "<="}


def _said(blocks: Iterable[m.Block]) -> str:
    """With the cells of its tables."""
    lines = []
    for block in blocks:
        lines.append(words(tuple(pieces([block]))))
        if isinstance(block, m.Table):
            lines += [words(cell) for row in (block.header, *block.rows) for cell in row]
    return "\n".join(lines)


def _printed(text: str) -> dict[Fraction, str]:
    return {Fraction(re.sub("[, ]", "", x)): x for x in _NUMBER.findall(text)}


def _value(e: Expr) -> Fraction | None:
    value = None if e.free else rational(e, terms=0)
    return None if value is None else Fraction(int(value.p), int(value.q))


def _numbers(formulas: Iterable[Expr]) -> set[Fraction]:
    parts = (x for e in formulas for x in e.walk() if isinstance(x, Num | tree.Div | tree.Pow))
    return {abs(x) for x in map(_value, parts) if x is not None}


def _data(e: Expr, is_bound: bool = False) -> Iterator[tuple[Num, bool]]:
    """The numbers of a formula, and whether each is a bound. A 2 that doubles or squares is none."""
    match e:
        case Num():
            if is_bound or e != tree.TWO:
                yield e, is_bound
        case tree.Pow(base, Num()):
            yield from _data(base)
        case _:
            is_bound = isinstance(e, Rel | tree.Ranged)
            for child in e.children:
                yield from _data(child, is_bound)


def _forms(x: Fraction) -> set[Fraction]:
    """What a key may have for a printed number: a share, its complement, a square, a rate."""
    share = x / 100
    shares = {share, 1 - share, 1 + share, 100 - x} | ({1 - x, 1 + x, 100 * x} if x < 1 else set())
    return {x, x * x, 1 / x if x else x, *shares}


def _scaled(x: Fraction) -> set[Fraction]:
    return {each for scale in _SCALES for each in (x * scale, x / scale)}


def _givens(given: Assumptions) -> list[Expr]:
    laws = (e for x in given.variables for e in (*x.args, x.size or tree.ZERO))
    bodies = (each.body for _, each in given.functions if each)
    return [*laws, *bodies, *given.stated, *given.relations, *given.equations]


def _swapped(asked: Expr, letters: Letters, keys: list[Expr], story: str, own: str) -> str:
    """`keys` holds all that the question's keys use, and `own` the text that they must answer."""
    if not asked.children:  # the teacher has worked it out
        return ""
    printed, used = set(_printed(story)), _numbers(keys)
    printed |= {Fraction(i) for i, x in enumerate(_SPELLED, 1) if re.search(rf"(?i)\b{x}", story)}
    printed |= {Fraction(i) for i, x in enumerate("²³⁴⁵⁶⁷⁸⁹", 2) if x in story}
    data = {x: typed for x, typed in _printed(_NO_DATUM.sub(" ", own)).items() if x not in (0, 1)}
    idle = [typed for x, typed in data.items() if used.isdisjoint(_forms(x) | _scaled(x))]
    if len(idle) != 1 or len(printed) > MOST:
        return ""
    if all(typed != idle[0] for _, typed in letters.numbers):  # it was made from values
        return ""
    made = {*_KNOWN, sum(data, Fraction())}.union(*map(_forms, printed))
    for a, b in permutations(printed, 2):
        made |= {a + b, a - b, a * b, a * b / 60, a * b / 100, a / (b or 1)}
    laws = [e for x in letters.settings.given.variables if x.name in asked.free for e in x.args]
    lacking = set()
    for e in (asked, *laws):
        steps = (-1, 0, 1) if any(r.ops != ("=",) for r in e.find(Rel)) else (0,)
        for number, is_bound in _data(e):
            x = Fraction(number.text)
            if made.isdisjoint(x + step for step in (steps if is_bound else (0,))):
                lacking.add(number)
    if len(lacking) != 1:  # with more, the key is the teacher's own working
        return ""
    return f"the key has {lacking.pop()}, which the paper lacks, and does not use its {idle[0]}"


def idle_letters(printed: list[Node], letters: Letters, used: frozenset[str]) -> frozenset[str]:
    """The varied letters that change the words, but are not tied to anything in a key.

    A formula may well have an idle one: the gradient of ax + b lacks b.
    """
    settings = letters.settings
    in_words = tree.Add(tuple(settings.slot(x.content) for x in found(printed, "value")))
    tied = settings.sources(used.union(*(e.free for e in _givens(settings.given))))
    shown = [settings.sources(e.free) for _, e in letters.slots]
    required = (way.relations for _, ways in settings.required for way in ways)
    equations = [settings.sources(r.free) for each in required for r in each if r.ops == ("=",)]
    for _ in settings.varied:  # in "Solve {@a@}x = {@a*r@}" with `find r`, a is tied to r
        tied = tied.union(*(each for each in (*shown, *equations) if each & tied))
    return frozenset(x for x in settings.sources(in_words.free) - tied if settings.varied[x][1:])


def _named(name: str, story: str) -> set[Fraction]:
    """The numbers that follow a name, as in "a variance of 4"."""
    pattern = rf"(?i)(?:{name})(?: [^\W\d]+){{0,2}}?[ =:£€$]+(\d*\.?\d+)(?![\d^²/]|[.,]\d)"
    return set(map(Fraction, re.findall(pattern, story)))


def _other_parameter(story: str, given: Assumptions) -> Iterator[str]:
    """The paper has a law's parameter under the name of another."""
    deviations, variances = _named(_DEVIATION, story), _named(r"var[iy]an\w+|σ²|σ\^2", story)
    means = set() if _RATE.search(story) else _named("mean|average", story)
    for x in given.variables:
        law = BY_SPELLING.get(x.law.lower())
        if law is None or not x.args or not (last := _value(x.args[-1])):
            continue
        shown = written(x.args[-1])
        if law.name == "Normal" and last not in variances | {s * s for s in deviations}:
            cause = f"the key takes {shown} as the variance of {x.name}"
            if last in deviations:
                yield f"{cause}: for a standard deviation, give its square"
            elif last in {v * v for v in variances}:
                yield f"{cause}, which is the square of the paper's"
        if law.name == "Exponential" and last in means and 1 / last not in means:
            yield f"the key takes {shown} as the rate of {x.name}: for a mean, give its reciprocal"


def _other_bound(text: str, asked: Expr, given: Assumptions) -> Iterator[str]:
    """The words "at least 2" ask for P(X ≥ 2), or else for its complement."""
    match asked:
        case tree.Head("P", (Rel((op,), (Sym(name), Num() as n)),)) if op in _BOUNDS:
            variables = [x for x in given.variables if x.name == name]
            laws = (BY_SPELLING.get(x.law.lower()) for x in variables)
            if not any(law and law.is_discrete and law.name not in _WAITING for law in laws):
                return
        case _:
            return
    spelled = _SPELLED[n.digits - 1 : n.digits] if n.digits and not n.places else []
    number = rf"(?<![\d.])\b(?:{'|'.join([re.escape(n.text), *spelled])})\b(?!\.\d)"
    worded = {x: re.search(each.format(number), text, re.I) for x, each in _BOUNDS.items()}
    rivals = [_OFF_BY_ONE[op]] if op in _OFF_BY_ONE else []
    # Of 4 tosses, at least 2 tails are at most 2 heads, and at least 4 are exactly 4.
    sizes = {_value(e) for x in variables for e in x.args if x.args[1:]}
    is_plain = n.digits > 0 and sizes.isdisjoint((n.digits, 2 * n.digits))
    is_asked = re.search(rf"{number}(?!{_MEASURE})", apart(text)[1], re.I)
    if is_plain and is_asked and len(re.findall(number, text, re.I)) == 1:
        rivals += [x for x in _BOUNDS if x != _COMPLEMENTS.get(op)]
    near = next(filter(None, map(worded.get, rivals)), None)
    if near and not worded[op]:
        yield f"the paper says '{near[0]}', but the key is for {written(asked)}"


def _other_variable(text: str, story: str, asked: Expr, given: Assumptions) -> Iterator[str]:
    """The paper asks for E[Y], and nowhere says what Y is. Z needs no introduction."""
    if not isinstance(asked, tree.Head) or not asked.free & given.scope.random:
        return
    for name in _ASKED_OF.findall(text):
        is_alone = len(re.findall(rf"(?<![A-Za-z]){name}(?![A-Za-z])", story)) == 1
        if is_alone and name not in asked.free:
            yield f"the paper does not say what {name} is, and the key is for {written(asked)}"


def _unscaled(story: str, asked: Expr, given: Assumptions) -> Iterator[str]:
    """The paper says 0.1%, and the key has the chance 0.1."""
    bare = _printed(re.sub(r"[\d.]+ ?(?:%|per ?cent)", " ", story))
    chances = {_value(e) for x in given.variables for e in x.args}
    factors = set(map(_value, tree.factors_of(asked)))
    if factors & bare.keys() and len(factors) == 2:  # a share of an amount
        chances |= factors
    for typed in re.findall(r"(?<![\d.])(0\.\d+) ?(?:%|per ?cent)", story):
        x = Fraction(typed)
        if x in chances and x not in bare and x / 100 not in chances and 100 * x not in bare:
            yield f"the paper says {typed}%, but the key has {typed}, which is 100 times that"


def doubts(
    posed: Posed, tasks: dict[str, Expr], letters: Letters, values: Values
) -> Iterator[tuple[str, str]]:
    """Each with its part. The question is taken whole, since a story may hold the data of several."""
    given = letters.settings.assumed(values)
    asked = {name: filled(e, values, working=False) for name, e in tasks.items()}
    keys = [*asked.values(), *(e for _, e in values), *_givens(given)]
    leads = [block for task in posed.tasks for block in task.lead]
    parts = [block for task in posed.tasks for block in task.text]
    story = f"{posed.title} {_said([*posed.opening, *leads, *parts, *posed.closing])}"
    for task in (each for each in posed.tasks if each.name in tasks):
        text = _said(task.text)
        # The story's data may be for a part that is marked by hand.
        own = f"{_said(leads)} {text}" if len(tasks) == len(posed.tasks) else text
        causes = [
            *_other_parameter(own, given),
            *_other_bound(text, filled(tasks[task.name], values), given),
            *_other_variable(text, story, asked[task.name], given),
            *_unscaled(own, asked[task.name], given),
            _swapped(tasks[task.name], letters, keys, story, own),
        ]
        yield from ((task.name, cause) for cause in causes if cause)
