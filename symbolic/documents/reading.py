"""Read a document in order, with the files that it includes, and find the blocks that it asks for."""

import re
from dataclasses import replace
from pathlib import Path

from symbolic.documents.blocks import Block, Request, checksum
from symbolic.documents.definitions import with_definitions
from symbolic.documents.imports import code_of
from symbolic.documents.names import is_taken
from symbolic.documents.page import LAYOUTS, Page, front_matter
from symbolic.documents.relevance import bearing_on
from symbolic.documents.source import Source
from symbolic.expr.errors import InputError
from symbolic.notation.reading.assumptions import assumptions
from symbolic.notation.reading.files import read_text
from symbolic.notes import includes, lexer
from symbolic.notes.lexer import DIRECTIVE, Directive, Origin, Token
from symbolic.notes.macros import COMPUTED, Expander, spelled
from symbolic.notes.source import numbered
from symbolic.pages.style import OURS, settings
from symbolic.puzzles.catalogue import script_in

KINDS = ("steps", "answer", "derive")
INCLUDED_AGAIN = (
    "this is included again with other assumptions or macros, "
    "and its block is written for the first time only"
)
_NAMED = re.compile(r"(\\[A-Za-z]+)\s+(\S.*)", re.DOTALL)
_NEW_VERBATIM = ("\\lstnewenvironment", "\\DefineVerbatimEnvironment", "\\newtcblisting")
_DISPLAYS = re.compile(
    r"(equation|displaymath|(fl)?align(at)?|gather|multline|eqnarray|tabular[xy]?|longtable)\*?"
)
_CELLS = re.compile(
    r"((fl)?align(at|ed)?|gather(ed)?|multline|split|(eqn)?array|\w?(cases|matrix)|tabular[xy]?|longtable)\*?"
)


def _check_known(text: str) -> None:
    if COMPUTED in text:
        raise InputError("a macro here is computed by TeX: write its value or its formula")


class Reading:
    """The blocks of one file and of those that it includes. A chapter is read in its place."""

    def __init__(self, path: Path) -> None:
        kind = includes.SUFFIXES.get(path.suffix.lower())
        if kind not in ("latex", "markdown"):
            raise InputError(f"cannot fill '{path}': the file must end in .tex, .md or .qmd")
        self.path, self.is_latex = path.resolve(), kind == "latex"
        self.sources = {self.path: (own := Source.read(path, self.is_latex))}
        main = includes.main_file(path, own.plain) if self.is_latex else includes.main_page(path)
        self._read(self._source(main) if main else own)
        is_left_out = self.path not in self.expander.included
        if main and is_left_out and self.is_latex:
            self._read(own, read_text(main).partition("\\begin{document}")[0], main)
        elif main and is_left_out:
            self._read(own)

    def _source(self, path: Path) -> Source:
        if (key := path.resolve()) not in self.sources:
            self.sources[key] = Source.read(path, self.is_latex)
        return self.sources[key]

    def _read(self, root: Source, preamble: str = "", main: Path | None = None) -> None:
        self.blocks: list[Block] = []
        self.warnings: list[str] = []
        self.expander = Expander(root.path, self.warnings)
        self.folder = (main or root.path).parent
        self.assume: tuple[str, ...] = ()
        self.style = OURS
        self.styles = [OURS]  # as it was before each open branch that is off
        self.branches: dict[str, object] = {}  # in which the last assume, and the last style, stood
        self.faults: dict[str, str] = {}  # the assume or style that is in force cannot be read
        self.answers: set[str] = set()
        self.open: dict[str, Block] = {}  # in each file, the block that is not yet closed
        self.met: dict[Origin, object] = {}  # what each directive meant when it was first met
        self.verbatim: set[str] = set()  # the author's own environments for code
        self.in_formula = False
        self.preamble: list[Token] | None = []
        self.page = Page()
        self.within: dict[str, bool] = {}  # is each Markdown file ours, or included by ours?
        if main:
            self.expander.learn_from(main, preamble)
            self._begin_document(preamble)
        if self.is_latex:
            tokens = lexer.latex_tokens(str(root.path), numbered(root.plain))
        else:
            self.page, self.preamble = Page.of_markdown(root.plain), None
            tokens = self._markdown(root, ())
        for token in self.expander.expanded(tokens):
            self._meet(token)
        for name in sorted(self.answers & self.expander.declared.keys()):
            self.expander.warn(
                self.expander.declared[name], f"{name} is also the name of an answer"
            )

    def _markdown(self, source: Source, outer: tuple[Path, ...]) -> list[Token]:
        """With Quarto's included files in their places."""
        file, lines = str(source.path), numbered(source.plain)
        chain = (*outer, source.path.resolve())
        self.within[file] = self.path in chain
        self.expander.included.add(chain[-1])
        tokens: list[Token] = []
        named = {n: includes.quarto_include(x, self.expander.root) for n, x in lines}
        for token in with_definitions(file, lines):
            tokens.append(token)
            if token.text == "include" and (path := named.pop(token.line, None)):  # not in code
                try:
                    if path.resolve() in chain:
                        raise InputError(f"'{path.stem}' includes itself")
                    tokens += self._markdown(self._source(path), chain)
                except (InputError, OSError, ValueError) as error:
                    self.expander.warn(token, str(error))
        return tokens

    def _begin_document(self, preamble: str, token: Token | None = None) -> None:
        packages = {
            name: self.expander.written_out(token, options) if token else options
            for name, options in self.expander.packages.items()
        }
        self.page = Page.of_latex(self.expander.document_class, packages, preamble)
        self.preamble = None

    def _meet(self, token: Token) -> None:
        command, _, name = token.text.partition(" ")
        depth = len(self.expander.groups.assumed)
        self.styles += [self.style] * (depth - len(self.styles))
        while len(self.styles) > depth:
            self.style = self.styles.pop()
        if token.text.startswith(DIRECTIVE):
            if not self.page.is_within(self.verbatim):
                self._obey(token)
        elif command in _NEW_VERBATIM:
            self.expander.optional()
            self.verbatim.add(spelled(self.expander.argument()).strip())
        elif command in ("\\(", "\\[", "\\)", "\\]") and self.preamble is None:
            self.in_formula = command in ("\\(", "\\[")
        elif command == "$$" and self.is_latex and self.preamble is None:
            self.in_formula = not self.in_formula
        elif command == "\\begin" and name == "document" and self.preamble is not None:
            self._begin_document(spelled(self.preamble), token)
        elif command == "\\begin":
            self.page.begin(name, spelled(self.expander.stack[:-40:-1]))
        elif command == "\\column":
            self.page.column(spelled(self.expander.stack[:-40:-1]))
        elif command == "\\parbox" and self.preamble is None:
            self.page.parbox(spelled(self.expander.stack[:-40:-1]))
        elif command in ("{", "}") and self.preamble is None:
            self.page.brace(command)
        elif command in LAYOUTS and self.preamble is None:
            self.page.lay_out(command, spelled(self.expander.stack[:-200:-1]))
        elif command == "\\end":
            self.page.end(name)
        elif self.preamble is not None:
            self.preamble.append(token)

    def _comment(self, token: Token, word: str, rest: str) -> re.Match[str] | None:
        """None for one in the body of a macro, or in a file that is included a second time."""
        assert isinstance(token.text, Directive)
        origin, place = token.text.origin, f"{token.file}:{token.line}"
        if (origin.file, origin.line) != (token.file, token.line):
            self.warnings.append(f"{origin.file}:{origin.line}: {word} cannot stand in a macro")
            return None
        named = _NAMED.fullmatch(rest) if word == "answer" else None
        problem = self.expander.written_out(token, named[2] if named else rest)
        meaning = (problem, self.assume) if word in ("steps", "answer") else None
        origin = origin._replace(file=str(Path(token.file).resolve()))
        if origin in self.met:
            if self.met[origin] != meaning:
                self.warnings.append(f"{place}: {INCLUDED_AGAIN}")
            return None
        self.met[origin] = meaning
        comment = self._source(Path(token.file)).comment(origin)
        if comment is None:
            self.warnings.append(f"{place}: write this directive as <!-- symbolic: {word} ... -->")
        return comment

    def _obey(self, token: Token) -> None:
        word, rest = lexer.order(token)[1:]
        place = f"{token.file}:{token.line}"
        comment = self._comment(token, word, rest) if word in (*KINDS, "end") else None
        if word in ("assume", "style"):
            self.branches[word] = self.expander.groups.branch()
            try:
                self._set(word, rest)
            except InputError as error:
                self.faults[word] = f"in the {word} at {place}, {error}"
        elif word not in lexer.ORDERS:
            self.warnings.append(lexer.unknown(token))
        elif comment and word == "end":
            if block := self.open.pop(token.file, None):
                block.closing = comment
                self._forget_declared(block, token)
            else:
                self.warnings.append(f"{place}: this end has no steps, answer or derive above it")
        elif comment and word in KINDS:
            block = Block(self._source(Path(token.file)), token.line, comment, self.folder)
            try:
                block.request = self._request(block, token, word, rest)
            except InputError as error:
                block.fault = str(error)
            self.open[token.file] = block
            if self.within.get(token.file, self.path in self.expander.files):
                self.blocks.append(block)

    def _forget_declared(self, block: Block, end: Token) -> None:
        """The \\newcommand in a block is ours, and clashes with no answer."""
        for name, at in list(self.expander.declared.items()):
            if at.file == end.file and block.line <= at.line <= end.line:
                del self.expander.declared[name]

    def _set(self, word: str, rest: str) -> None:
        if word == "assume":
            self.assume = lexer.entries(rest)
            self.faults.pop(word, None)
            _check_known(rest)
            assumptions(self.assume)
        else:
            self.style = self.style.updated(settings([rest]))

    def _request(self, block: Block, token: Token, kind: str, text: str) -> Request:
        name = ""
        if kind == "answer" and self.is_latex:
            name, text = self._named(text)
        self._check_place(block, kind, text)
        style = replace(
            self.style, width=round(self.style.width or self.page.width), size=self.page.size
        )
        if kind != "answer" and self.page.doubt and not self.style.width:
            advice = "if lines overrun, give one as in: style width = 110mm"
            self.expander.warn(token, f"cannot work out the width '{self.page.doubt}': {advice}")
        is_slide = self.expander.document_class == "beamer"
        if kind == "derive":
            script = script_in(text)
            code = code_of(block.source.path.parent / script) if script else ""
            return Request(
                kind, text, "", (), style, is_slide, checksum(ascii(code).replace(" ", "_"))
            )
        if used := self.answers.intersection(re.findall(r"\\[A-Za-z]+", text)):
            raise InputError(f"{min(used)} is itself an answer: write its formula here")
        for word, branch in self.branches.items():
            if self.expander.groups.has_left(branch):
                self.expander.warn(
                    token, f"the {word} depends on a conditional, and the last is used"
                )
        text = self.expander.written_out(token, text)
        _check_known(text)
        if kind == "answer":
            style = replace(style, width=None, size=OURS.size, reasons=OURS.reasons)
        return Request(kind, text, name, bearing_on(text, self.assume), style, is_slide)

    def _named(self, text: str) -> tuple[str, str]:
        named = _NAMED.fullmatch(text)
        if named is None:
            raise InputError(r"an answer needs a name, as in: answer \tail P(X > 3)")
        if named[1] in self.expander.macros or named[1] in self.answers:
            raise InputError(f"{named[1]} is already defined: choose another name")
        if is_taken(named[1], self.expander.packages):
            raise InputError(f"LaTeX keeps the name {named[1]} for itself: choose another")
        self.answers.add(named[1])
        return named[1], named[2]

    def _check_place(self, block: Block, kind: str, text: str) -> None:
        for fault in self.faults.values():
            raise InputError(fault)
        if not text:
            raise InputError(f"{kind} needs something to work out")
        if not self.is_latex and block.line <= front_matter(block.source.plain).count("\n"):
            raise InputError(f"{kind} cannot stand in the front matter")
        if block.shifts_columns:
            raise InputError(f"{kind} would shift the columns of this table: use a pipe table")
        if self.in_formula and not (self.is_latex and kind == "answer"):
            raise InputError(rf"{kind} cannot stand inside a formula: if a $ is a price, write \$")
        unfit = _CELLS if kind == "answer" else _DISPLAYS  # a command lasts only for its cell
        for name in filter(unfit.fullmatch, (name for name, _ in self.page.widths)):
            raise InputError(f"{kind} cannot stand inside {name}: put it above \\begin{{{name}}}")
        if kind != "answer" and block.is_inline:
            raise InputError(f"{kind} needs a line of its own")
        if kind != "answer" and self.expander.document_class and self.preamble is not None:
            raise InputError(f"{kind} belongs after \\begin{{document}}")
        for command in (self.style.probability, self.style.expectation):
            if (macro := self.expander.macros.get(command)) and macro.arity:
                raise InputError(
                    f"the style names {command}, which takes an argument: name a plain one"
                )
