"""The letters that a part's key depends on, and whether its question shows them."""

import re
import unicodedata
from collections.abc import Iterator

from markdown_it.tree import SyntaxTreeNode as Node

from symbolic.expr import tree
from symbolic.expr.tree import Expr, Sym, relation
from symbolic.notation.letters import GREEK
from symbolic.notation.prose import Prose, listed, prose
from symbolic.notation.typeset import VALUE
from symbolic.worksheets import text
from symbolic.worksheets.markup import MARKS, at_line, blaming, found, is_formula, line_of
from symbolic.worksheets.posed import written
from symbolic.worksheets.values import Settings, Values

_UPRIGHT = re.compile(r"\\(?:text\w*|mathrm|operatorname|begin|end)\s*\{[^{}]*\}")
_UNDERSTOOD = frozenset("xCc")  # the usual variable, and constants of integration
_CROSS = re.compile(r"(?<![^\d)%])\sx\s(?![^\d(])")  # between numbers; a value ends its text node
CROSS_CAUSE = "x is read as a letter, which the paper does not have: for times write *"


def _typed(nodes: list[Node]) -> Iterator[tuple[Node, str]]:
    """What the teacher typed to be printed, without its values and marks."""
    for node in found(nodes, "text", "math_inline", "math_inline_double", "fence"):
        if node.type == "text" or is_formula(node):
            yield node, MARKS.sub("", VALUE.sub(" ", node.content))


def _names(node: Node, typed: str) -> list[str]:
    """In a sentence, "a" and "I" are words."""
    if not is_formula(node):
        return re.findall(r"(?<!['’])[^\W\d_]+", re.sub(r"\b[aAI] (?=\w\w)", "", typed))
    typed = _UPRIGHT.sub("", typed)
    letters = re.findall(r"[^\W\d_]", re.sub(r"\\[A-Za-z]+", "", typed))
    return letters + re.findall(r"[A-Za-z]+", typed)


def _numbers(node: Node, typed: str) -> list[str]:
    if is_formula(node):
        return re.findall(r"\d+(?:\.\d+)?", typed)
    return re.findall(r"(?<![^\s(])\d+(?:[./]\d+)?", typed)


class Letters:
    """Of one question. `slots` holds the line and the formula of each {@...@}."""

    def __init__(self, printed: list[Node], settings: Settings) -> None:
        self.settings, self.slots = settings, list[tuple[int, Expr]]()
        for line, inside in (slot for node in printed for slot in text.slots(node)):
            with blaming(line):
                self.slots.append((line, settings.slot(inside)))
        typed = list(_typed(printed))
        self.named = {name for each in typed for name in _names(*each)}
        uncrossed = [(node, x if is_formula(node) else _CROSS.sub(" ", x)) for node, x in typed]
        self.has_x = any("x" in _names(*each) for each in uncrossed)
        self.in_formulas = {x for each in typed if is_formula(each[0]) for x in _names(*each)}
        self.numbers = [(line_of(node), x) for node, each in typed for x in _numbers(node, each)]
        self.typed = [(line_of(node), each) for node, each in typed if "=" in each]
        self.shown = tree.Add(tuple(e for _, e in self.slots)).free
        self.has_x |= "x" in self.shown

    def _is_named(self, name: str) -> bool:
        stem = name.partition("_")[0]
        return bool(self.named & {stem, GREEK.get(stem, stem), stem.replace("amda", "ambda")})

    def _in_products(self, asked: Expr) -> set[str]:
        """The task's letters that stand in what looks like a word, such as xy or x²."""
        letters = (asked.free - self.settings.declared.names) | {"e"}
        words = re.findall(r"[^\W\d_]+", unicodedata.normalize("NFKC", " ".join(self.named)))
        return {x for word in words if letters.issuperset(word) for x in word}

    def _made_of(self, name: str) -> frozenset[str]:
        """The letters in the line that gives this one its values or its distribution."""
        settings = self.settings
        formulas = [*settings.varied.get(name, ()), settings.derived.get(name, tree.ZERO)]
        for x in settings.given.variables:
            if x.name == name:
                formulas += [*x.args, x.size or tree.ZERO]
        if name in settings.of_chance:
            formulas += [each for each in settings.facts if name in each.free]
        return tree.Add(tuple(formulas)).free

    def used(self, asked: Expr) -> frozenset[str]:
        """The letters of a task, and of the distributions behind it."""
        names, random = asked.free, self.settings.of_chance
        for _ in random:
            names = names.union(*map(self._made_of, names & random))
        return names

    def taking(self, part: str, asked: Expr, values: Values) -> Prose:
        """A sentence with each value that changes the key from paper to paper, but not the text."""
        settings = self.settings
        changing = {name for name, choices in settings.varied.items() if choices[1:]}
        hidden = changing - settings.sources(self.shown)
        used, equations = self.used(asked), []
        for name, value in values:
            if name in used and settings.sources(frozenset([name])) & hidden:
                self._check_shown(name, part)
                equations.append(relation(Sym(name), "=", value))
            elif name in used and self._is_left_open(name, value):
                equations.append(relation(Sym(name), "=", value))
        return prose("Take {}.", listed(equations)) if equations else ()

    def _is_left_open(self, name: str, value: Expr) -> bool:
        """Is it varied over one value, which the text never gives, though a formula has the letter?"""
        if name not in self.settings.varied or name in self.settings.sources(self.shown):
            return False
        is_set = any(re.search(rf"(?<!\w){re.escape(name)}\s*=", each) for _, each in self.typed)
        is_typed = any(number == written(value) for _, number in self.numbers)
        return name in self.in_formulas and not is_set and not is_typed

    def _check_shown(self, name: str, part: str) -> None:
        """A text with numbers in it, and without the letter, has lost a {@...@}."""
        cause = f"{name} varies, and part {part} depends on it, but no {{@{name}@}} shows it"
        for line, typed in self.typed:
            if re.search(rf"(?<!\w){re.escape(name)}\s*=\s*-?\d", typed):
                raise at_line(line, f"{cause}: it is given one value here")
        if self._is_named(name):
            return
        choices = set(map(written, self.settings.varied.get(name, ())))
        for line, number in self.numbers:
            if number in choices:
                raise at_line(line, f"{cause}: should that stand in place of this {number}?")
        if self.numbers or self.slots:
            raise at_line(self.settings.lines[name], cause)

    def naming(self, part: str, asked: Expr, answer: Expr, line: int) -> Prose:
        """A sentence with the letters of an answer that the text does not name, as k in P(X = k)."""
        printed = self.shown
        for _ in self.settings.lines:
            printed = printed.union(*map(self._made_of, printed))
        ends = [end for each in asked.find(tree.Binder) for end in each.children[1:]]
        arguments = tree.Add((*ends, *asked.find(tree.Rel))).free
        understood = _UNDERSTOOD
        if asked.has(tree.Head):  # a mean or a chance has no variable, except as in P(X <= x)
            understood &= arguments
        unnamed = [x for x in sorted(answer.free - printed - understood) if not self._is_named(x)]
        for name in sorted(set(unnamed) - self._in_products(asked)):
            is_miscased = name.swapcase() in self.settings.varied | self.settings.derived
            if is_miscased or (self.slots and name not in arguments):
                users = [at for x, at in self.settings.lines.items() if name in self._made_of(x)]
                cause = "but no line gives it a value, and the text does not name it"
                if is_miscased:
                    cause += f": is it {name.swapcase()}?"
                raise at_line(min([line, *users]), f"{name} is in the answer to {part}, {cause}")
        return prose("Answer in terms of {}.", listed(map(Sym, unnamed))) if unnamed else ()
