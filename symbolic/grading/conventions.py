"""What would make a line right, that the working does not say."""

from symbolic.expr import tree
from symbolic.expr.evaluate import integer, rational
from symbolic.expr.tree import FALSE, Expr, Sym, relation
from symbolic.grading.findings import RIGHT, UNCLEAR, Finding
from symbolic.grading.reading_lines import values_in
from symbolic.grading.shapes import (
    both,
    divisors,
    either,
    is_equation,
    is_inequality,
    is_solved,
    rounds_to_whole,
)
from symbolic.grading.statements import TO_WHOLE
from symbolic.grading.threads import Thread, Threads
from symbolic.grading.trials import rounds_a_root
from symbolic.kernel.logic.condition import atoms
from symbolic.methods.solving.lines import odd_root_bases
from symbolic.notation.prose import prose, words
from symbolic.notation.reading.assumptions import assumptions
from symbolic.search.tactics import approximately

_NEAR = 0.001  # what an angle rounded to a tenth of a degree may miss by
_CLOSE = 0.01  # of a value, by which rounded figures in it may move it
_TURN = 7  # an angle beyond this is hardly in radians
_COUNTS = frozenset("nN")
_SIZES = frozenset({"sigma"})
_MAY_BE_ROOT = Finding(UNCLEAR, "A fractional power of a negative number may mean its root.")


def defined(old: Expr, new: Expr) -> Expr | None:
    """Where the fractions of a formula that is being rearranged have values."""
    bottoms = divisors(new) or [each for each in divisors(old) if not each.has(tree.Add)]
    if len(old.free) < 2 or not bottoms or not is_equation(both(old, new)):
        return None
    return both(*(relation(each, "!=", tree.ZERO) for each in bottoms))


def proviso(logic: Threads, old: Expr, new: Expr) -> Finding | None:
    """R = V/I after V = IR."""
    where = defined(old, new)
    if where is None or logic.is_empty(old, where):
        return None
    if not logic.are_same(both(old, where), both(new, where)):
        return None
    return Finding(RIGHT, words(prose("Right, provided that {}.", where)))


def estimate(logic: Threads, old: Expr, new: Expr) -> Finding | None:
    """x ≈ ±14 after x^2 = 200, or x ≈ 140 after 7x = 1000, whose last 0 may be a rounding."""
    if len(old.free) != 1 or new.free != old.free or not is_equation(old):
        return None
    letter, near = min(old.free), []
    for part in tree.parted("or", new):
        value = values_in(part).get(letter)
        if value is None or tree.parted("and", part)[1:] or (whole := integer(value)) is None:
            return None
        unit = 10 ** (len(str(whole)) - len(str(whole).rstrip("0"))) if whole else 1
        near.append(relation(2 * tree.call("abs", Sym(letter) - value), "<=", tree.Num(unit)))
    if any(logic.is_empty(old, each) for each in near):
        return None
    return TO_WHOLE if logic.implies(old, either(*near)) else None


def whole_number(logic: Threads, old: Expr, new: Expr) -> Finding | None:
    """n = 15 after n > 14.2."""
    values = values_in(new)
    if len(old.free) != 1 or values.keys() != old.free or tree.parted("and", new)[1:]:
        return None
    ((letter, value),) = values.items()
    if integer(value) is None:
        return None
    is_count = letter in _COUNTS or (letter, True) in logic.assumed.kinds
    if is_equation(old):
        near = relation(tree.call("abs", Sym(letter) - value), "<", tree.ONE)
        plain = Threads(assumptions(()))
        if is_count and not plain.is_empty(old) and plain.implies(old, near):
            return TO_WHOLE
        before = values_in(old).get(letter)
        return TO_WHOLE if before is not None and rounds_to_whole(before, value) else None
    if not is_inequality(old) or not logic.implies(new, old) or logic.is_empty(new):
        return None
    for end, step in (("least", -1), ("greatest", 1)):
        beyond = relation(step * Sym(letter), ">=", step * value + 1)
        if logic.is_empty(old, beyond):
            said = f"the {end} whole number that meets the inequality"
            if is_count:
                return Finding(RIGHT, f"Right: it is {said}.")
            return Finding(UNCLEAR, f"It is {said}, but not the only solution.")
    return None


def _is_periodic(e: Expr) -> bool:
    return any(f.name in ("sin", "cos", "tan") and f.free for f in e.find(tree.Call))


def _may_be_degrees(old: Expr, new: Expr) -> bool:
    if not _is_periodic(old):
        return False
    radians = {name: angle * tree.PI / 180 for name, angle in values_in(new).items()}
    gaps = (tree.substitute(a.sides[0] - a.sides[1], radians) for a in atoms(old))
    misses = (approximately(gap) for gap in gaps if not gap.free)
    if any(miss is not None and abs(miss) < _NEAR for miss in misses):
        return True
    sizes = (rational(side) for atom in atoms(new) for side in atom.sides if not side.free)
    return not new.has(tree.Call) and any(x is not None and abs(x) > _TURN for x in sizes)


def _has_odd_root_of_negative(e: Expr) -> bool:
    powers = (tuple(map(rational, p.children)) for p in e.find(tree.Pow) if not p.free)
    return any(a and r and a < 0 and r.q > 1 and r.q % 2 for a, r in powers)


def of_gain(logic: Threads, whole: Thread, kept: Expr, true: Expr) -> Finding | None:
    """x = -8 solves x^(1/3) = -2, for a student who takes the power for a cube root."""
    bases = [base for t in whole.lineage() for base in odd_root_bases(t.start)]
    signs = (relation(base, ">=", tree.ZERO) for base in bases if base.free <= kept.free)
    return _MAY_BE_ROOT if bases and logic.implies(both(kept, *signs), true) else None


def _has_rounded_figures(old: Expr, new: Expr) -> bool:
    """x = 2.303/0.693 after x = ln 10/ln 2."""
    before, after = list(atoms(old)), list(atoms(new))
    if len(before) != 1 or len(after) != 1 or before[0].ops != after[0].ops:
        return False
    (left, exact), (same, rough) = before[0].sides, after[0].sides
    figures = {n for n in rough.find(tree.Num) if n.places > 1} - set(exact.find(tree.Num))
    if left != same or exact.free or rough.free or not figures or not rough.children[1:]:
        return False
    a, b = approximately(exact), approximately(rough)
    return a is not None and b is not None and abs(a - b) <= _CLOSE * abs(a)


def _holds_if(logic: Threads, supposed: list[str], old: Expr, new: Expr) -> bool:
    other = Threads(logic.assumed | assumptions(supposed))
    return other.are_same(old, new) and not other.are_same(new, FALSE)


def doubt(logic: Threads, old: Expr, new: Expr) -> Finding | None:
    if _has_odd_root_of_negative(new):
        return _MAY_BE_ROOT
    if _may_be_degrees(old, new):
        return Finding(UNCLEAR, "The angle may be in degrees.")
    if _has_rounded_figures(old, new):
        return Finding(UNCLEAR, "It is close, and may differ only by rounding.")
    values = values_in(new) if len(new.free) == 1 and new.free == old.free else {}
    if any(rounds_a_root(old, value) for value in values.values()):
        return Finding(UNCLEAR, "It may be a root, rounded: write ≈, or the exact value.")
    return _for_whole_numbers(logic, old, new) or _for_counts(logic, old, new)


def _for_whole_numbers(logic: Threads, old: Expr, new: Expr) -> Finding | None:
    """x = -1, 0, 1 after -2 < x <= 1."""
    if len(old.free) != 1 or new.free != old.free or not is_inequality(old):
        return None
    if not is_equation(new) or not is_solved(new):
        return None
    x, values = min(old.free), [values_in(atom) for atom in atoms(new)]
    if not all(x in each and integer(each[x]) is not None for each in values):
        return None
    listed = either(*atoms(new))
    if not logic.implies(listed, old):
        return None
    above = logic.current.now
    if not values[1:] and values_in(above).keys() == {x} and logic.implies(above, old):
        return Finding(UNCLEAR, "It may be one of a list of the integers that meet the inequality.")
    for kind, bounds in (
        ("an integer", []),
        ("an integer and not negative", [f"{x} >= 0"]),
        ("a positive integer", [f"{x} >= 1"]),
    ):
        if _holds_if(logic, [f"{x} integer", *bounds], old, listed):
            return Finding(UNCLEAR, f"It is right only if {x} is {kind}.")
    return None


def _for_counts(logic: Threads, old: Expr, new: Expr) -> Finding | None:
    is_bound = old.free == new.free == {"n"} and is_solved(new)
    if is_bound and _holds_if(logic, ["n integer", "n >= 0"], old, new):
        return Finding(UNCLEAR, "It is right only if n is a count: 0, 1, 2 and so on.")
    return None


def _may_gain_roots(problem: Expr) -> bool:
    functions = (f.name for f in problem.find(tree.Call) if f.free)
    return is_equation(problem) and bool(divisors(problem) or {"sqrt", "log"} & set(functions))


def _is_about_sizes(problem: Expr) -> bool:
    """The area of a circle, or the theorem of Pythagoras."""
    squares = [p for p in problem.find(tree.Pow) if p.exponent == tree.TWO]
    is_pythagoras = len(squares) == 3 and sum(bool(p.free) for p in squares) == 1
    return is_pythagoras or (bool(squares) and tree.PI in problem.walk())


def _if_a_size(letter: str) -> Finding:
    return Finding(UNCLEAR, words(prose("It is right only if {} cannot be negative.", Sym(letter))))


def of_loss(logic: Threads, whole: Thread, old: Expr, new: Expr) -> Finding | None:
    """Why solutions may have been left out on purpose."""
    problem = whole.lineage()[-1].start
    if _may_gain_roots(problem) and any(t.is_own for t in whole.lineage()):
        return Finding(UNCLEAR, "It leaves out a root of yours, which may have been ruled out.")
    is_figure = any(_is_about_sizes(t.start) for t in whole.lineage())
    if len(old.free) == 1 and (is_figure or logic.is_about_sizes or old.free <= _SIZES):
        letter, sign = min(old.free), ">" if is_figure else ">="  # x^2 = 5x must keep its 0
        if logic.are_same(both(old, relation(Sym(letter), sign, tree.ZERO)), new):
            return _if_a_size(letter)
    if _is_periodic(old):
        return Finding(UNCLEAR, "There are other solutions, unless the angle has a range.")
    match new:  # a formula, which is usually about sizes
        case tree.Rel(("=",), (Sym(name) as size, tree.Call("sqrt", (square,)))) if square.free:
            if name != "x" and logic.are_same(old, relation(size**2, "=", square)):
                return _if_a_size(name)
    return _for_counts(logic, old, new)
