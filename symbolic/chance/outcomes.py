"""The capitals of Table(H: 1/2, T: 1/2) name outcomes, unless something takes them for numbers.

As numbers, H and T might be equal, and the answer would have a case for that.
"""

from collections.abc import Container, Iterator

from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.tree import ZERO, Expr, Head, Rel, Sym, Words
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.notation.reading.givens import Variable


def _values(v: Variable) -> dict[Expr, tuple[Expr, ...]]:
    """The arguments of a table that hold its values, each with those values."""
    heads = [x for x in v.args if isinstance(x, Head) and v.law.lower() == "table"]
    if not v.joint:
        return {x: x.args[:1] for x in heads if x.name == "pair"}
    side = Words("rows" if v.name == v.joint[0] else "columns")
    return {x: x.args[1].children for x in heads if x.name == "option" and x.args[0] == side}


def _numbers(assumed: Assumptions, holders: Container[Expr]) -> Iterator[Expr]:
    """Every part of the laws but the values in those arguments."""
    for v in assumed.variables:
        yield v.size or ZERO
        for x in v.args:
            yield x if x not in holders else ZERO if v.joint else x.children[1]


def _is_name(value: Expr, taken: frozenset[str]) -> bool:
    is_capital = isinstance(value, Sym) and value.name[0].isupper() and value.name not in taken
    return is_capital or isinstance(value, Words)


def _calculated(e: Expr, names: set[Expr]) -> Iterator[Expr]:
    """Those of the names that are not merely told apart from each other."""
    if isinstance(e, Head) and e.name in ("member", "distinct", "iid", "independent"):
        e = e.args[0] if e.name == "member" else ZERO
    if e in names:
        yield e
    elif isinstance(e, Rel) and set(e.ops) <= {"=", "!="}:
        sides = {x.args[0] if isinstance(x, Head) and x.name == "member" else x for x in e.sides}
        if not sides <= names:
            yield from (name for side in sides for name in _calculated(side, names))
    else:
        yield from (name for part in e.children for name in _calculated(part, names))


def _check_runs(e: Expr, capitals: Container[Expr]) -> None:
    """Books write HT for two tosses, which as a product would be compared with one."""
    for side in (x for r in e.find(Rel) if set(r.ops) <= {"=", "!="} for x in r.sides):
        if isinstance(side, tree.Mul) and all(x in capitals for x in side.factors):
            first = side.factors[0]
            raise InputError(
                f"is {''.join(map(str, side.factors))} a run of outcomes? Compare each member"
                f' with one, as in X[1] = {first}, or assume "{first} real" for a product'
            )


def named(assumed: Assumptions, asked: Expr) -> tuple[Assumptions, Expr]:
    """With a word for each capital that names an outcome."""
    taken = assumed.scope.letters | assumed.scope.random
    tables = [
        v
        for v in assumed.variables
        if (own := sum(_values(v).values(), ())) and all(_is_name(x, taken) for x in own)
    ]
    held = {holder: own for v in tables for holder, own in _values(v).items()}
    values = {x for own in held.values() for x in own}
    words: dict[Expr, Expr] = {x: Words(x.name) for x in values if isinstance(x, Sym)}
    if not words or not words.keys().isdisjoint(tree.Add(tuple(_numbers(assumed, held))).find(Sym)):
        return assumed, asked
    _check_runs(tree.Add((asked, *assumed.stated)), words)
    names = values.union(words.values(), (Sym(v.name) for v in tables))
    if list(_calculated(tree.Add((asked, *assumed.stated, *assumed.relations)), names)):
        return assumed, asked
    variables = tuple(
        v._replace(args=tuple(tree.replaced(x, words) for x in v.args)) for v in assumed.variables
    )
    stated = tuple(tree.replaced(x, words) for x in assumed.stated)
    return assumed._replace(variables=variables, stated=stated), tree.replaced(asked, words)
