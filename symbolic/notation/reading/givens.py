"""What is given in a probability course: the arguments of a law, and sentences about events or samples.

Beside the Heads of `course`, a law's arguments may be:

    pair(key, value)  range(low, high)
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.tree import Expr, Head, Sym, Words
from symbolic.notation.reading import reader
from symbolic.notation.reading.scope import Role, Scope

_OPTION = re.compile(r"\s*([a-z]+)\s*=(?!=)(.*)", re.DOTALL)
_OPTIONS = ("rows", "columns", "states", "start", "n", "count", "proportion", "mean", "sd", "sigma")
_LABEL = re.compile(r"\s*(?:\\text\{)?([A-Za-z][A-Za-z0-9]*)\}?\s*")
_SAMPLE = re.compile(r"\s*(.+?)\s*\[\s*1\s*(?:\.\.\.?|…)(.+)\]\s*", re.DOTALL)
_SPELLED = re.compile(
    r"\s*(\w)_\{?1\}?\s*,\s*(?:\1_\{?2\}?\s*,\s*)?(?:\.\.\.|…|\\[lc]?dots)\s*,\s*\1_(.+)"
)
AFTER_NAMES = r"(?<![,\s])(?<!\sand)\s+"  # the A of "B, A disjoint" is no article
_SENTENCE = re.compile(
    rf"\s*(?P<names>[^=<>~]+?){AFTER_NAMES}(?:(?:is|are|form)\s+)?(?:an?\s+)?(?:mutually\s+(?=independent))?"
    r"(?P<word>independent|disjoint|mutually\s+exclusive|partition|random|iid|i\.i\.d\.)"
    r"(?:\s+(?:events?|variables?))?\s*",
    re.IGNORECASE,
)
_OBSERVED = re.compile(r"\s*(\w+)\s+observed\s*(\[.*\])\s*", re.DOTALL)
_DATA = re.compile(r"\s*([^:]+?)\s*:\s*Sample\s*\((.*)\)\s*", re.DOTALL | re.IGNORECASE)
_AND = re.compile(r",\s*and\s|,|\sand\s")
_CLASS = re.compile(r"\s*(\d+(?:\.\d+)?)\s*[-–−]\s*(\d+(?:\.\d+)?)\s*")
_ALPHABET = re.compile(r"\s*(a\s*(?:\.\.\.?|…)\s*[c-z]|A\s*(?:\.\.\.?|…)\s*[C-Z])\s*")
_COUNTED = re.compile(r"\s*(\d+)\s*([A-Za-z]+)\s*")
_NAMED_ITEMS = ("draw", "choice")  # in these laws even one letter names a kind of item
_ROLES = {"poissonprocess": Role.PROCESS, "chain": Role.CHAIN}
UNKNOWN = "random"  # the law of a variable that is known only by its moments


class Variable(NamedTuple):
    """A random variable, with its distribution as it was named."""

    name: str
    law: str
    args: tuple[Expr, ...]
    size: Expr | None = None  # of a sample
    joint: tuple[str, ...] = ()  # all the names that share a joint law, this one among them

    @property
    def role(self) -> Role:
        return _ROLES.get(self.law.lower(), Role.VARIABLE if self.size is None else Role.SAMPLE)

    @property
    def parameters(self) -> frozenset[str]:
        """The letters in its law, besides that of a formula such as Mass(k/6, k, 1, 3)."""
        own = self.args[1:2] if self.law.lower() in ("mass", "density", "cdf") else ()
        return tree.Add(self.args).free - tree.Add(own).free

    @property
    def labels(self) -> frozenset[str]:
        """The words that it takes as values."""
        options = (x.args[0] for x in tree.Add(self.args).find(Head) if x.name == "option")
        words = list(tree.Add(self.args).find(Words))
        for each in options:
            words.remove(each)  # type: ignore[arg-type]
        return frozenset(each.text for each in words)


def _split(text: str, mark: str) -> list[str]:
    """At each mark outside all brackets."""
    parts, depth, start = [], 0, 0
    for found in re.finditer(rf"[(\[{{]|[)\]}}]|(?<!\\)(?:{mark})", text):
        depth += (found[0] in tuple("([{")) - (found[0] in tuple(")]}"))
        if not depth and found[0] not in tuple(")]}"):
            parts.append(text[start : found.start()])
            start = found.end()
    return [*parts, text[start:]]


def _is_word(text: str, scope: Scope) -> bool:
    """As a value, HT is an outcome and no product: that would make it equal to TH."""
    word = _LABEL.fullmatch(text)
    return word is not None and not (
        re.fullmatch(r".\d?", word[1]) or reader.is_name(word[1], scope)
    )


def _key(text: str, scope: Scope, is_item: bool) -> Expr:
    word = _LABEL.fullmatch(text)
    return Words(word[1]) if word and (is_item or _is_word(text, scope)) else _value(text, scope)


def _value(text: str, scope: Scope, has_words: bool = False) -> Expr:
    text = text.strip()
    if text.startswith("[") and text.endswith("]") and len(_split(text, r"[-+*/^]")) == 1:
        items = _split(text[1:-1], ",")
        read = (_key(x, scope, True) if has_words else _value(x, scope) for x in items)
        return Head("list", tuple(read))
    if len(ends := _split(text, r"\.\.\.?|…")) == 2 and not ends[0].rstrip().endswith(("+", "*")):
        return Head("range", tuple(_value(end, scope) for end in ends))
    return reader.condition(text, scope)


def _check_key(text: str, law: str, scope: Scope) -> None:
    """Ways to write a group of values, which as a formula would be one value or a range of numbers."""
    text, is_item = text.strip(), law in _NAMED_ITEMS
    if (ends := _CLASS.fullmatch(text)) and float(ends[1]) < float(ends[2]):
        group = f"{ends[1]}..{ends[2]}" if is_item else "one value for the class"
        raise InputError(f"is {text} a range? Write {group}, or ({text}) for a difference")
    if not is_item or not scope.letters.isdisjoint(re.findall("[A-Za-z]", text)):
        return
    if _ALPHABET.fullmatch(text):
        raise InputError(
            f"a range is of numbers, and {text} may be the alphabet: number the letters, as in"
            f' 1..26, or assume "{text[0]} integer"'
        )
    if counted := _COUNTED.fullmatch(text):
        raise InputError(f"is {text} a count of items? Write {counted[2]}: {counted[1]}")


def _argument(text: str, law: str, scope: Scope) -> Expr:
    if law in ("table", *_NAMED_ITEMS):
        _check_key(_split(text, ":")[0], law, scope)
    option = _OPTION.fullmatch(text)
    if option and option[1] in _OPTIONS and law in ("table", "chain", "sample"):
        values = _split(option[2].strip()[1:-1], ",") if option[1] in ("rows", "columns") else ()
        if word := next((x.strip() for x in values if _is_word(x, scope)), None):
            raise InputError(f"the values of a two-way table are numbers or letters, not {word}")
        return Head("option", (Words(option[1]), _value(option[2], scope, option[1] == "states")))
    if len(pair := _split(text, ":")) == 2:
        return Head("pair", (_key(pair[0], scope, law in _NAMED_ITEMS), _value(pair[1], scope)))
    if law in _NAMED_ITEMS and _LABEL.fullmatch(text):
        return _key(text, scope, True)
    return _value(text, scope)


def arguments(law: str, text: str, scope: Scope, is_joint: bool = False) -> tuple[Expr, ...]:
    spelled = law.lower()
    if not is_joint and spelled not in ("table", "chain", "sample", *_NAMED_ITEMS):
        return reader.arguments(text, scope)
    return tuple(_argument(each, spelled, scope) for each in _split(text, "[,;]"))


def name(text: str) -> str:
    word = text.strip()
    e = reader.parse(word, scope=Scope({word: False})).expr
    if not isinstance(e, Sym):
        raise InputError(f"'{word}' is not the name of a letter")
    return e.name


def _subjects(text: str, scope: Scope) -> Iterator[tuple[str, Expr | None]]:
    """Each name, with the size of its sample."""
    if spelled := _SPELLED.fullmatch(text):
        yield name(spelled[1]), reader.expression(spelled[2].strip().strip("{}"), scope)
        return
    for each in _AND.split(text):
        sample = _SAMPLE.fullmatch(each)
        yield (
            (name(sample[1]), reader.expression(sample[2], scope)) if sample else (name(each), None)
        )


def variables(names: str, law: str, text: str, scope: Scope) -> tuple[Variable, ...]:
    if joint := re.fullmatch(r"\s*\((.*,.*)\)\s*", names):
        shared = tuple(map(name, joint[1].split(",")))
        if len(set(shared)) < len(shared):
            raise InputError("a joint law needs a different name for each variable")
        args = arguments(law, text, scope, is_joint=True)
        return tuple(Variable(x, law, args, None, shared) for x in shared)
    args = arguments(law, text, scope)
    return tuple(Variable(x, law, args, size) for x, size in _subjects(names, scope))


def is_sentence(text: str) -> bool:
    return any(each.fullmatch(text) for each in (_SENTENCE, _OBSERVED, _DATA))


def brings_variables(text: str) -> bool:
    found = _SENTENCE.fullmatch(text)
    return found is not None and _word(found) in ("iid", "random")


def _word(found: re.Match[str]) -> str:
    return re.sub(r"mutually\s+exclusive", "disjoint", found["word"].lower()).replace(".", "")


def _check_size(x: str, size: Expr, word: str, scope: Scope) -> None:
    if x in scope.roles and scope.sizes.get(x) != size:
        raise InputError(f"{x} is already given, and not as a sample of size {size}")
    if x not in scope.roles and word != "iid":
        raise InputError(f"a sample has a distribution or is iid, as in '{x}[1..{size}] iid'")


def sentence(text: str, scope: Scope) -> tuple[tuple[Variable, ...], tuple[Expr, ...]]:
    """The variables that it brings in, and what it states as Heads: independent(A, B), disjoint, partition,
    iid, observed(X, list) or data(p, arguments...)."""
    if found := _OBSERVED.fullmatch(text):
        return (), (Head("observed", (Sym(name(found[1])), _value(found[2], scope))),)
    if found := _DATA.fullmatch(text):
        return (), (Head("data", (Sym(name(found[1])), *arguments("sample", found[2], scope))),)
    found = _SENTENCE.fullmatch(text)
    assert found is not None
    word, subjects = _word(found), list(_subjects(found["names"], scope))
    for x, size in subjects:
        if size is not None:
            _check_size(x, size, word, scope)
    letters = tuple(Sym(x) for x, _ in subjects)
    if len(set(letters)) < len(letters):
        raise InputError("a name stands twice in it")
    if word not in ("iid", "random") and not letters[1:]:
        raise InputError(f"'{word}' is said of two or more names, as in 'A, B {word}'")
    new = tuple(Variable(x, UNKNOWN, (), size) for x, size in subjects if word in ("iid", "random"))
    return new, (Head(word, letters),) if letters[1:] and word != "random" else ()
