"""Has working that comes to a wrong answer earned marks for its method?"""

from contextlib import suppress

from symbolic.expr import tree
from symbolic.grading.findings import UNCLEAR
from symbolic.grading.judge import SECONDS, Key
from symbolic.grading.lines import Judged
from symbolic.grading.statements import FAILURES
from symbolic.kernel import PROVED
from symbolic.methods.marking import following
from symbolic.notation.reading.setting import setting


def _starts_right(found: list[Judged], key: Key) -> bool:
    """Would the working have led to the key, but for its slip? Its first line is only taken as given."""
    first, wanted = found[0].reading, key.expr
    sides = first.sides if isinstance(first, tree.Rel) else ()
    if first == wanted or (sides[1:] == (wanted,) and isinstance(sides[0], tree.Sym)):
        return False  # the answer and then another is two guesses
    with suppress(*FAILURES):
        if first is None or first.has(tree.Head):
            subjects = (each.reading.children[:1] for each in found if each.reading is not None)
            return first == key.question or any(each == (key.question,) for each in subjects)
        if isinstance(first, tree.Rel) and first.free - wanted.free:
            letter = min(first.free - wanted.free)
            condition = tree.relation(tree.Sym(letter), "=", wanted)
            if isinstance(wanted, tree.Solutions):
                named = {"x": tree.Sym(letter)} if wanted.unknowns == ("",) else {}
                condition = tree.substitute(wanted.condition, named)  # type: ignore[assignment]
            domain = setting(first + condition, key.assumed).domain
            return following.same(first, condition, domain, SECONDS / 2).status == PROVED
        start = first.sides[0] if isinstance(first, tree.Rel) else first
        return start == key.question or key.holds(start, "=", wanted)
    return False


def earns_method(found: list[Judged], key: Key) -> bool:
    is_clear = all(each.finding.status != UNCLEAR for each in found)
    return is_clear and sum(each.is_fault for each in found) == 1 and _starts_right(found, key)
