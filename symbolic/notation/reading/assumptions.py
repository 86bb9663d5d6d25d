"""Read what a user assumes: kinds of letter, relations, definitions and distributions."""

import itertools
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.evaluate import SIGNS, integer
from symbolic.expr.tidy import tidy
from symbolic.expr.tree import Expr, Rel, Sym, call, relation
from symbolic.notation.reading import givens, reader
from symbolic.notation.reading.binders import whole_letters
from symbolic.notation.reading.from_sympy import is_sympy
from symbolic.notation.reading.givens import UNKNOWN, Variable
from symbolic.notation.reading.scope import Definition, Scope
from symbolic.notation.reading.spellings import with_round_brackets
from symbolic.notation.reading.tokens import HEADS

_SIGNS = {
    "positive": ">",
    "negative": "<",
    "nonnegative": ">=",
    "nonpositive": "<=",
    "nonzero": "!=",
    "natural": ">=",
}
_WHOLE = ("integer", "natural", "even", "odd", "whole")
_WORD = rf"(?:{'|'.join((*_SIGNS, *_WHOLE))}|real|number)s?"
_DECLARATION = re.compile(
    rf"\s*([^=<>≤≥≠~∼∈(\[]+?){givens.AFTER_NAMES}(?:is\s+|are\s+)?(?:an?\s+)?((?:{_WORD}\s*)+)",
    re.IGNORECASE,
)
_DISTRIBUTED = re.compile(r"\s*\$?([^~∼]+?)\s*(?:~|∼|\\sim(?![a-z]))(.+?)\$?\s*", re.DOTALL)
_DEFINED = re.compile(r"\s*([A-Za-z])(\([^()=]*\)|_\{[^{}=]*\}|_\w)\s*=(?!=)(.*)", re.DOTALL)
_AND = re.compile(r",\s*and\s|,|\sand\s")
_NAME = r"\s*\$?(?:\\?[^\W\d_]+\d*(?:_\w+|_\{\w+\}|\[[^\]]*\])?|\.\.\.|…)\$?\s*"
_NAMES = re.compile(rf"{_NAME}(?:(?:{_AND.pattern}){_NAME})*,?|\s*")  # they share what follows
_ADVICE = "an assumption is like 'n integer', 'x real' or '0 < p < 1'"


class Assumptions(NamedTuple):
    kinds: tuple[tuple[str, bool], ...] = ()  # name; is it an integer?
    relations: tuple[Rel, ...] = ()
    functions: tuple[tuple[str, Definition | None], ...] = ()
    variables: tuple[Variable, ...] = ()
    equations: tuple[
        Rel, ...
    ] = ()  # for a sequence with a value at each end: the step, then the ends
    stated: tuple[Expr, ...] = ()  # relations that hold E or P, and what `givens.sentence` reads

    @property
    def names(self) -> frozenset[str]:
        return frozenset(name for name, _ in self.kinds)

    @property
    def scope(self) -> Scope:
        return Scope(
            dict(self.kinds),
            dict(self.functions),
            bool(self.variables or self.stated),
            relations=self.relations,
            roles={x.name: x.role for x in self.variables},
            sizes={x.name: x.size for x in self.variables if x.size is not None},
            labels=frozenset[str]().union(*(x.labels for x in self.variables)),
            parameters={x.name: x.parameters for x in self.variables},
        )

    def __or__(self, other: "Assumptions") -> "Assumptions":
        return Assumptions(
            tuple(dict(self.kinds + other.kinds).items()),
            tuple(dict.fromkeys(self.relations + other.relations)),
            tuple(dict(self.functions + other.functions).items()),
            tuple({each.name: each for each in self.variables + other.variables}.values()),
            tuple(dict.fromkeys(self.equations + other.equations)),
            tuple(dict.fromkeys(self.stated + other.stated)),
        )

    def given(self, *relations: Rel) -> "Assumptions":
        return self | Assumptions((), relations)


def _parity(x: Expr, odd: bool) -> Rel:
    return relation(call("mod", x, 2), "=", int(odd))


def _declared(match: re.Match[str], kinds: dict[str, bool]) -> Iterator[Rel]:
    words = [word.removesuffix("s") for word in match[2].lower().split()]
    whole = any(word in _WHOLE for word in words)
    for name in map(givens.name, _AND.split(match[1])):
        if (whole or "real" in words) and kinds.setdefault(name, whole) != whole:
            raise InputError(f"{name} is declared both an integer and real")
        yield from (relation(Sym(name), _SIGNS[word], 0) for word in words if word in _SIGNS)
        yield from (_parity(Sym(name), word == "odd") for word in words if word in ("even", "odd"))


def _entries(assume: object) -> Iterator[object]:
    """One entry may list several."""
    listed = isinstance(assume, Iterable) and not isinstance(assume, str)
    for entry in [] if assume is None else assume if listed else [assume]:  # type: ignore[attr-defined]
        if not isinstance(entry, str):
            yield entry
            continue
        entry = re.sub(r"\bnon-(?=negative|positive|zero)", "non", with_round_brackets(entry))
        if _DECLARATION.fullmatch(entry) and not re.search(rf"\b{_WORD}\s*,", entry):
            yield entry
            continue
        depth, start = 0, 0
        for mark in re.finditer(r"[(\[{]|[)\]}]|(?<!\\)(?:;|(?<!\d),|,(?!\d))| and |$", entry):
            depth += (mark[0] in tuple("([{")) - (mark[0] in tuple(")]}"))
            part = entry[start : mark.start()]
            if not mark[0] or (not depth and mark[0] not in ")]}" and not _NAMES.fullmatch(part)):
                yield from [part.strip()] if part.strip() or not start else []
                start = mark.end()


def assumptions(assume: object, known: Assumptions | None = None) -> Assumptions:
    """Read entries such as "n integer", "0 < p < 1", "f(x) = x^2" and "X ~ Poisson(a)"."""
    if isinstance(assume, Assumptions):
        return assume
    kinds: dict[str, bool] = {}
    relations, others = list[Rel](), list[object]()
    for entry in _entries(assume):
        if isinstance(entry, str) and (declared := _DECLARATION.fullmatch(entry)):
            relations += _declared(declared, kinds)
        else:
            others.append(entry)
    found = Assumptions(tuple(kinds.items()), tuple(relations))
    outer = known or Assumptions()
    texts = [m for each in others if isinstance(each, str) and (m := _DEFINED.fullmatch(each))]
    texts = [match for match in texts if match[1] not in "EP"]
    for name in dict.fromkeys(match[1] for match in texts):
        own = [match for match in texts if match[1] == name]
        ends = _two_ended(name, own, (outer | found).scope)
        definition = None if ends else _definition(name, own, (outer | found).scope)
        if ends or definition:
            found |= Assumptions(functions=((name, definition),), equations=ends)
            others = [each for each in others if each not in [match[0] for match in own]]
    for entry in sorted(others, key=_turn):
        try:
            said = _statement(entry, outer | found)
            for new, old in itertools.product(said.variables, found.variables):
                if new.name == old.name and new != old:
                    raise InputError(f"{new.name} already has a distribution")
            found |= said
        except InputError as error:
            raise InputError(f"in the assumption {entry!r}: {error}") from None
    return found


def _turn(entry: object) -> int:
    """Laws are read first, as they give the other entries their notation."""
    if not isinstance(entry, str):
        return 3
    if _DISTRIBUTED.fullmatch(entry):
        return 0
    if givens.brings_variables(entry):
        return 1
    return 2 if givens.is_sentence(entry) else 3


def _unknown(moments: list[tree.Head], scope: Scope) -> Iterator[Variable]:
    """A capital with no law, whose mean or variance is stated, is known by its moments alone."""
    for each in (x for x in moments if x.name != "P"):
        last = each.args[-1]
        subject = last.sides[0] if isinstance(last, Rel) and last.ops == ("|",) else last
        for name in sorted(tree.Add((*each.args[:-1], subject)).free):
            if name[0].isupper() and name not in scope.random and name not in scope.kinds:
                yield Variable(name, UNKNOWN, ())


def _statement(entry: object, known: Assumptions) -> Assumptions:
    scope = known.scope
    match = _DISTRIBUTED.fullmatch(entry) if isinstance(entry, str) else None
    name, args = reader.law(match[2]) if match else ("", "")
    if match and name:
        plain = scope._replace(chance=False, labels=frozenset())
        return Assumptions(variables=givens.variables(match[1], name, args, plain))
    if isinstance(entry, str) and givens.is_sentence(entry):
        variables, stated = givens.sentence(entry, scope)
        drawn = {x.name for x in known.variables if x.law.lower() == "draw"}
        is_iid = len(variables) == 1 and entry.split()[-1].lower().replace(".", "") == "iid"
        if any((is_iid or x.size is not None) and x.name in drawn for x in variables):
            raise InputError("draws without replacement are not independent")
        return Assumptions(
            variables=tuple(x for x in variables if x.name not in scope.roles), stated=stated
        )
    try:
        e = reader.reading(entry, scope._replace(chance=True, supposed=True)).expr
    except InputError as error:
        raise InputError(f"{_ADVICE}; {error}") from None
    if isinstance(e, Rel) and (
        moments := [x for x in e.find(tree.Head) if x.name in HEADS.values()]
    ):
        return Assumptions(variables=tuple(_unknown(moments, scope)), stated=(plainly(e),))
    if isinstance(e, Rel) and set(e.sides) == {call("exp", 1), tree.ZERO}:
        raise InputError('e is the constant: for a letter assume "e positive", or use another')
    if isinstance(e, Rel) and not e.has(tree.Limit, tree.Pointed, tree.Integral):
        return Assumptions((), (plainly(e),)) | sympy_assumptions(entry)
    raise InputError(_ADVICE)


def plainly(e: Rel) -> Rel:
    """With divisibility written by remainders."""
    if e.ops == ("==", "mod"):
        a, b, m = e.sides
        if isinstance(b, tree.Num) and isinstance(m, tree.Num) and b.value < m.value:
            return relation(call("mod", a, m), "=", b)
        return relation(call("mod", a - b, m), "=", 0)
    if e.ops in (("|",), ("!|",)):
        return relation(call("mod", e.sides[1], e.sides[0]), "=" if e.ops == ("|",) else "!=", 0)
    if not set(e.ops) <= set(SIGNS):
        raise InputError(f"{e} is no single equation or inequality")
    return e


def _two_ended(name: str, lines: list[re.Match[str]], scope: Scope) -> tuple[Rel, ...]:
    """An equation that looks both forwards and back, followed by the values given for it."""
    inner = scope._replace(functions={**scope.functions, name: None})
    if len(lines) < 2:
        return ()
    read = [e for line in lines if isinstance(e := reader.parse(line[0], scope=inner).expr, Rel)]
    read.sort(
        key=lambda e: (
            not e.sides[1].has(tree.Head),
            bool(e.sides[0].free),
            integer(tree.total(e.sides[0].children)) or 0,
        )
    )
    own, *others = (
        (each.args[0] for each in read[0].find(tree.Head))
        if read[0].has(tree.Head)
        else (tree.ZERO,)
    )
    looks_ahead = any((integer(tidy(each - own)) or 0) > 0 for each in others)
    return tuple(read) if looks_ahead else ()


def _check_varies(line: str, letters: tuple[str, ...], body: Expr) -> None:
    """Books write V(X) = 3 for a variance. As a definition, it would make V(2X) equal to 3 too."""
    if all(x[0].isupper() for x in letters) and body.free.isdisjoint(letters):
        raise InputError(
            f"{line} would define a constant function: write Var, SD, E or P for a variance,"
            " a deviation, a mean or a chance, or define the function with a small letter"
        )


def _definition(name: str, lines: list[re.Match[str]], scope: Scope) -> Definition | None:
    """A formula, or a recurrence with its initial values. None if these only give letters values."""
    inner = scope._replace(functions={**scope.functions, name: None})
    places = [reader.arguments(line[2].strip("_")[1:-1] or line[2][1:], scope) for line in lines]
    general = [
        (args, line) for args, line in zip(places, lines, strict=True) if tree.Add(args).free
    ]
    if len(general) != 1:
        return None
    args, line = general[0]
    body = reader.parse(line[3], scope=inner).expr
    own = [each for each in body.find(tree.Head) if each.name == name]
    if not own:
        letters = tuple(x.name for x in args if isinstance(x, Sym))
        is_function = len(letters) == len(args) and (line[2][0] == "(" or letters[0] in body.free)
        if not is_function or lines[1:]:
            return None
        _check_varies(line[0].strip(), letters, body)
        return Definition(letters, body)
    initial = {
        integer(at[0]): reader.parse(each[3], scope=scope).expr
        for at, each in zip(places, lines, strict=True)
        if each is not line
    }
    return _sequence(name, args[0], body, own, initial)


def _sequence(
    name: str, index: Expr, body: Expr, own: list[tree.Head], initial: dict[int | None, Expr]
) -> Definition:
    n = min(index.free)
    ahead = integer(tidy(index - Sym(n)))
    gaps = {each: integer(tidy(index - each.args[0])) or 0 for each in own}
    if ahead is None or min(gaps.values()) < 1 or max(gaps.values()) > 12:
        raise InputError(f"each term of {name} must come from the 12 terms before it")
    places, order = sorted(at for at in initial if at is not None), max(gaps.values())
    if len(places) < order or places != list(range(places[0], places[0] + len(initial))):
        count = f"{order} initial values in a row" if order > 1 else "an initial value"
        raise InputError(f"the sequence {name} needs {count}, such as {name}(0) = 1")

    def put(e: Expr) -> Expr:
        return tree.earlier(gaps[e]) if isinstance(e, tree.Head) and e in gaps else e.map(put)

    step = tidy(tree.substitute(put(body), {n: Sym(n) - ahead})) if ahead else put(body)
    values = tuple(initial[at] for at in places)
    return Definition((n,), tree.Term(step, n, name, places[0], Sym(n), values))


def sympy_assumptions(value: object) -> Assumptions:
    """What the symbols of a SymPy object say about themselves. Each is honoured or refused."""
    if not is_sympy(value):
        return Assumptions()
    whole: Any = value
    symbols = sorted((x for x in whole.atoms() if x.is_Symbol), key=str)
    free = [x for x in symbols if x in whole.free_symbols]
    for a, b in itertools.combinations(symbols, 2):
        if a.name == b.name and (a in free or b in free):
            raise InputError(
                f"two different SymPy symbols are both named {a.name}: use one of them"
            )
    found = Assumptions()
    counted = whole_letters(reader.reading(value).expr)
    for symbol in free:
        x, said = reader.reading(symbol).expr, getattr(symbol, "_assumptions_orig", {})
        assert isinstance(x, Sym)
        for word in sorted(said):
            refused = word in ("prime", "composite", "irrational", "transcendental", "imaginary")
            if (
                (said[word] and refused)
                or (said[word] and word == "complex" and not symbol.is_real)
                or (
                    not said[word]
                    and word in ("real", "rational", "finite", "commutative", "algebraic")
                )
            ):
                raise InputError(f"the assumption {word}={said[word]} on {x} is not supported")
        signs = [op for word, op in _SIGNS.items() if getattr(symbol, f"is_{word}", None)]
        signs += ["="] * bool(symbol.is_zero) + ["!="] * (symbol.is_zero is False)
        signs += ["<="] * (symbol.is_positive is False) + [">="] * (symbol.is_negative is False)
        relations = [relation(x, op, 0) for op in (["="] if "=" in signs else signs[:1])]
        relations += [_parity(x, bool(symbol.is_odd))] * bool(symbol.is_odd or symbol.is_even)
        relations += [relation(call("floor", x), "!=", x)] * (symbol.is_integer is False)
        known = symbol.is_integer or (symbol.is_real and (x.name not in counted or "real" in said))
        kinds = ((x.name, bool(symbol.is_integer)),) if known else ()
        found |= Assumptions(kinds, tuple(relations))
    return found
