"""Which names in a question are events, and whether each question has an event or a quantity where it needs one."""

from collections.abc import Iterable, Iterator

from symbolic.chance import events
from symbolic.chance.question import NAMES, Question, ask, inner_questions, questions
from symbolic.chance.roles import SENTENCES
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.plain import is_joined
from symbolic.expr.tree import Expr, Head, Rel, Sym, relation
from symbolic.kernel.logic.condition import atoms
from symbolic.kernel.logic.linear import linear
from symbolic.notation.printing.text import text
from symbolic.notation.reading.assumptions import plainly


def _primed(name: str, complements: int = 0) -> Expr:
    """In a sum the reader takes B' for one letter, but the prime of an event is its complement."""
    event = Sym(name.rstrip("'"))
    return Head("not", (event,)) if (complements + name.count("'")) % 2 else event


def _difference(e: Expr, others: set[str]) -> Expr | None:
    """A - B as an event, where both are capitals with no other meaning."""
    match e:
        case tree.Add((Sym(a), tree.Neg(Sym(b)))) if a[0].isupper() and b[0].isupper():
            if others.isdisjoint((a, b, a.rstrip("'"), b.rstrip("'"))):
                return tree.joined("and", (_primed(a), _primed(b, 1)))
    return None


def differences(e: Expr, others: set[str]) -> dict[Expr, Expr]:
    """Each question that has a difference for its whole event or condition, and what it means.

    Beside "and" or "or" a difference could be read in two ways.
    """
    found: dict[Expr, Expr] = {}
    for head in (each for each in e.find(Head) if each.name in NAMES):
        name, args, given = Question.of(head)
        if name == "P":
            args = tuple(_difference(x, others) or x for x in args)
        new = ask(name, *args, given=given and (_difference(given, others) or given))
        if new != Question.of(head).head:
            found[head] = new
    return found


def _named(event: Expr) -> Iterator[str]:
    """The capitals that stand for events in an event."""
    if isinstance(event, Sym):
        yield event.name
    elif is_joined(event) or (isinstance(event, Head) and event.name == "not"):
        yield from (name for part in event.children for name in _named(part))


def _events(e: Expr) -> frozenset[str]:
    names: set[str] = set()
    for head in e.find(Head):
        if head.name in NAMES:
            name, args, condition = Question.of(head)
            parts = (*(args if name == "P" else ()), *filter(None, [condition]))
            names.update(x for part in parts for x in _named(part))
        elif head.name in ("disjoint", "partition"):
            names.update(head.free)
    return frozenset(names)


def event_names(e: Expr, random: set[str]) -> frozenset[str]:
    """The events, and any name that is only ever said to be independent of one."""
    named, used = _events(e), random.union(*(each.free for each in questions(e)))
    groups = (x.free for x in e.find(Head) if x.name == "independent" and x.free & named)
    return named.union(*(group - used for group in groups))


def check_primes(stated: Iterable[Expr], named: frozenset[str]) -> None:
    """In a list of names B' is one letter, which would be an event that has nothing to do with B."""
    lists = (each for each in stated if isinstance(each, Head) and each.name in SENTENCES)
    for name in sorted(x for each in lists for x in each.free if x.endswith("'")):
        if not named.isdisjoint((name, stem := name.rstrip("'"))):
            raise InputError(
                f"a list of events cannot hold the complement {name}: say that {stem} is independent,"
                f" which is the same, or give a chance such as P(... and {name}) = 0"
            )


def check_unequal(e: Expr, random: frozenset[str]) -> None:
    """By X ≠ Y ≠ Z a book often means that all three differ, but a chain lets X equal Z."""
    for chain in e.find(Rel):
        for at in range(len(chain.ops) - 1):
            first, last = chain.sides[at], chain.sides[at + 2]
            may_be_equal = first != last and (first.free | last.free) & random
            if chain.ops[at : at + 2] == ("!=", "!=") and may_be_equal:
                raise InputError(
                    f"may {text(first)} equal {text(last)} in {text(chain)}?"
                    " Join each pair that must differ with 'and'"
                )


def _shown_events(e: Expr) -> Iterator[str]:
    """The capitals that stand where no variable could. A whole condition could be one."""
    for head in e.find(Head):
        if head.name == "P":
            yield from _named(Question.of(head).subject)
        elif head.name in ("not", "disjoint", "partition"):
            yield from (name for arg in head.args for name in _named(arg))


def check_inner_conditions(e: Expr, named: frozenset[str]) -> None:
    """In Var(E(X | Y)) a book means a variable Y. Given an event, the inner mean is a constant."""
    doubtful = named.difference(_shown_events(e))
    for outer in (each for each in e.find(Head) if each.name in NAMES):
        for inner in (each for each in inner_questions(outer) if each.name in NAMES):
            given = Question.of(inner).given
            if given is None or given == Question.of(outer).given:
                continue
            if found := sorted(doubtful.intersection(_named(given))):
                raise InputError(
                    f"{found[0]} may be a variable in {text(inner)}, and a condition is an event:"
                    f" write one such as {found[0]} = 2, or give P({found[0]})"
                )


def _quantities(e: Expr) -> Iterator[str]:
    """The letters that stand where a number must."""
    if isinstance(e, Head) and e.name in NAMES:
        name, args, given = Question.of(e)
        for part in () if name == "P" else args:
            yield from _quantities(part)
        for event in (*(args if name == "P" else ()), *filter(None, [given])):
            yield from _compared(event)
    elif isinstance(e, Sym):
        yield e.name
    elif not isinstance(e, Head) or e.name not in SENTENCES:
        yield from (name for part in e.children for name in _quantities(part) if name in e.free)


def _compared(event: Expr) -> Iterator[str]:
    """The same, in an event."""
    if is_joined(event) or (isinstance(event, Head) and event.name == "not"):
        yield from (name for part in event.children for name in _compared(part))
    elif not isinstance(event, Sym):
        yield from _quantities(event)


def check_no_event_is_a_number(e: Expr, named: frozenset[str]) -> None:
    """It would pass for a constant, and Var(A) would be 0."""
    if found := sorted(x for x in _quantities(e) if x.rstrip("'") in named):
        name = found[0].rstrip("'")
        raise InputError(f"{name} is an event, not a number: its chance is P({name})")


def _as_event(e: Expr) -> Expr:
    """With divisibility written by remainders, and the complement of a relation as a relation."""
    if isinstance(e, Sym) and e.name[0].isupper():
        return e
    if isinstance(e, Head) and e.name == "not":
        inner = _as_event(e.args[0])
        return Head("not", (inner,)) if any(_named(inner)) else events.negated(inner)
    if not isinstance(e, Rel):
        raise InputError(f"{text(e)} is no event: write one such as X > 2")
    if e.ops[0] in ("and", "or"):
        return Rel(e.ops, tuple(map(_as_event, e.sides)))
    if any(map(tree.is_infinite, e.sides)):
        return tree.joined("and", map(_without_infinity, plainly(e).links()))
    return plainly(e)


def _without_infinity(link: Rel) -> Expr:
    """Every value is finite."""
    left, right = ({tree.INFINITY: 1, -tree.INFINITY: -1}.get(side, 0) for side in link.sides)
    if not left and not right:
        return link
    if left and right:
        return relation(left, link.ops[0], right)
    side, found = link.sides[bool(left)], relation(left, link.ops[0], right)
    is_plain = linear(side) is not None  # anything else stays, to be checked for having a value
    return found if is_plain else tree.joined("and", (relation(side, "=", side), found))


def checked(e: Expr, random: set[str]) -> Expr:
    """Each question has a variable in it, and a quantity or an event where it needs one."""
    e = e.map(lambda child: checked(child, random))
    if not isinstance(e, Head) or e.name not in NAMES:
        return e
    name, args, given = Question.of(e)
    if name != "P" and (event := next((x for x in args if isinstance(x, Rel)), None)):
        raise InputError(f"{name} takes a quantity, but {text(event)} is an event")
    args = tuple(map(_as_event, args)) if name == "P" else args
    for part in (*args, *filter(None, [given])):
        _check_variables(part, e, random)
    return ask(name, *args, given=given and _as_event(given))


def _check_variables(part: Expr, question: Head, random: set[str]) -> None:
    """A letter that looks like a variable, and has no distribution, is most likely a slip."""
    names = ", ".join(sorted(random))
    only = f"only {names} has a distribution" if random else "no letter has a distribution"
    if not question.free & random and question.free:
        stray = min(question.free, key=lambda x: (x.upper() not in random, not x.isupper(), x))
        mend = f"write {stray.upper()}" if stray.upper() in random else f'assume "{stray} ~ ..."'
        raise InputError(f"nothing in {text(question)} is random: {only}, so {mend}")
    if part.free and not part.free & random:
        raise InputError(f"nothing in {text(part)} is random: {only}")


def relations_in(event: Expr) -> Iterator[Rel]:
    if not any(_named(event)):
        yield from atoms(event)
    elif not isinstance(event, Sym):
        yield from (each for part in event.children for each in relations_in(part))
