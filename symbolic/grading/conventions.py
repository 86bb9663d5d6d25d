"""What would make a line right, that the working does not say."""

from symbolic.expr import tree
from symbolic.expr.evaluate import integer, rational
from symbolic.expr.tree import FALSE, Expr, Sym, relation
from symbolic.grading import figures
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


def _box(point: Expr, is_stated: bool) -> Expr | None:
    """The values that round to x = 43.3, y = 13."""
    values, bounds = values_in(point), []
    for letter, value in values.items():
        size = value.arg if isinstance(value, tree.Neg) else value
        if not isinstance(size, tree.Num):
            return None
        room = figures.half_unit_above(size, is_stated) - size
        bounds.append(relation(value - room, "<=", Sym(letter)))
        bounds.append(relation(Sym(letter), "<=", value + room))
    return both(*bounds) if values and len(values) == len(tree.parted("and", point)) else None


def estimate(logic: Threads, source: Thread, new: Expr, is_stated: bool) -> Finding | None:
    """x ≈ 14 after x^3 + x = 3000, or x ≈ 43.3, y ≈ 13.3 in a system: each is near a solution."""
    known = both(*source.grounds())
    if not new.free <= known.free or not is_equation(both(known, new)):
        return None
    is_system = len(known.free) > 1
    if is_system and len(tree.parted("and", known)) < len(known.free):
        return None  # a formula, which may take any value
    if is_system and any(t.rounded and t.rounded.free.isdisjoint(new.free) for t in logic.threads):
        return Finding(UNCLEAR, "It may be worked out from the rounded value above.")
    has_decimal = any(n.places and n.digits >= 10 for n in figures.plain_numbers(new))
    if not is_stated and not (is_system and (has_decimal or logic.is_empty(known, new))):
        return None
    points = tree.parted("or", new)
    boxes = [box for x in points if (box := _box(x, is_stated or has_decimal)) is not None]
    is_far = logic.is_empty if is_stated or has_decimal else logic.may_be_empty
    if len(boxes) < len(points) or any(is_far(known, box) for box in boxes):
        return None
    is_close = is_system or logic.implies(known, either(*boxes))
    return Finding(UNCLEAR, figures.CLOSE) if is_close else None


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


def has_odd_root_of_negative(e: Expr) -> bool:
    powers = (tuple(map(rational, p.children)) for p in e.find(tree.Pow) if not p.free)
    return any(a and r and a < 0 and r.q > 1 and r.q % 2 for a, r in powers)


def _has_rounded_figures(old: Expr, new: Expr) -> bool:
    """x = 2.303/0.693 after x = ln 10/ln 2."""
    before, after = list(atoms(old)), list(atoms(new))
    if len(before) != 1 or len(after) != 1 or before[0].ops != after[0].ops:
        return False
    (left, exact), (same, rough) = before[0].sides, after[0].sides
    decimals = {n for n in rough.find(tree.Num) if n.places > 1} - set(exact.find(tree.Num))
    if left != same or exact.free or rough.free or not decimals or not rough.children[1:]:
        return False
    a, b = approximately(exact), approximately(rough)
    return a is not None and b is not None and abs(a - b) <= _CLOSE * abs(a)


def _holds_if(logic: Threads, supposed: list[str], old: Expr, new: Expr) -> bool:
    other = Threads(logic.assumed | assumptions(supposed))
    return other.are_same(old, new) and not other.are_same(new, FALSE)


def doubt(logic: Threads, old: Expr, new: Expr) -> Finding | None:
    if has_odd_root_of_negative(new):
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
    may_count = x in _COUNTS or logic.is_about_sizes
    if may_count and whole_number(logic, both(old, relation(Sym(x), ">=", tree.ZERO)), new):
        return _if_a_size(x)  # n = 11 after n < -11 or n > 10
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
    is_pythagoras = len(squares) == 3 and sum(bool(p.free) for p in squares) == len(problem.free)
    return is_pythagoras or (bool(squares) and tree.PI in problem.walk())


def _if_a_size(letter: str) -> Finding:
    return Finding(UNCLEAR, words(prose("It is right only if {} cannot be negative.", Sym(letter))))


def of_loss(logic: Threads, whole: Thread, old: Expr, new: Expr) -> Finding | None:
    """Why solutions may have been left out on purpose."""
    problem = whole.lineage()[-1].start
    if _may_gain_roots(problem) and any(t.is_own for t in whole.lineage()):
        return Finding(UNCLEAR, "It leaves out a root of yours, which may have been ruled out.")
    is_figure = any(_is_about_sizes(t.start) for t in logic.threads)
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
