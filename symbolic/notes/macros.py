"""Expand the author's macros, environments and included files, within a budget."""

import re
from bisect import bisect
from collections import deque
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from symbolic.expr.errors import InputError
from symbolic.notation.reading.files import read_text
from symbolic.notes.groups import Groups, Macro, opens_conditional
from symbolic.notes.lexer import DIRECTIVE, PARAGRAPH, Token, latex_tokens, order
from symbolic.notes.source import numbered

MAX_EXPANSION = 20_000  # tokens that may come from one use of a macro
MAX_INCLUDES = 2000
RUNAWAY = "\\runawaymacro"
COMPUTED = "\\computedmacro"
_DIGITS = re.compile(r"\d+")
_WORD = re.compile(r"\\[a-zA-Z@]+")
_END_OF_FILE = "\0end"
_COMMANDS = ("\\newcommand", "\\renewcommand", "\\providecommand", "\\DeclareRobustCommand")


_BY_NAME = {f"\\cs{x}def": f"\\{x}def" for x in ("", "g", "e", "x")} | {"\\@namedef": "\\def"}
_COMPUTED = re.compile(r"\\(pgfmath(set|truncate)macro|FP(eval|set|add|sub|mul|div))")
_LOOP = re.compile(  # from \foreach to the brace that opens its body
    r"([\\\w\s/]+?(?:\[[^\]]*\])?)\s*in\s*(?:\\\w+|\{(?:[^{}]|\{[^{}]*\})*\})\s*\{"
)
_RANDOM = ("\\pgfmathrandominteger", "\\pgfmathrandomitem", "\\FPrandom")
_INCLUDES = ("\\input", "\\include", "\\subfile", "\\import", "\\subimport", "\\inputfrom")
_IF_THERE = "\\InputIfFileExists"
_PACKAGES = {"\\usepackage": ".sty", "\\RequirePackage": ".sty", "\\documentclass": ".cls"}
_PACKAGES["\\LoadClass"] = ".cls"
_OVERLAYS = (
    "\\uncover",
    "\\visible",
    "\\onslide",
    "\\only",
    "\\alert",
    "\\structure",
    "\\pause",
    "\\item",
    "\\textcolor",
    "\\color",
)
# What authors mean by these, where their own definitions are not to hand.
USUAL = {rf"\{name}": rf"\mathbb{{{name}}}" for name in "ENRZ"} | {
    rf"\{name}": rf"\operatorname{{{name}}}" for name in ("Var", "Cov")
}
USUAL |= {
    "\\ds": "\\displaystyle ",
    "\\dps": "\\displaystyle ",
    "\\dd": "\\,d",
    "\\dee": "\\,d",
    "\\P": "\\mathbb{P}",
    "\\dx": "\\,dx",
    "\\dt": "\\,dt",
}


def spelled(tokens: list[Token]) -> str:
    out: list[str] = []
    for token in tokens:
        glued = out and out[-1][:1] == "\\" and out[-1][-1].isalpha() and token.text[0].isalpha()
        out.append(" " + token.text if glued else token.text)
    return "".join(out)


def _comes_apart(name: str, body: str, text: str) -> bool:
    """Does a neighbour in the text bind to only a part of the body, as a square does to n+1?"""
    outer, count = body, 1
    while count:
        outer, count = re.subn(r"[({\[][^(){}\[\]]*[)}\]]", "x", outer)
    for use in re.finditer(rf"{re.escape(name)}(?![a-zA-Z])", text):
        before, after = text[: use.start()].rstrip()[-1:], text[use.end() :].lstrip()[:1]
        if re.search(r".[-+]", outer):
            is_split = before not in "({[,;:=<>+|~" or after not in ")}],;=<>+-|"
        else:
            is_split = bool(re.search(r"[-*/]", outer)) and after in ("^", "!")
            is_split |= bool(re.search(r"[*/]", outer)) and before in ("^", "/")
        if is_split:
            return True
    return False


class Expander:
    def __init__(
        self,
        root: Path,
        warnings: list[str],
        reads_files: bool = True,
        macros: dict[str, Macro] | None = None,
    ) -> None:
        self.root, self.warnings, self.reads_files = root, warnings, reads_files
        self.included: set[Path] = set()
        self.macros = {} if macros is None else macros
        self.groups = Groups(self.macros)
        self.stack: list[Token] = []  # the next token is last
        self.files = [root.resolve() if reads_files else root]
        self.includes = 0
        self.declared: dict[str, Token] = {}  # where \newcommand needs each name to be free
        self.document_class = ""
        self.packages: dict[str, str] = {}  # each, and the class, with its options
        self.floor, self.spent = 0, 0  # the source below the expansion in hand, and its cost so far

    def warn(self, token: Token, text: str) -> None:
        self.warnings.append(f"{token.file}:{token.line}: {text}")

    def sees(self, text: str) -> bool:
        at = len(self.stack) - 1
        while at >= 0 and self.stack[at].text == " ":
            at -= 1
        if at >= 0 and self.stack[at].text == text:
            del self.stack[at + 1 :]
            return True
        return False

    def until(self, closing: str) -> list[Token]:
        """The tokens up to a closing mark outside braces. If there is none nearby, nothing is taken."""
        depth = 0
        for at in range(len(self.stack) - 1, max(len(self.stack) - MAX_EXPANSION, -1), -1):
            text = self.stack[at].text
            if text == closing and depth == 0:
                found = self.stack[:at:-1]
                del self.stack[at:]
                return found
            depth += (text == "{") - (text == "}")
            if depth < 0 or text == _END_OF_FILE:
                break
        return []

    def argument(self) -> list[Token]:
        while self.stack and self.stack[-1].text == " ":
            self.stack.pop()
        if not self.stack or self.stack[-1].text in (_END_OF_FILE, "}", PARAGRAPH):
            return []
        token = self.stack.pop()
        return self.until("}") if token.text == "{" else [token]

    def optional(self) -> list[Token] | None:
        return self.until("]") if self.sees("[") and self.stack.pop() else None

    def _signature(self) -> tuple[str, int, list[Token] | None]:
        if self.sees("*"):
            self.stack.pop()
        name, count = spelled(self.argument()).strip(), spelled(self.optional() or []).strip()
        return name, int(count) if count in tuple("123456789") else 0, self.optional()

    def _define(self, token: Token) -> bool:
        if token.text in _COMMANDS:
            name, count, default = self._signature()
            macro = Macro(self.argument(), count, default)
            if token.text == "\\newcommand":
                self.declared[name] = token
            if token.text != "\\providecommand" or name not in self.macros:
                self.macros[name] = macro
        elif token.text in ("\\newenvironment", "\\renewenvironment"):
            name, count, default = self._signature()
            self.macros[f"\\begin {name}"] = Macro(self.argument(), count, default)
            self.macros[f"\\end {name}"] = Macro(self.argument())
        elif re.fullmatch(r"\\(New|Renew|Provide|Declare)(Expandable)?DocumentCommand", token.text):
            name, marks = (
                spelled(self.argument()).strip(),
                spelled(self.argument()).replace(" ", ""),
            )
            simple, body = re.fullmatch(r"(?:O\{([^{}]*)\})?(m*)", marks), self.argument()
            default = (
                None
                if not simple or simple[1] is None
                else latex_tokens(token.file, [(token.line, simple[1])])
            )
            unknown = Macro([token._replace(text="\\delimitedmacro")])
            self.macros[name] = (
                Macro(body, len(simple[2]) + (default is not None), default) if simple else unknown
            )
        elif token.text == "\\DeclarePairedDelimiter":
            name, left, right = spelled(self.argument()).strip(), self.argument(), self.argument()
            hole = [token._replace(text=text) for text in "{#1}"]
            self.macros[name] = Macro([*left, *hole, *right], 1)
        elif token.text in ("\\def", "\\gdef", "\\edef", "\\xdef"):
            name, marks = spelled(self.argument()), spelled(self.until("{")).strip()
            count, body = marks.count("#"), self.until("}")
            is_doubted = False
            if token.text in ("\\edef", "\\xdef"):
                is_doubted = bool(self.groups.in_doubt(each.text for each in body))
                body = self._apart().only_macros(body)
            is_plain = marks == "".join(f"#{i + 1}" for i in range(count))
            self.macros[name] = (
                Macro(body, count) if is_plain else Macro([token._replace(text="\\delimitedmacro")])
            )
            if is_doubted:
                self.groups.doubted[name] = self.macros[name]
        elif token.text in _RANDOM:
            self.macros[spelled(self.argument()).strip()] = Macro([token._replace(text=COMPUTED)])
        elif _COMPUTED.fullmatch(token.text):
            name, body = "\\" + spelled(self.argument()).strip("\\ "), self.argument()
            is_number = re.fullmatch(r"\d+", spelled(body))  # TeX's arithmetic is not ours
            self.macros[name] = Macro(body if is_number else [token._replace(text=COMPUTED)])
        elif token.text == "\\let":
            name = spelled(self.argument())
            if self.sees("="):
                self.stack.pop()
            old = self.argument()
            builtin = [
                each._replace(text="\0" + each.text) for each in old
            ]  # immune to a redefinition
            self.macros[name] = self.macros.get(spelled(old), Macro(builtin))
        elif token.text == "\\DeclareMathOperator":
            name = self._signature()[0]
            marks_ = [token._replace(text=text) for text in ("\\operatorname", "{", "}")]
            self.macros[name] = Macro([*marks_[:2], *self.argument(), marks_[2]])
        else:
            return False
        return True

    def _apart(self) -> "Expander":
        """One that knows our macros, and changes none of them."""
        return Expander(self.root, self.warnings, reads_files=False, macros=dict(self.macros))

    def only_macros(self, body: list[Token]) -> list[Token]:
        """Expand these and obey nothing, as in the body of an \\edef."""
        self.stack, out = body[::-1], list[Token]()
        while self.stack:
            token = self.stack.pop()
            if token.text == "\\noexpand" and self.stack:
                out.append(self.stack.pop())
            elif token.text in self.macros:
                self._call(token, token.text)
            else:
                out.append(token)
        return out

    def _name(self, token: Token, spelling: list[Token]) -> Token:
        return token._replace(text="\\" + spelled(self._apart().only_macros(spelling)).strip())

    def _expand_after(self) -> None:
        """\\expandafter holds one token back, and expands the next once."""
        held = [self.stack.pop()]
        while self.stack[1:] and self.stack[-1].text == "\\expandafter":
            self.stack.pop()
            held.append(self.stack.pop())
        following = self.stack[-1].text if self.stack else ""
        if following == "\\csname":
            start = self.stack.pop()
            self.stack.append(self._name(start, self.until("\\endcsname")))
        elif following in self.macros:
            self._call(self.stack.pop(), following)
        self.stack += reversed(held)

    def _call(self, token: Token, name: str) -> None:
        macro, args = self.macros[name], []
        if macro.default is not None:
            given = self.optional()
            args.append(macro.default if given is None else given)
        args += [self.argument() for _ in range(macro.arity - len(args))]
        self.floor = min(self.floor, len(self.stack))
        out, body = list[Token](), iter(macro.body)
        for each in body:
            digit = next(body, each).text if each.text == "#" else ""
            known = digit in tuple("123456789"[: len(args)])
            out += args[int(digit) - 1] if known else [token._replace(text=each.text)]
        self.spent += len(out) + 1
        if self.spent > MAX_EXPANSION:
            self.warn(token, f"the macro {name} does not stop expanding, so it is left out")
            del self.stack[self.floor :]
            out = [token._replace(text=RUNAWAY)]
            self.macros[name] = Macro(out, macro.arity, macro.default)
            self.groups.make_global(name)
        self.stack += reversed(out)

    def _loop(self, token: Token) -> None:
        """The variables of a \\foreach have no one value in its body."""
        ahead = [each.text for each in self.stack[:-400:-1]]
        if head := _LOOP.match("".join(ahead)):
            at = len(self.stack) - bisect(list(accumulate(map(len, ahead))), head.end())
            texts = [
                x for name in _WORD.findall(head[1]) for x in ("\\def", name, "{", COMPUTED, "}")
            ]
            self.stack[at:at] = [token._replace(text=x) for x in reversed(texts)]

    def _skip_branch(self) -> None:
        depth = 0
        while self.stack and self.stack[-1].text != _END_OF_FILE:
            text = self.stack.pop().text
            depth += opens_conditional(text)
            if (text == "\\fi" and (depth := depth - 1) < 0) or (text == "\\else" and not depth):
                return

    def _overlay(self, token: Token) -> Iterator[Token]:
        """Beamer's <2-> says when something is shown. All is read as shown; only \\only leaves a mark."""
        ahead = spelled(self.stack[:-16:-1])
        if re.match(r"<[\d+.,\-| a-z:@()]*>", ahead):
            self.until(">")
        if token.text in ("\\only", "\\item", "\\textcolor", "\\color"):
            yield token
        if token.text not in ("\\pause", "\\item", "\\textcolor", "\\color") and self.sees("{"):
            self.stack += reversed(self.argument())

    def _bare_name(self) -> list[Token]:
        """That of \\input with no braces, which a space, a blank line or a command ends."""
        name = self.argument()
        while self.stack and re.fullmatch(r"[\w./-]+", self.stack[-1].text):
            name.append(self.stack.pop())
        return name

    def _include(self, token: Token) -> None:
        suffix, base = _PACKAGES.get(token.text, ".tex"), ""
        options_given = ""
        if token.text in _PACKAGES:
            options_given = spelled(self.optional() or [])
        elif token.text.endswith(("import", "from")):
            base = spelled(self.argument()).strip()
        names = spelled(self.argument() if self.sees("{") else self._bare_name())
        for name in (
            each.strip() for each in (names.split(",") if token.text in _PACKAGES else [names])
        ):
            if token.text in _PACKAGES:
                self.packages[name] = options_given
            if token.text in ("\\documentclass", "\\LoadClass") and name != "subfiles":
                self.document_class = name
            folders = (self.root.parent / base, Path(token.file).parent / base)
            options = [folder / each for folder in folders for each in (name + suffix, name)]
            try:
                path = next((each for each in options if self.reads_files and each.is_file()), None)
                if token.text == _IF_THERE:
                    then, otherwise = self.argument(), self.argument()
                    if path is not None:
                        self._push(token, path)
                    self.stack += reversed(otherwise if path is None else then)
                elif path is not None and token.text in _PACKAGES:
                    self.learn_from(path, read_text(path))
                elif path is not None:
                    self._push(token, path)
                elif token.text not in _PACKAGES:
                    raise InputError(
                        f"cannot {'find' if self.reads_files else 'open'} the included file '{name}'"
                    )
            except (InputError, OSError, ValueError) as error:
                self.warn(token, str(error))

    def _push(self, token: Token, path: Path) -> None:
        if path.resolve() in self.files or self.includes == MAX_INCLUDES:
            raise InputError(f"'{path.stem}' includes itself, or too many files are included")
        tokens = latex_tokens(str(path), numbered(read_text(path)))
        self.includes += 1
        self.files.append(path.resolve())
        self.included.add(path.resolve())
        self.stack += [token._replace(text=_END_OF_FILE), *reversed(tokens)]
        self.floor = len(self.stack)

    def learn_from(self, path: Path, text: str) -> None:
        """Take the definitions of a package or a preamble, and nothing else."""
        if path.resolve() not in self.included:
            self.included.add(path.resolve())
            other = Expander(path if path.suffix == ".tex" else self.root, [], macros=self.macros)
            other.included, other.packages = self.included, self.packages
            other.groups.doubted, other.groups.excluded = self.groups.doubted, self.groups.excluded
            deque(other.expanded(latex_tokens(str(path), numbered(text))), maxlen=0)
            self.document_class = other.document_class or self.document_class

    def written_out(self, directive: Token, text: str) -> str:
        """A formula of a directive, with the author's macros expanded."""
        used = [name for name in dict.fromkeys(_WORD.findall(text)) if name in self.macros]
        if not used:
            return text
        for name in self.groups.in_doubt(used):
            self.warn(
                directive, f"{name} depends on a conditional, and its last definition is used"
            )
        for name in used:
            if _comes_apart(
                name,
                body := spelled(self._apart().only_macros(self.macros[name].body)).strip(),
                text,
            ):
                self.warn(
                    directive, f"{name} puts in {body} with no brackets: did you mean ({name})?"
                )
        source = re.sub(r"(?<!\\)%", r"\\%", text)
        tokens = self._apart().expanded(latex_tokens(directive.file, [(directive.line, source)]))
        whole = spelled(list(tokens))
        typed = " ".join([text, *(spelled(each.body) for each in self.macros.values())])
        for number in sorted(set(_DIGITS.findall(whole)).difference(_DIGITS.findall(typed))):
            self.warn(directive, f"a macro runs into a digit and makes {number}: a product needs *")
        return re.sub(r"\\(begin|end) (d?cases) ?", r"\\\1{\2}", whole)

    def _directive(self, token: Token) -> Token:
        where, word, rest = order(token)
        if word != "assume":
            return token
        token = token._replace(text=f"{DIRECTIVE}{where} {word} {self.written_out(token, rest)}")
        self.groups.assumed[-1] = token
        return token

    def expanded(self, tokens: list[Token]) -> Iterator[Token]:
        """An environment's start or end comes out as one token, such as "\\begin align"."""
        self.stack = tokens[::-1]
        self.floor, before = len(self.stack), ""
        while self.stack:
            token = self.stack.pop()
            if len(self.stack) < self.floor:
                self.floor, self.spent = len(self.stack), 0
            if token.text in ("\\begin", "\\end"):
                token = token._replace(text=f"{token.text} {spelled(self.argument()).strip()}")
            if token.text[0] in "\\{}$":
                yield from self.groups.follow(token, before, self.stack)
            before = before if token.text == " " else token.text
            if token.text == _END_OF_FILE:
                self.files.pop()
            elif token.text[0] != "\\":
                yield (
                    self._directive(token)
                    if token.text.startswith(DIRECTIVE)
                    else token._replace(text=token.text.lstrip("\0"))
                )
            elif token.text in self.macros:
                self._call(token, token.text)
            elif token.text in (*_INCLUDES, *_PACKAGES, _IF_THERE):
                self._include(token)
            elif token.text == "\\expandafter" and self.stack:
                self._expand_after()
            elif token.text in _BY_NAME:
                name = self._name(token, self.argument())
                self.stack += [name, token._replace(text=_BY_NAME[token.text])]
            elif token.text == "\\foreach":
                self._loop(token)
            elif token.text == "\\iffalse":
                self._skip_branch()
            elif token.text == "\\endinput":
                while self.stack and self.stack[-1].text != _END_OF_FILE:
                    self.stack.pop()
            elif token.text in _OVERLAYS:
                yield from self._overlay(token)
            elif token.text in USUAL:
                self.macros[token.text] = Macro(
                    latex_tokens(token.file, [(token.line, USUAL[token.text])])
                )
                self._call(token, token.text)
            elif token.text == "\\end document" and len(self.files) == 1:
                return
            elif self._define(token):
                before = ""
            else:
                yield token
