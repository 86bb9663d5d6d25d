"""The notation of a probability course: events, samples, and what may be asked of them.

Each is read as a Head. Besides those that are typed by name, there are:

    not(A)  member(X, i)  arrivals(N, t)  list(a, b, ...)  option(name, value)
"""

import re

from symbolic.expr import tree
from symbolic.expr.tree import Expr, Head, Sym, Words
from symbolic.notation.reading.parser import Parser
from symbolic.notation.reading.scope import Role
from symbolic.notation.reading.tokens import Token

ARITY = {
    **dict.fromkeys(("sum", "mean", "min", "max", "count", "distinct"), (1,)),
    **dict.fromkeys(("ways", "hands", "median", "markov", "chebyshev", "bounds", "mle"), (1,)),
    **dict.fromkeys(("order", "arrival", "pdf", "cdf", "pmf", "mgf", "quantile"), (2,)),
    **dict.fromkeys(("stationary", "fit"), (2,)),
    "independent": (1,),
    "time": (1, 2),
    "approx": (1, 2),
    "interval": (2, 3, 4),
    "test": (1, 2, 3, 4),
}
_OF_EVENTS = ("ways", "hands", "count", "time")
_OF_A_LAW = {"f": "pdf", "F": "cdf", "p": "pmf", "M": "mgf"}
BARS = ("\\bar", "\\overline")
_ENDS_EVENT = ("and", "or", "given", ")", "]", "}", ",", "end")
_JOINS = ("and", "or", "not", "\\setminus")
_UNIONS = ("U", "V", "OR")  # as they are typed in capitals
_COMPLEMENTS = [
    ["'"],
    *(mark for c in ("c", "C", "\\complement") for mark in (["^", c], ["^", "{", c, "}"])),
]
_CLOSING = {"(": ")", "[": "]", "{": "}"}


# What is asked


def _argument(p: Parser, name: str) -> Expr:
    if option := p.accept("option"):
        return Head("option", (Words(option.text), *([p.sum()] if p.accept("=") else ())))
    if p.sees("[") and name in ("independent", "fit"):
        return listed(p)
    return p.event(is_event=name in _OF_EVENTS, commas=False)


def listed(p: Parser) -> Expr:
    opening, items = p.expect("[", "a list in square brackets"), list[Expr]()
    with p.nested(bars=False, integral=False):
        while not items or p.accept(","):
            items.append(listed(p) if p.sees("[") else p.sum())
    p.close("]", opening)
    return Head("list", tuple(items))


def call(p: Parser, token: Token, name: str = "") -> Expr:
    name = name or token.text
    if not p.scope.chance and name not in ("test", "independent", "fit"):
        advice = 'say what is random, as in assume "X ~ Binomial(n, p)"'
        raise p.error(f"{name}(...) takes its value from a model: {advice}", token)
    opening = p.expect("(", "a bracket")
    with p.nested(bars=False, integral=False):
        args = [_argument(p, name)]
        while p.accept(","):
            args.append(_argument(p, name))
    p.close(")", opening)
    if len(args) not in ARITY[name]:
        counts = " or ".join(map(str, ARITY[name]))
        raise p.error(f"{name} takes {counts} argument{'s' * (counts != '1')}", token)
    return Head(name, tuple(args))


# Samples, chains and processes


def has_samples(p: Parser) -> bool:
    return Role.SAMPLE in p.scope.roles.values()


def indexed(p: Parser, token: Token) -> Expr | None:
    """X[i], X_i, X_{(k)}, N(t) or f_X(x), after its first letter."""
    name, role = token.text, p.scope.roles.get(token.text)
    if role is Role.PROCESS and p.sees("(", "_"):
        return Head("arrivals", (Sym(name), p.script() if p.accept("_") else p.bracket()))
    if role in (Role.SAMPLE, Role.CHAIN) and p.sees("["):
        opening, index = p.take(), p.sum()
        p.close("]", opening)
        return Head("member", (Sym(name), index))
    if role in (Role.SAMPLE, Role.CHAIN) and p.accept("_"):
        is_ranked = role is Role.SAMPLE and p.sees("{") and p.peek(1).kind == "("
        return Head("order" if is_ranked else "member", (Sym(name), p.script()))
    if name in _OF_A_LAW and p.scope.chance and p.sees("_"):
        start = p.at
        p.take()
        subject = p.script()
        if subject.free and subject.free <= p.scope.random and p.sees("("):
            return Head(_OF_A_LAW[name], (subject, p.bracket()))
        p.at = start
    return None


def barred(p: Parser, token: Token) -> Expr:
    """The mean of a sample. A subscript may give its size."""
    x = p.argument()
    if not isinstance(x, Sym) or p.scope.roles.get(x.name) is not Role.SAMPLE:
        raise p.error("a bar stands over a sample, for its mean, or over an event", token)
    if p.accept("_") and p.script() != p.scope.sizes[x.name]:
        raise p.error(f"the sample {x} has size {p.scope.sizes[x.name]}", token)
    return Head("mean", (x,))


def _over_members(p: Parser, e: Expr, index: Expr) -> tuple[Expr, list[str]]:
    """With X for each X[index], and the names of those samples."""
    members = [x for x in e.find(Head) if x.name == "member" and x.args[1] == index]
    for x in (str(each.args[0]) for each in members):
        if index.free & p.scope.parameters.get(x, frozenset()):
            cause = f"the members of {x} share one law, so its letter {index} cannot number them"
            raise p.error(cause, p.peek())
    return tree.replaced(e, {x: x.args[0] for x in members}), [str(x.args[0]) for x in members]


def _varies(body: Expr, index: str) -> bool:
    """Does a term still depend on its index, as it does through a weight a_i?"""
    return any(index in (name, name.partition("_")[2]) for name in body.free)


def whole_sample(p: Parser, e: Expr) -> Expr:
    """A sum from 1 to the size of a sample is its statistic."""
    if isinstance(e, tree.Sum) and e.low == tree.ONE:
        body, names = _over_members(p, e.body, Sym(e.var))
        is_whole = names and all(p.scope.sizes.get(x) == e.high for x in names)
        if is_whole and not _varies(body, e.var):
            return Head("sum", (body,))
    return e


def unlimited_sum(p: Parser, token: Token) -> Expr:
    """Σ X_i"""
    term = p.term()
    indices = {x.args[1] for x in term.find(Head) if x.name == "member" and x.args[1].free}
    body = _over_members(p, term, min(indices, key=str, default=tree.ZERO))[0]
    if (
        len(indices) != 1
        or not isinstance(index := indices.pop(), Sym)
        or _varies(body, index.name)
    ):
        raise p.error("this needs a range, as in \\sum_{i=1}^{n}", token)
    return Head("sum", (body,))


# Events


def _is_event_letter(p: Parser, token: Token) -> bool:
    name = token.text
    is_known = name in p.scope.random or name in p.scope.labels or name in p.scope.kinds
    return token.kind == "letter" and len(name) == 1 and name.isupper() and not is_known


def _sees(p: Parser, mark: list[str]) -> bool:
    ahead = (p.peek(i) for i in range(len(mark)))
    return [t.text if t.kind == "letter" else t.kind for t in ahead] == mark


def _complements(p: Parser, e: Expr) -> Expr:
    while mark := next((m for m in _COMPLEMENTS if _sees(p, m)), None):
        p.at += len(mark)
        e = Head("not", (e,))
    return e


def _named(p: Parser) -> Expr | None:
    """A, A_1 or a bar over an event, with any marks of a complement."""
    if p.sees(*BARS):
        inner = p.peek(2 if p.peek(1).kind == "{" else 1)
        if p.scope.roles.get(inner.text) is Role.SAMPLE:
            return None
        p.take()
        e = _bracketed(p) if p.sees("{") else _named(p)
        return e and _complements(p, Head("not", (e,)))
    if not _is_event_letter(p, p.peek()):
        return None
    name = p.take().text
    return _complements(p, Sym(f"{name}_{p.script()}" if p.accept("_") else name))


def _bracketed(p: Parser) -> Expr:
    opening = p.take()
    with p.nested(bars=False):
        e = p.event(is_event=True)
    p.close(_CLOSING[opening.kind], opening)
    return e


def _holds_event(p: Parser) -> bool:
    """Does the bracket that opens here hold only the names of events, and words that join them?"""
    inside = p.tokens[p.at + 1 : p.closing() - 1]
    marks = ("(", ")", "{", "}", "^", "_", "'", "number", *_JOINS, *BARS)
    others = (t for t in inside if t.kind not in marks and t.text != "c")
    return any(t.kind == "letter" for t in inside) and all(_is_event_letter(p, t) for t in others)


def _adjacent(p: Parser) -> list[Expr]:
    """The events that stand side by side from here, as A and B do in AB."""
    parts, firsts = list[Expr](), list[int]()
    while True:
        firsts.append(p.at)
        if p.sees("(") and (_holds_event(p) or p.holds_relation()):
            parts.append(_complements(p, _bracketed(p)))
        elif (e := _named(p)) is not None:
            parts.append(e)
        else:
            _check_joints(p, parts, firsts)
            return parts


def _check_joints(p: Parser, parts: list[Expr], firsts: list[int]) -> None:
    r"""Neither A \ B nor A U B is an intersection, though \ is a space and U a letter."""
    for at, first in enumerate(firsts[1 : len(parts)], 1):
        token = p.tokens[first]
        if re.search(r"(?<!\\)\\\s", p.text[p.tokens[first - 1].end : token.start]):
            raise p.error("is the \\ a difference? Write A \\setminus B, or A and not B", token)
        for word in _UNIONS:
            end = at + len(word)
            if parts[at:end] == [*map(Sym, word)] and parts[end:]:
                advice = "Write A or B; for an event, put 'and' before it"
                raise p.error(f"is this {word} a union? {advice}", token)


def _all_of(parts: list[Expr]) -> Expr:
    return tree.joined("and", parts) if parts[1:] else parts[0]


def event(p: Parser) -> Expr | None:
    """An event that is made of named ones, if one starts here. AB is their intersection."""
    if p.accept("not"):
        with p.nested():
            return Head("not", (p.condition(is_event=True),))
    start, parts = p.at, _adjacent(p)
    while parts and p.sees("\\setminus"):
        sign, removed = p.take(), _adjacent(p)
        if not removed:
            raise p.error("expected an event", p.peek())
        if p.sees("and", "or") or p.tokens[start - 1].kind in ("or", "not"):
            raise p.error("books differ on how far a difference reaches: add brackets", sign)
        parts.append(Head("not", (_all_of(removed),)))
    if parts and p.sees(*_ENDS_EVENT):
        if len(set(parts)) < len(parts):  # HH is two tosses, not H and H
            advice = "for separate trials give each its own name, as in H_1 H_2"
            raise p.error(f"an event stands twice in this intersection: {advice}", p.tokens[start])
        return _all_of(parts)
    p.at = start
    return None
