"""Where TeX forgets a definition: at the end of a group, and in the branch that a switch turns off."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from symbolic.notes.lexer import DIRECTIVE, Token, order

_SETTERS = ("\\let", "\\setboolean", "\\setbool")
_SETTING = re.compile(r"\\(?:let ?\\if(\w+)[ =]*\\if|setbool\w*\{(\w+)\}\{|(\w+))(true|false)\b")
_CHOOSERS = ("\\excludecomment", "\\includecomment", "\\excludeversion", "\\includeversion")
_TAKES_BRANCHES = re.compile(  # as arguments, with no \fi
    r"\\(ifthenelse|if(toggle|bool(expr)?|(un)?def(empty|string)?|cs(un)?def|str\w+|num[a-z]+|blank)"
    r"|not(toggle|bool)|@if\w+|If\w+|DeclareOption)"
)


class Macro(NamedTuple):
    body: list[Token]
    arity: int = 0
    default: list[Token] | None = None  # of an optional first argument


def takes_branches(text: str) -> bool:
    return bool(_TAKES_BRANCHES.fullmatch(text))


def opens_conditional(text: str) -> bool:
    return text.startswith("\\if") and text != "\\iff" and not takes_branches(text)


def branch_ends(stack: list[Token]) -> list[Token]:
    """The \\else, if there is one, and the \\fi of the conditional that has just opened."""
    depth, ends = 0, []
    for token in reversed(stack):
        depth += opens_conditional(token.text)
        if token.text in ("\\else", "\\fi") and not depth:
            ends.append(token)
        if token.text == "\\fi" and (depth := depth - 1) < 0:
            return ends
    return []


class Groups:
    """The open groups, each with the macros that its end brings back. A switch counts as a macro."""

    def __init__(self, macros: dict[str, Macro]) -> None:
        self.macros = macros
        self.open: list[tuple[str, dict[str, Macro], bool]] = []
        self.doubted: dict[str, Macro] = {}  # given in a branch that may or may not be taken
        self.after_branch = False  # the last closing brace ended one
        self.turns: list[tuple[Token, bool]] = []  # where a branch that is off begins, or ends
        self.assumed: list[Token | None] = [None]  # outside and within such branches
        self.excluded: set[str] = set()  # environments that count as such a branch

    def follow(self, token: Token, before: str, stack: list[Token]) -> Iterator[Token]:
        """`stack` holds what comes next. Out comes any `assume` that is in force again."""
        self._follow_groups(token, before, stack)
        self._set_switch(token, before, stack)
        self._follow_conditionals(token, before, stack)
        if self.turns and self.turns[-1][0] is token:
            yield from self._turn(self.turns.pop()[1])
        yield from self._follow_versions(token, stack)

    def make_global(self, name: str) -> None:
        for group, saved, _ in reversed(self.open):
            if group == "\\if":  # nothing outlasts a branch that is off
                return
            saved.pop(name, None)

    def branch(self) -> object:
        """The innermost open branch that may or may not be taken, or None."""
        return next((each for each in reversed(self.open) if each[2]), None)

    def has_left(self, branch: object) -> bool:
        return branch is not None and all(each is not branch for each in self.open)

    def in_doubt(self, names: Iterable[str]) -> list[str]:
        """Those of these macros, and of all that they use, that such a branch has defined."""
        reached = list(dict.fromkeys(x for x in names if x in self.macros))
        for name in reached:
            used = dict.fromkeys(each.text for each in self.macros[name].body)
            reached.extend([x for x in used if x in self.macros and x not in reached])
        return [x for x in reached if any(self.macros[x] is y for y in self.doubted.values())]

    def _begin(self, name: str, is_branch: bool = False, restores: bool = True) -> None:
        self.open.append((name, dict(self.macros) if restores else {}, is_branch))

    def _end(self, name: str) -> bool:
        """Was it a branch that may or may not be taken?"""
        at = next((i for i in reversed(range(len(self.open))) if self.open[i][0] == name), None)
        if at is None:
            return False
        _, saved, is_branch = self.open.pop(at)
        if is_branch:
            self.doubted |= {x: now for x, now in self.macros.items() if saved.get(x) is not now}
        else:
            self.macros.update(saved)
        return is_branch

    def _follow_groups(self, token: Token, before: str, stack: list[Token]) -> None:
        command, _, name = token.text.partition(" ")
        if command == "{":
            is_branch = takes_branches(before) or (before == "}" and self.after_branch)
            self._begin("{", is_branch, restores=not before.startswith("\\At"))
        elif command in ("$", "$$"):
            is_open = any(each[0] == command for each in self.open[-1:])
            (self._end if is_open else self._begin)(command)
        elif command == "}":
            self.after_branch = self._end("{")
        elif command in ("\\begin", "\\begingroup", "\\(", "\\["):
            self._begin(name)
        elif command in ("\\end", "\\endgroup", "\\)", "\\]"):
            self._end(name)
        elif stack and (command in ("\\gdef", "\\xdef") or before == "\\global"):
            self.make_global(stack[-1].text)

    def _set_switch(self, token: Token, before: str, stack: list[Token]) -> None:
        ahead = stack[:-40:-1] if token.text in _SETTERS else []
        found = _SETTING.match("".join(each.text for each in (token, *ahead)))
        name = f"switch \\if{found[1] or found[2] or found[3]}" if found else ""
        if before == "\\newif":
            self.macros[f"switch {token.text}"] = Macro([])
        elif found and name in self.macros:
            self.macros[name] = Macro([token] * (found[4] == "true"))
            if before == "\\global":
                self.make_global(name)

    def _follow_conditionals(self, token: Token, before: str, stack: list[Token]) -> None:
        if before == "\\newif":
            return
        known = Macro([token]) if token.text == "\\iftrue" else None
        switch = self.macros.get(f"switch {token.text}", known)
        if switch is self.doubted.get(f"switch {token.text}"):
            switch = None
        if switch is not None:
            ends = branch_ends(stack)
            off = ends if bool(switch.body) != (before == "\\unless") else [token, *ends[:1]]
            self.turns += [(off[1], False), (off[0], True)] if off[1:] else []
        if token.text == "\\fi":
            self._end("\\fi")
        elif (
            token.text in ("\\else", "\\or") and self.open and self.open[-1][::2] == ("\\fi", True)
        ):
            self._end("\\fi")
            self._begin("\\fi", is_branch=True)
        elif opens_conditional(token.text) and token.text != "\\iffalse":
            self._begin("\\fi", is_branch=switch is None, restores=switch is None)

    def _follow_versions(self, token: Token, stack: list[Token]) -> Iterator[Token]:
        command, _, name = token.text.partition(" ")
        if command in _CHOOSERS:
            name = "".join(each.text for each in stack[:-60:-1]).partition("}")[0].strip("{ ")
            (self.excluded.add if command.startswith("\\exclude") else self.excluded.discard)(name)
        elif name in self.excluded and command == "\\begin":
            yield from self._turn(True)
        elif name in self.excluded and command == "\\end" and self.assumed[1:]:
            yield from self._turn(False)

    def _turn(self, is_off: bool) -> Iterator[Token]:
        """A branch that is off is still read, but its definitions and assumptions end with it."""
        if is_off:
            self._begin("\\if")
            self.assumed.append(None)
            return
        self._end("\\if")
        if inner := self.assumed.pop():
            nothing = inner._replace(text=f"{DIRECTIVE}{order(inner)[0]} assume ")
            yield next(filter(None, reversed(self.assumed)), nothing)
