"""Lines that stand beside the solving: checks in numbers, and pieces worked out at the side."""

import itertools
from contextlib import suppress
from typing import TypeGuard

from symbolic.chance.question import questions
from symbolic.expr.functions import uses
from symbolic.expr.plain import is_joined
from symbolic.expr.tree import FALSE, TRUE, Expr, Neg, Num, Rel, substitute
from symbolic.grading.calculations import Calculations, worst
from symbolic.grading.findings import RIGHT, UNCLEAR, WRONG, Finding
from symbolic.grading.reading_lines import Typed, values_in
from symbolic.grading.rearranging import is_rearranged
from symbolic.grading.shapes import is_linear, is_solved, with_piece, wording
from symbolic.grading.statements import FAILURES, IS_RIGHT
from symbolic.grading.threads import SECONDS, Role
from symbolic.workers.clock import limited

_MAX_READINGS = 8
CHECKED = Finding(RIGHT, "Right: this check holds.")
_FAILED_TEST = Finding(UNCLEAR, "Not all of it holds, but it may be the test of a case or a root.")
_FALSE_AS_WELL = Finding(
    UNCLEAR, "It is false, but may be meant to show that there is no solution."
)
_NEVER = Finding(UNCLEAR, "Like the line before it has no solution, but it may hide a slip.")
_ALWAYS = Finding(UNCLEAR, "Like the line before it is always true, but it may hide a slip.")
_CARRIED = Finding(
    UNCLEAR, "It is not shown to follow, but may only carry on the wrong result from above."
)


def _listed(e: Expr) -> list[Rel]:
    """The relations that a line lists."""
    if not isinstance(e, Rel):
        return []
    return [each for side in e.sides for each in _listed(side)] if is_joined(e) else [e]


def _is_unworked(e: Expr) -> bool:
    return bool((e.arg if isinstance(e, Neg) else e).children)


def _is_arithmetic(e: Rel) -> bool:
    """11 - 3 = 9 works something out."""
    return e.ops == ("=",) and _is_unworked(e.sides[0])


def _is_single(e: Expr) -> TypeGuard[Rel]:
    return isinstance(e, Rel) and len(e.ops) == 1 and not is_joined(e)


def _with_results(e: Expr, results: list[Rel]) -> Expr:
    for piece, form in (each.sides for each in results):
        e = with_piece(e, piece, form)
    return e


def _has_cases(condition: Expr) -> bool:
    """Then one of them may come to a false line in numbers."""
    is_curved_system = len(condition.free) > 1 and not all(map(is_linear, _listed(condition)))
    return uses(condition, "abs") or is_curved_system


def _holds(e: Expr, result: Expr) -> bool:
    """With either sign, which changes as it crosses over; and 2/5 may be parted, as in 2x/5."""
    size = result.arg if isinstance(result, Neg) else result
    if not size.free and (numbers := set(size.find(Num))):
        return numbers <= set(e.find(Num))
    return with_piece(e, size, -size) != e


class SideLines(Calculations):
    side_slips: tuple[Rel, ...] = ()  # wrong side calculations, until the solving takes them up

    def counted_once(self, line: Typed, finding: Finding) -> Finding:
        """3x = 8 after 7 + 2 = 8 is no second fault, though we cannot tell how it was made."""
        e = line.expr
        if not isinstance(e, Rel) or line.goes_on:
            return finding
        used = [slip for slip in self.side_slips if e.free and self.may_use(e, slip)]
        self.side_slips = tuple(slip for slip in self.side_slips if slip not in used)
        if finding.status != WRONG:
            return finding
        if used:
            return _CARRIED
        if self.may_be_side_calculation(e):
            self.side_slips += (e,)
        return finding

    def may_use(self, e: Rel, slip: Rel) -> bool:
        """It holds the result, or the value that the slip seemed to confirm: x = 4 after 2^4 = 32."""
        result, values = slip.sides[-1], values_in(e)
        if _holds(e, result) or any(substitute(t.start, values) == slip for t in self.threads):
            return True
        with suppress(*FAILURES), limited(SECONDS / 8):  # the result may have been simplified
            numbers = (side for side in e.sides if not side.free)
            return any(self.judge.is_proved(each, "=", result) for each in numbers)
        return False

    def may_be_side_calculation(self, e: Rel) -> bool:
        """Arithmetic, or in a system a piece that is rewritten in its own letters."""
        piece, form = e.sides[0], e.sides[-1]
        if set(e.ops) != {"="} or not piece.children or piece.free != form.free:
            return False
        return not e.free or any(e.free < thread.letters for thread in self.threads)

    def beside(self, e: Rel, line: Typed) -> Finding | None:
        """A line that is true or false in itself, and is no step in solving."""
        found = self.rewriting(e, line) or self.false_rewriting(e, line)
        return found or self.check(e, line) or self.checks(e, line)

    def checks(self, e: Rel, line: Typed) -> Finding | None:
        """Several statements in numbers on one line, such as 6 + 1 = 7, 3 - 1 = 2."""
        if not is_joined(e) or line.expr.free or questions(e):
            return None
        old = self.condition
        found = worst([self.calculation(each.sides, each.ops, line) for each in _listed(e)])
        self.subject = self.end = None
        if old is None:  # so that a line beginning with = is not taken for the problem
            self.begin(Role.GIVEN, TRUE, None)
        if old is None or old == TRUE:
            return found
        if found.status == RIGHT:
            return CHECKED
        if found.status == WRONG and self.are_same(old, FALSE):
            return None  # it is what the cases come to
        may_be_test = not is_solved(old) or self.may_have_false_root() or e.ops[0] == "or"
        return _FAILED_TEST if found.status == WRONG and may_be_test else found

    def rewriting(self, e: Rel, line: Typed) -> Finding | None:
        """A piece of the equation is worked out at the side: (x + 1)^2 = x^2 + 2x + 1."""
        old, parts = self.condition, _listed(e)
        if old is None or not e.free or any(set(each.ops) != {"="} for each in parts):
            return None
        is_last_step = self.leads_to_no_solution(old, parts[0])
        if not (is_solved(old) or is_last_step or any(each.expr.free for each in self.later())):
            return None  # a slip may have made the equation an identity
        pieces = {x for t in self.threads for f in t.forms for x in f.walk() if x.children}
        for piece, form, *_ in (each.sides for each in parts):
            if piece.free != form.free:
                return None
            if not self.judge.is_proved(piece, "=", form):
                return None
            # 3 × x = 3x is read with the same formula on both sides.
            is_piece = is_last_step or (piece != form and piece in pieces)
            if not is_piece and not self.is_solving_resumed():
                return None
        if self.are_same(old, TRUE) or (not is_last_step and self.has_become(old, e)):
            return None
        self.subject = parts[-1].sides[0]
        found = worst([self.calculation(each.sides, each.ops, line) for each in parts])
        return CHECKED if found.status == RIGHT and is_solved(old) else found

    def leads_to_no_solution(self, old: Expr, e: Rel) -> bool:
        """3x + 2x = 5x, between 5x = 3x + 2x + 1 and 0 = 1, works out a piece that then cancels."""
        piece, form = e.sides[:2]
        after = next((x.expr for x in self.later() if not x.goes_on), None)
        if not isinstance(after, Rel) or after.free or wording(piece) == wording(form):
            return False
        return with_piece(old, piece, form) != old and self.is_empty(after) and self.is_empty(old)

    def has_become(self, old: Expr, identity: Rel) -> bool:
        """2x + 3 = 3 + 2x under 2(x + 3) = 2x + 3 keeps a side, so it is the equation after a slip."""
        if not _is_single(old) or not _is_single(identity) or is_solved(old):
            return False
        left, right = map(wording, identity.sides)
        # A left side that is kept and rewritten is a piece worked out.
        if right != wording(old.sides[1]) and not left == right == wording(old.sides[0]):
            return False
        after = self.resumption()[1]
        return after is None or (self.is_empty(old) and not self.is_empty(after))

    def later_in_letters(self) -> list[Rel]:
        later = (x.expr for x in self.later() if not x.goes_on)
        return [e for e in later if isinstance(e, Rel) and e.free]

    def is_solving_resumed(self) -> bool:
        """Then an identity stands at the side, and is not what the equation has become."""
        return not all(self.are_same(e, TRUE) for e in self.later_in_letters())

    def resumption(self) -> tuple[list[Rel], Rel | None]:
        """The equalities at the side that come next, and then the line that goes on with the solving."""
        aside: list[Rel] = []
        for e in (x.expr for x in self.later() if not x.goes_on):
            if isinstance(e, Rel) and e.free and not self.are_same(e, TRUE):
                return aside, e
            if isinstance(e, Rel) and e.ops == ("=",):
                aside.append(e)
        return aside, None

    def is_made_with(self, results: list[Rel], old: Expr, new: Rel) -> bool:
        """The new line is the old one, once each result is put back as what it was worked out from."""
        options = []
        for side in new.sides:
            restored = side
            for piece, form in (each.sides for each in reversed(results)):
                restored = with_piece(restored, form, piece)
            options.append(dict.fromkeys((side, restored)))
        # In 2x = 2, only one 2 may be the result.
        _, *lines = itertools.islice(itertools.product(*options), _MAX_READINGS)
        return any(self.are_same(old, Rel(new.ops, sides)) for sides in lines)

    def false_rewriting(self, e: Rel, line: Typed) -> Finding | None:
        """3(x + 2) = 3x + 2 or 11 - 3 = 9 at the side is one slip, though a later line makes use of it."""
        old = self.condition
        if old is None or e.ops != ("=",) or len(old.free) != 1 or questions(e):
            return None
        piece, form = e.sides
        if not piece.children or not form.free <= piece.free <= old.free:
            return None
        if e.free and uses(old, "abs"):  # |x - 1| = x - 1 may open a case
            return None
        if self.are_same(old, e) or self.implies(old, e):  # the first is far quicker
            return None
        aside, after = self.resumption()
        if after is None or after.free != old.free:
            return None
        if self.are_same(e, after) or self.are_same(old, after):
            return None
        own = with_piece(old, piece, form)
        # The next line may take up further slips as well.
        if not any(
            self.are_same(x, after) for x in dict.fromkeys((own, _with_results(own, aside)))
        ):
            if not self.is_made_with([e, *aside], old, after):
                return None
            own = after
        found = self.calculation(e.sides, e.ops, line)
        if found.status != WRONG:
            return None
        self.subject = self.end = None
        self.go_on(self.current, own, follows=False)
        return found

    def check(self, e: Rel, line: Typed) -> Finding | None:
        """A line in numbers, such as a root put back in. 1 = 2 may be what an equation comes to."""
        if e.free or questions(e) or is_joined(e) or self.condition is None:
            return None
        is_true = all(self.judge.is_proved(r.sides[0], r.ops[0], r.sides[1]) for r in e.links())
        if self.are_same(self.condition, TRUE if is_true else FALSE):
            # Every false line is equivalent to an equation with no root, and so is a slip.
            may_be_slip = not is_true and _is_unworked(e.sides[0]) and not self.is_remainder(e)
            return _FALSE_AS_WELL if may_be_slip else None
        if not is_true and self.is_solving_resumed() and self.is_test(e):
            return _FAILED_TEST
        may_be_step = not is_solved(self.condition) and not e.ops[1:]
        if may_be_step and not is_true and not _has_cases(self.condition):
            # An equation that has come to 11 = 14 is at its end, and no letter comes back.
            is_resumed = e.ops == ("=",) and self.is_solving_resumed()
            may_be_step = not (_is_arithmetic(e) or is_resumed)
        if not is_true and (may_be_step or self.may_have_false_root()):
            return None
        self.subject = e.sides[0]
        found = self.calculation(e.sides, e.ops, line)
        return CHECKED if found.status == RIGHT else found

    def step(self, new: Expr, line: Typed) -> Finding:
        """With no solution, no value shows the slip of 3x + 2 = 3x + 5 under 3(x + 2) = 3x + 5."""
        old, found = self.condition, self.following(new, line)
        if found is not IS_RIGHT or line.is_in_words or old is None or not old.free:
            return found
        if not _is_single(old) or not _is_single(new):
            return found
        above = (e for t in self.threads for e in t.forms if e is not new and _is_single(e))
        if old == new or any(is_rearranged(e, new) for e in above):
            return found
        if self.is_empty(new):
            return _NEVER
        return _ALWAYS if new.ops != ("=",) and self.are_same(new, TRUE) else found

    def is_remainder(self, e: Rel) -> bool:
        """It is what is left once the letters cancel, as 6 - 5 = 0 is of 2x + 6 = 2x + 5."""
        forms = (old for t in self.threads for old in t.forms if _is_single(old))
        gaps = (a - b for old in forms for a, b in itertools.permutations(old.sides))
        return any(self.judge.is_proved(gap, "=", e.sides[0] - e.sides[1]) for gap in gaps)

    def is_test(self, e: Rel) -> bool:
        """A number is tried in the unsolved line: 2(3) + 3 = 11, and 9 = 11 under that."""
        old = self.condition
        if old is None or not _is_single(old) or len(old.free) != 1 or is_solved(old):
            return False
        if e.ops != old.ops:
            return False
        above = (x.expr for x in reversed(self.lines[: self.at + 1]) if isinstance(x, Typed))
        run = itertools.takewhile(lambda each: not each.free, above)
        numbers = dict.fromkeys(n for each in run for n in each.find(Num))
        for value in (signed for n in numbers for signed in (n, -n)):
            sides = (substitute(side, dict.fromkeys(old.free, value)) for side in old.sides)
            if all(self.judge.is_proved(a, "=", b) for a, b in zip(sides, e.sides, strict=True)):
                # It is a slip if the student takes the number for a root, as 4 after 2^4 = 32.
                taken = (values_in(each).values() for each in self.later_in_letters())
                return not any(value in values for values in taken)
        return False

    def is_after_answer(self, line: Typed) -> bool:
        """A statement in numbers under the answer is a check of it, even if it has a slip."""
        old, e = self.condition, line.expr
        if old is None or not old.free or not is_solved(old) or line.goes_on:
            return False
        return isinstance(e, Rel) and not e.free and not questions(e)
