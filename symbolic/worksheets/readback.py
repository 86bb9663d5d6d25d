"""A question's formulas, read back as a student sees them, and compared with what was solved."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress

from symbolic.chance.distributions import BY_SPELLING
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.functions import uses
from symbolic.expr.tree import Expr, Rel, Sym
from symbolic.grading import precision
from symbolic.grading.doubts import in_degrees
from symbolic.grading.findings import RIGHT, ROUNDED, WRONG
from symbolic.grading.mark import key_of, marked
from symbolic.grading.typed import decimal
from symbolic.kernel import REFUTED
from symbolic.notation.reading.assumptions import Assumptions, assumptions
from symbolic.notation.reading.conventions import Convention
from symbolic.notation.reading.ellipsis import seem_equal
from symbolic.notation.reading.givens import Variable
from symbolic.notation.reading.scope import Scope
from symbolic.pages import model as m
from symbolic.search.tactics import approximately
from symbolic.solutions.solve import is_solve
from symbolic.solutions.steps import worked
from symbolic.solutions.verify import verify
from symbolic.worksheets import phrases
from symbolic.worksheets.printed import (
    ALTERING,
    COMMAND,
    Commanded,
    commanded,
    cut,
    defined,
    inline,
    pieces,
    read,
    supposed,
)

SECONDS = 4  # to compare what is printed with what was solved
_SOLVE = re.compile(r"\s*Solve(?: the equation)?:?\s*")
_BACKGROUND = re.compile(  # before a formula that is not itself asked for
    r"\b(?:us(?:e|ing)|from|than|with|to|and|by|of|as|in|not|given|that|times|twice|half|plus|minus)"
    r"(?: the \w+)? $",
    re.IGNORECASE,
)
_UNRELATED = (
    "Binomial",
    "Poisson",
    "Geometric",
    "Normal",
    "Exponential",
)  # none is a case of another
_BY_SCALE = ("Exponential", "Gamma")  # books give their rate or its reciprocal


def _is_conditional(e: Expr) -> bool:
    return any("|" in r.ops for r in e.find(Rel))


def _is_like(e: Expr, asked: Expr) -> bool:
    """Both are integrals, say. If not, the words may ask for an estimate or set a condition."""
    if isinstance(e, tree.Head) and isinstance(asked, tree.Head):
        return e.name == asked.name and _is_conditional(e) == _is_conditional(asked)
    if isinstance(e, tree.Pointed) and isinstance(asked, tree.Pointed):
        return type(e) is type(asked) and bool(e.point.free) == bool(asked.point.free)
    return isinstance(e, tree.Binder) and type(e) is type(asked)


def _only_like(text: list[m.Block], asked: Expr, scope: Scope) -> Iterator[Commanded]:
    """Whatever the verb or the language, a part that ends on its one integral asks for that."""
    texts, formulas = cut(text)
    if len(formulas) != 1 or (e := read(formulas[0], scope)) is None or not _is_like(e, asked):
        return
    is_last = not re.search(r"\w", phrases.HARMLESS.sub("", texts[1]))
    is_one_sentence = not re.search(r"[.?] | and ", texts[0])
    if (
        is_last
        and is_one_sentence
        and not (_BACKGROUND.search(texts[0]) or ALTERING.search(texts[0]))
    ):
        yield Commanded(e, False)


def _is_no_root(formula: Expr, equation: Rel, letter: str, given: Assumptions) -> bool:
    """The other letters may be sizes, so one root of A = πr² is enough for r."""
    claim = tree.substitute(equation, {letter: formula})
    sizes = assumptions([f"{name} > 0" for name in sorted(claim.free)])
    return all(verify(claim, x, SECONDS).status == REFUTED for x in (given, given | sizes))


def _in_stock_phrases(
    lead: list[m.Block], text: list[m.Block], asked: Expr, answer: Expr | None, given: Assumptions
) -> Expr | None:
    """The problem that the words set, if the key's answer is wrong for that."""
    before, words = inline(lead), inline(text)
    story, words = phrases.apart(words)
    before = f"{before} {story}".strip()
    e = phrases.problem(before, words, given | defined([*lead, *text]))
    if e == asked:  # the paper and the key may both have E(X - 3)^2 for the mean of the square
        return next(phrases.by_custom(words, asked, given, Convention.MEAN_OF_POWER), None)
    if e is None or not e.children:
        return None
    if not e.free - (e.children[1].free if is_solve(e) else set()) <= asked.free:
        return None
    if not e.has(tree.Binder) and (in_degrees(e) != e or uses(e, "log")):
        return None  # an angle may be in degrees, a log to base 10
    if phrases.says_more(before):  # it may rule a root out, or ask for a percentage or an estimate
        are_alike = any(isinstance(e, x) and isinstance(asked, x) for x in (tree.Head, tree.Binder))
        if is_solve(e) or not are_alike or ALTERING.search(before):
            return None
    if _is_conditional(asked) and not _is_conditional(e):
        return None  # an earlier sentence may state the condition
    if isinstance(asked, tree.Integral) and isinstance(e, tree.Indefinite):
        return None  # or the limits
    with suppress(InputError):
        if is_solve(e):
            is_rounded = not is_solve(asked) and any(x.places for x in asked.find(tree.Num))
            is_algebraic = all(x.name in ("abs", "sqrt") for x in e.find(tree.Call))
            if is_rounded or not is_algebraic or e.has(tree.Binder):
                return None
            equation, letter = e.children[:2]
            # "Find n if ..." may want only the root that is a count or a size.
            wants_all = re.search(r"\bsolve\b", f"{before} {words}", re.IGNORECASE)
            is_one = answer is not None and (answer.free or not wants_all) and not is_solve(asked)
            if is_one and isinstance(equation, Rel) and equation.ops == ("=",):
                root = asked if answer is None or answer.free else answer
                return e if _is_no_root(root, equation, min(letter.free), given) else None
            if answer is None and is_solve(asked):
                answer = key_of(asked, given).expr
        if answer is None and isinstance(e, tree.Binder) and _is_like(e, asked):
            # The key says that a limit, say, does not exist, but the printed one may.
            return e if "value" in worked(e, given, SECONDS).working.results else None
        if answer is not None and marked(answer, key_of(e, given)).status == WRONG:
            return e
    return None


def _rewriting(lead: list[m.Block], text: list[m.Block], given: Assumptions) -> tree.Head | None:
    story, words = phrases.apart(inline(text))
    return phrases.rewriting(f"{inline(lead)} {story}".strip(), words, given)


def _is_rounding(asked: Expr, e: Expr, words: str, given: Assumptions) -> bool:
    """To 2 decimal places 1/30 is 0.03, though one figure is too few for the marking."""
    with suppress(InputError):
        key = key_of(e, given)
        marks = (precision.allowing(marked(asked, key), key, x) for x in precision.stated(words))
        return decimal(asked) is not None and any(mark.status == RIGHT for mark in marks)
    return False


def _is_fair(
    e: Expr,
    lead: list[m.Block],
    text: list[m.Block],
    asked: Expr,
    answer: Expr | None,
    given: Assumptions,
) -> bool:
    """Is the answer right for what is printed, once that is rounded or read by another custom?"""
    if answer is None:
        return False
    for other in phrases.other_readings(inline(text), e, given):
        with suppress(InputError):
            if marked(answer, key_of(other, given)).status in (RIGHT, ROUNDED):
                return True
    return _is_rounding(asked, e, inline([*lead, *text]), given)


def other_question(
    lead: list[m.Block], text: list[m.Block], asked: Expr, answer: Expr | None, given: Assumptions
) -> Expr | None:
    """What a part prints, read back, if the key's answer is wrong for that. See `has_story`."""
    if answer is not None and _to_solve(text, answer, given):
        return None  # `unsolved` and `partly_solved` say more
    e = _other_formula(lead, text, asked, answer, given)
    return None if e is None or _is_fair(e, lead, text, asked, answer, given) else e


def has_story(lead: list[m.Block], text: list[m.Block]) -> bool:
    """Earlier words, such as "Work modulo 5", may change what a formula asks."""
    story = f"{inline(lead)} {phrases.apart(inline(text))[0]}"
    return bool(re.search(r"\w", re.sub(r"(?:Let|Suppose(?: that)?) \$[^$]*\$\.", "", story)))


def other_in_words(
    lead: list[m.Block], text: list[m.Block], asked: Expr, answer: Expr | None, given: Assumptions
) -> Expr | None:
    """The same for a sentence of stock phrases, or after a story: those readings are less sure."""
    if answer is not None and _to_solve(text, answer, given):
        return None
    if has_story(lead, text) and (e := other_question(lead, text, asked, answer, given)):
        return e
    if (e := _in_stock_phrases(lead, text, asked, answer, given)) is not None:
        return None if _is_fair(e, lead, text, asked, answer, given) else e
    if answer is not None and (task := _rewriting(lead, text, given)):
        is_number = isinstance(task.args[0], tree.Num) and not answer.free
        if is_number and marked(answer, key_of(task.args[0], given)).status == WRONG:
            return task
    return None


def in_form(lead: list[m.Block], text: list[m.Block], asked: Expr, given: Assumptions) -> Expr:
    """After "Factorise" or "Expand", the value alone would be no answer."""
    if (task := _rewriting(lead, text, given)) is None:
        return asked
    (printed,) = task.args
    if printed.has(tree.Binder, tree.Head, Rel) or printed.free != asked.free:
        return asked
    if not seem_equal(printed, asked):
        return asked  # `other_question` reports it
    if asked.has(tree.Call) or any(power.children[1].free for power in asked.find(tree.Pow)):
        return tree.Head(task.name, (asked,))  # our own form may not use surds, logs or 2^x
    return task


def _other_formula(
    lead: list[m.Block], text: list[m.Block], asked: Expr, answer: Expr | None, given: Assumptions
) -> Expr | None:
    scope = (given | defined([*lead, *text])).scope
    found = list(commanded(text, scope)) or list(_only_like(text, asked, scope))
    if any(each.is_alone for each in found):
        found = [each for each in found if each.is_alone]
    if len(found) != 1:
        return None
    e, is_alone, is_last = found[0]
    if e == asked or not (is_alone and (is_last or isinstance(e, Rel)) or _is_like(e, asked)):
        return None
    is_all = is_alone and is_last and bool(COMMAND.match(cut([*lead, *text])[0][0]))
    if _is_conditional(asked) and not _is_conditional(e) and not is_all:
        return None  # another sentence may state the condition
    if not e.free <= asked.free:
        is_function = isinstance(e, tree.Pointed) and e.free == {e.var}
        is_comparable = _is_like(e, asked) or (is_all and isinstance(asked, tree.Integral))
        return e if is_function and is_comparable else None
    with suppress(InputError):  # it is only shown, and need not be in our notation
        if isinstance(e, Rel):
            if isinstance(asked, Rel) and verify(e, given, SECONDS).status == REFUTED:
                return e
        elif answer is not None and e.children:  # a lone letter only names what is asked
            return e if marked(answer, key_of(e, given)).status == WRONG else None
    return None


def _to_solve(text: list[m.Block], answer: Expr, given: Assumptions) -> Rel | None:
    """The equation of a part that is only "Solve ...", if its key is an exact number."""
    texts, formulas = cut(text)
    if answer.free or len(formulas) != 1:
        return None
    if not _SOLVE.fullmatch(texts[0]) or re.search(r"\w", phrases.HARMLESS.sub("", texts[1])):
        return None
    e = read(formulas[0], given.scope)
    if not isinstance(e, Rel) or e.ops != ("=",) or len(e.free) != 1:
        return None
    if e.has(tree.Call, tree.Binder, tree.Head):  # an angle may be in degrees, a log to base 10
        return None
    if any(number.places for number in answer.find(tree.Num)):  # it may be rounded
        return None
    return e


def partly_solved(
    lead: list[m.Block], text: list[m.Block], answer: Expr | None, given: Assumptions
) -> Expr | None:
    """The equation to solve, if it has a root besides the key's number."""
    if answer is None or list(pieces(lead)):  # earlier words may rule a root out
        return None
    if (e := _to_solve(text, answer, given)) is None:
        return None
    with suppress(InputError):
        roots = key_of(tree.Head("solve", (e, Sym(min(e.free)))), given)
        if marked(answer, roots).status == WRONG:
            return e
    return None


def unsolved(text: list[m.Block], answer: Expr | None, given: Assumptions) -> Expr | None:
    """The equation to solve, if the key's number is no root of it."""
    if answer is None or (e := _to_solve(text, answer, given)) is None:
        return None
    with suppress(InputError):
        if verify(tree.substitute(e, {min(e.free): answer}), given, SECONDS).status == REFUTED:
            return e
    return None


def _differs(printed: Variable, given: Variable, words: str) -> bool:
    """In a parameter, by any book's convention, or in a law that the words do not bring in."""
    law, other = (BY_SPELLING.get(each.law.lower()) for each in (given, printed))
    if law is None or other is None:
        return False
    if law is not other:
        is_brought_in = ALTERING.search(words) or law.name.lower() in words.lower()
        return law.name in _UNRELATED and other.name in _UNRELATED and not is_brought_in
    if len(printed.args) != len(given.args):
        return False
    for at, pair in enumerate(zip(printed.args, given.args, strict=True), 1):
        a, b = (None if each.free else approximately(each) for each in pair)
        if a is None or b is None:
            continue
        meanings = [a]
        if at == len(given.args) and law.name == "Normal" and not pair[0].has(tree.Pow):
            meanings.append(a * a)
        if at == len(given.args) and law.name in _BY_SCALE and a:
            meanings.append(1 / a)
        if not any(math.isclose(each, b) for each in meanings):
            return True
    return False


def other_law(blocks: list[m.Block], given: Assumptions) -> tuple[Variable, Variable] | None:
    """A distribution as it is printed and as it is given, if the two differ."""
    printed = [x for shown in pieces(blocks) for x in supposed(shown).variables]
    for x in given.variables:
        named = [each for each in printed if each.name == x.name]
        if named and all(_differs(each, x, "".join(cut(blocks)[0])) for each in named):
            return named[0], x
    return None
