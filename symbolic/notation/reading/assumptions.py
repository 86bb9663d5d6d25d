"""From a user's text to a claim with its domain, and back to words."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.functions import COUNTING
from symbolic.expr.tree import Expr, Rel, Sym
from symbolic.kernel.calculus import has_calculus
from symbolic.kernel.logic.domain import Domain, Fact
from symbolic.kernel.logic.linear import linear
from symbolic.kernel.logic.statement import Claim
from symbolic.notation.reading.from_sympy import is_sympy
from symbolic.notation.reading.reader import parse, reading

_KINDS = {
    "integer": (True, None),
    "real": (False, None),
    "natural": (True, ">="),
    "positive integer": (True, ">"),
    "nonnegative integer": (True, ">="),
    "positive real": (False, ">"),
}
_DECLARATION = re.compile(rf"\s*(.+?)\s+(?:is\s+|are\s+)?(?:an?\s+)?({'|'.join(_KINDS)})s?\s*")
_SIGN = re.compile(r"\s*(\S+)\s+(positive|nonnegative)\s*")


class Assumptions(NamedTuple):
    kinds: tuple[tuple[str, bool], ...] = ()  # name; is it an integer?
    relations: tuple[Rel, ...] = ()

    @property
    def names(self) -> frozenset[str]:
        return frozenset(name for name, _ in self.kinds)

    def __or__(self, other: "Assumptions") -> "Assumptions":
        kinds = tuple(dict(self.kinds + other.kinds).items())
        return Assumptions(kinds, tuple(dict.fromkeys(self.relations + other.relations)))


def _name(text: str) -> str:
    word = text.strip()
    e = parse(word, names=[word]).expr
    if not isinstance(e, Sym):
        raise InputError(f"'{word}' is not the name of a letter")
    return e.name


def assumptions(assume: object) -> Assumptions:
    """Read entries such as "n integer", "x real" and "0 < p < 1"."""
    if isinstance(assume, Assumptions):
        return assume
    entries = [] if assume is None else assume
    entries = (
        list(entries)
        if isinstance(entries, Iterable) and not isinstance(entries, str)
        else [entries]
    )
    kinds: dict[str, bool] = {}
    relations, others = list[Rel](), list[object]()
    for entry in entries:
        declared = _DECLARATION.fullmatch(entry) if isinstance(entry, str) else None
        if declared is None:
            listed = isinstance(entry, str) and not re.search(r"[({]|\d,\d", entry)
            others += re.split(r",|;| and ", str(entry)) if listed else [entry]
            continue
        whole, op = _KINDS[declared[2]]
        for name in map(_name, declared[1].split(",")):
            if kinds.setdefault(name, whole) != whole:
                raise InputError(f"{name} is declared both an integer and real")
            relations += [tree.relation(Sym(name), op, 0)] if op else []
    relations += [_relation(entry, kinds) for entry in others]
    return Assumptions(tuple(kinds.items()), tuple(relations))


def _relation(entry: object, names: Iterable[str]) -> Rel:
    if isinstance(entry, str) and (sign := _SIGN.fullmatch(entry)):
        entry = f"{sign[1]} {'>' if sign[2] == 'positive' else '>='} 0"
    advice = "an assumption is like 'n integer', 'x real' or '0 < p < 1'"
    try:
        e = reading(entry, frozenset(names)).expr
    except InputError as error:
        raise InputError(f"in the assumption {entry!r} ({advice}): {error}") from None
    if not isinstance(e, Rel) or has_calculus(e):
        raise InputError(f"cannot assume {entry!r}: {advice}")
    return e


def sympy_assumptions(value: object) -> Assumptions:
    """What the symbols of a SymPy object say about themselves."""
    if not is_sympy(value):
        return Assumptions()
    kinds, relations = [], []
    for symbol in sorted(getattr(value, "free_symbols", ()), key=str):
        x = reading(symbol).expr
        assert isinstance(x, Sym)
        kinds += [(x.name, True)] if symbol.is_integer else []
        tests = (("positive", ">"), ("negative", "<"), ("nonnegative", ">="), ("nonpositive", "<="))
        op = next(
            (op for word, op in (*tests, ("nonzero", "!=")) if getattr(symbol, f"is_{word}")), None
        )
        relations += [tree.relation(x, op, 0)] if op else []
    return Assumptions(tuple(kinds), tuple(relations))


def counting_letters(e: Expr) -> frozenset[str]:
    """The free letters in a limit of summation, a factorial, a binomial or the index of a sequence."""
    found: frozenset[str] = frozenset()
    for i, child in enumerate(e.children):
        counts = (
            (isinstance(e, tree.Sum | tree.Product) and i > 0)
            or (isinstance(e, tree.Call) and e.name in COUNTING)
            or (isinstance(e, tree.Call) and e.name in ("rf", "ff") and i == 1)
        )
        inner = child.free if counts else counting_letters(child)
        found |= inner - {e.var} if isinstance(e, tree.Binder) and i == 0 else inner
    return found


def facts(relation: Rel) -> Iterator[Fact]:
    for link in relation.links():
        (left, right), op = link.sides, link.ops[0]
        if ">" in op:
            left, right, op = right, left, op.replace(">", "<")
        if isinstance(left, tree.Call) and left.name == "abs" and "<" in op:
            yield from (Fact.of(x, op, right) for x in (left.args[0], -left.args[0]))
        elif not (left == -tree.INFINITY or right == tree.INFINITY):
            yield Fact.of(left, op, right)


class Setting(NamedTuple):
    """A domain, with the relations that describe it as the user would write them."""

    domain: Domain
    relations: tuple[Rel, ...]


def setting(e: Expr, assumed: Assumptions) -> Setting:
    names, kinds = e.free, dict(assumed.kinds)
    for _ in assumed.relations:  # take in the letters that the assumptions tie to these
        names = names.union(*(r.free for r in assumed.relations if r.free & names))
    counting = counting_letters(e) - set(kinds)
    relations = [r for r in assumed.relations if r.free <= names]
    integers = counting | {name for name in names if kinds.get(name)}
    domain = Domain(names, integers, tuple(f for r in relations for f in facts(r)))
    for name in sorted(counting, reverse=True):
        default = tree.relation(Sym(name), ">=", 0)
        if -1 in domain.bounds({name: tree.ONE.value}).signs():
            domain = domain.given(*facts(default))
            relations.insert(0, default)
    if domain.is_empty():
        listed = ", ".join(map(str, relations))
        whole = f" ({', '.join(sorted(integers))} being whole)" if integers else ""
        raise InputError(f"no values satisfy all of: {listed}{whole}")
    return Setting(domain, tuple(relations))


def tacit(e: Expr, domain: Domain) -> list[Rel]:
    """What authors leave unsaid: that ranges run forwards, and that counts are not negative."""
    found = []
    for node in e.walk():
        if (
            isinstance(node, tree.Sum | tree.Product)
            and node.low.free
            and node.high != tree.INFINITY
        ):
            found.append((node.low, node.high))
        elif isinstance(node, tree.Call) and node.name in ("factorial", "binomial"):
            terms = tree.terms_of(node.args[0])
            below = tree.total(term.arg for term in terms if isinstance(term, tree.Neg))
            found.append(
                (below, tree.total(term for term in terms if not isinstance(term, tree.Neg)))
            )
        elif isinstance(node, tree.Div):
            ways = (
                f
                for f in tree.factors_of(node.bottom)
                if isinstance(f, tree.Call) and f.name == "binomial"
            )
            found += [(f.args[1], f.args[0]) for f in ways]
    for whole in e.find(tree.Sum):  # what holds along a range holds at its ends
        ends = [{whole.var: end} for end in (whole.low, whole.high) if end != tree.INFINITY]
        moving = [(a, b) for a, b in found if whole.var in a.free | b.free]
        found += [
            (tree.substitute(a, at), tree.substitute(b, at)) for a, b in moving for at in ends
        ]
    relations = []
    for low, high in dict.fromkeys(found):
        form = linear(high - low)
        if (
            form
            and set(form) - {""} <= e.free & domain.integers
            and domain.bounds(form).signs() >= {-1, 1}
        ):
            relations.append(
                tree.relation(low, "<=", high) if low.free else tree.relation(high, ">=", low)
            )
    return relations


def claim_of(e: Expr, domain: Domain) -> Claim:
    if not isinstance(e, Rel):
        raise InputError(f"a claim needs two sides and a sign such as =, but this is only {e}")
    if len(e.ops) > 1:
        raise InputError("a claim has one relation sign; verify each link of a chain on its own")
    return Claim(e.sides[0], e.ops[0], e.sides[1], domain)
