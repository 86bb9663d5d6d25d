"""Read a document in order: what each relation is doing, what it may rely on, and what it adds."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from symbolic.chance.laws import BY_SPELLING
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.tree import Expr, Head, Sym, Words, relation
from symbolic.kernel.logic import linear
from symbolic.notation.reading import reader
from symbolic.notation.reading.assumptions import Assumptions, Variable, assumptions
from symbolic.notation.reading.scope import Definition
from symbolic.notes import cues, events, sides
from symbolic.notes.chains import RELATIONS, Chain, chains
from symbolic.notes.formulas import Formula, Scanner
from symbolic.notes.judge import SKIPPED, Finding, Question
from symbolic.notes.lexer import Token
from symbolic.notes.macros import spelled
from symbolic.notes.memory import Entry, Given, Memory
from symbolic.notes.sides import Read
from symbolic.notes.solving import Earlier

NEARBY = 4  # relations before one that it may follow from

_SETS = re.compile(r"\\math(?:bb|bf)\s*\{?([NZR])\}?(\^\{?\+\}?|_\{?(?:>0|\+)\}?)?$")
_INTERVAL = re.compile(r"(?:\\left)?([(\[])([^,]+),([^,]+?)(?:\\right)?([)\]])$")
_APPLIED = re.compile(r"([A-Za-z])\s*(?:\\left)?\(\s*([a-z]|\\[a-z]+)\s*(?:\\right)?\)")
_PARAMETER = re.compile(r"(?:[a-z]{2}\}?\(|,)\s*\\?([A-Za-z]+)\s*=[^,()=]+[,)]")
_MIRROR = str.maketrans("<>", "><")
_INDETERMINATE = re.compile(r"0/0|oo/oo|0\*oo|oo\*0|oo - oo|1\*\*oo|0\*\*0|oo\*\*0")


@dataclass
class Link:
    sign: Token
    latex: str
    chain: int
    question: Question | None = None
    others: tuple[tuple[Expr, Expr], ...] = ()
    given: Given = Given()
    lines: tuple[int, ...] = ()  # where the functions in it were defined
    finding: Finding | None = None


def _flipped(e: tree.Rel) -> tree.Rel:
    return tree.Rel((e.ops[0].translate(_MIRROR),), e.sides[::-1])


def _is_name(e: Expr) -> bool:
    return isinstance(e, Sym | Words | Head)


class Reader:
    def __init__(self, scanner: Scanner) -> None:
        self.scanner, self.memory, self.count = scanner, Memory(), itertools.count()
        self.conventions = cues.Conventions(
            (each, spelled(each.tokens)) for each in scanner.formulas
        )
        # Decimals that the text came by as results, and in which section.
        self.rounded: dict[tree.Num, tuple[int, ...]] = {}
        self.earlier: dict[int, list[Earlier]] = defaultdict(list)  # by paragraph

    def links(self) -> Iterator[Link]:
        for _, group in itertools.groupby(self.scanner.formulas, lambda each: each.sentence):
            sentence = [(formula, list(chains(formula.tokens))) for formula in group]
            for formula, found in sentence:
                self.introduce(formula, found)
            pairs = [(formula, chain) for formula, found in sentence for chain in found]
            trailing = [i for i, pair in enumerate(pairs) if cues.is_trailing(*pair)]
            for i, (formula, chain) in enumerate(pairs):
                # "for n > 0" governs what came before it, and the nearest has the last word.
                for j in reversed([j for j in trailing if j > i][:NEARBY]):
                    self.learn(*pairs[j], self.read(*pairs[j]))
                read, number = self.read(formula, chain), next(self.count)
                for at in range(len(chain.signs)):
                    yield self.link(formula, chain, at, read, number)
                self.learn(formula, chain, read)

    def introduce(self, formula: Formula, found: list[Chain]) -> None:
        """ "Let X be ..." makes a letter new, and may say that it is whole."""
        names = (
            []
            if found
            else re.findall(r"(?:^|,)\s*\\?([A-Za-z]+)\s*(?=,|$)", spelled(formula.tokens))
        )
        for name in names if cues.introduces(formula) else ():
            self.memory.forget(name, formula)
            for word in cues.kinds(formula):
                self.assume(assumptions(f"{name} {word}"), formula, formula.tokens[0].line)
        for name in _PARAMETER.findall(spelled(formula.tokens)):  # as in Poisson(a = 4.6)
            self.memory.add("value", Sym(name), Entry(None, formula, 0))
        if formula.tokens and cues.INDEPENDENT.search(formula.before + formula.after[:80]):
            lasts = "section" if cues.sets_up(formula) else "paragraph"
            self.memory.add(
                "independent", None, Entry(True, formula, formula.tokens[0].line, lasts)
            )

    def assume(
        self, assumed: Assumptions, formula: Formula, line: int, lasts: str = "section"
    ) -> None:
        for name, whole in assumed.kinds:
            self.memory.add("kind", name, Entry(whole, formula, line, lasts))
        for each in assumed.relations:
            (op,), (a, b) = each.ops, each.sides
            for x, side in ((a, op[0]), (b, op[0].translate(_MIRROR))):
                if isinstance(x, Sym):
                    self.memory.add(side, x.name, Entry(each, formula, line, lasts))
                    break

    def directive(self, formula: Formula, sign: Token) -> Assumptions:
        try:
            return assumptions(formula.assume)
        except InputError as error:
            raise InputError(f"{sign.file}:{sign.line}: in the directive above, {error}") from None

    def read(self, formula: Formula, chain: Chain) -> list[Read | str]:
        texts = [side.text() for side in chain.sides]
        known = self.memory.definitions(formula)
        functions = {
            name: e.content for name, e in known.items() if isinstance(e.content, Definition)
        }
        random = frozenset(
            x for x in re.findall(r"[A-Z]", " ".join(texts)) if self.memory.find("law", x, formula)
        )
        context = sides.Context(
            self.directive(formula, chain.signs[0]).names, tuple(sorted(functions.items())), random
        )
        texts = list(len(texts) == 2 and sides.differentials(*texts) or texts)
        read = [sides.read(text, context) for text in texts]
        if defined := self.function_defined(chain):  # its own left side is only a name
            name = Head(defined[1], (Sym(defined[2].lstrip("\\")),))
            restates = isinstance(read[0], Read) and read[0] != read[1] and defined[1] in functions
            read[0] = Read(
                (name,),
                earlier=read[0].forms[0] if isinstance(read[0], Read) and restates else None,
            )
        return read

    def function_defined(self, chain: Chain) -> re.Match[str] | None:
        applied = _APPLIED.fullmatch(chain.sides[0].text())
        return (
            applied
            if applied and applied[1] not in "EP" and chain.signs[0].text in ("=", "\\coloneqq")
            else None
        )

    def link(
        self, formula: Formula, chain: Chain, at: int, read: list[Read | str], number: int
    ) -> Link:
        sign, texts = chain.signs[at], [side.text() for side in chain.sides[at : at + 2]]
        link = Link(sign, f"{texts[0]} {sign.text} {texts[1]}".strip(), number)
        op, (left, right) = RELATIONS[sign.text], read[at : at + 2]
        modulus = (
            sides.read(chain.modulus, sides.Context()) if op == "==" and chain.modulus else None
        )
        if formula.silent or (sign.file, sign.line) in self.scanner.silenced:
            link.finding = Finding(SKIPPED, "silenced by a directive")
        elif op == "other" or (op == "==" and not isinstance(modulus, Read)):
            link.finding = Finding(SKIPPED, "this kind of relation is not checked")
        elif isinstance(left, str) or isinstance(right, str):
            link.finding = Finding(SKIPPED, left if isinstance(left, str) else str(right))
        elif any(_INDETERMINATE.fullmatch(str(each.forms[0])) for each in (left, right)):
            link.finding = Finding(SKIPPED, "an indeterminate form")
        else:
            self.ask(
                link,
                formula,
                chain,
                at,
                (left, right),
                modulus.forms[0] if isinstance(modulus, Read) else None,
            )
        return link

    def ask(
        self,
        link: Link,
        formula: Formula,
        chain: Chain,
        at: int,
        read: tuple[Read, Read],
        modulus: Expr | None,
    ) -> None:
        (left, right), *others = itertools.product(read[0].forms, read[1].forms)
        text, op = (
            "=".join(side.text() for side in chain.sides[at : at + 2]),
            RELATIONS[link.sign.text],
        )
        applied = {
            n: e
            for n, e in self.memory.definitions(formula).items()
            if re.search(rf"(?<![\\a-z]){n}[\s']*(\\left|\\[bB]ig)?\(", text)
        }
        doubts = [side.doubt for side in chain.sides[at : at + 2]] + [each.doubt for each in read]
        doubts += [
            f"{n} may no longer be as line {e.line} has it"
            for n, e in applied.items()
            if not e.is_firm(formula)
        ]
        doubts.append(self.conventions.doubt(formula, chain, text, left + right, set(applied)))
        others += [(read[0].earlier, right)] if read[0].earlier is not None else []
        link.others, link.lines = tuple(others), tuple(e.line for e in applied.values())
        link.given = self.memory.given((left, right), formula)
        naming = [
            a for a, b in ((left, right), (right, left)) if _is_name(a) and a not in set(b.walk())
        ]
        if any(
            known.name in naming and known.value in (left, right) for known in link.given.values
        ):
            link.finding = Finding(SKIPPED, "it repeats an earlier line")
            return
        earlier = [] if cues.suspicion(formula, chain) else self.earlier[formula.paragraph]
        link.question = Question(
            left, op, right, self.directive(formula, link.sign), next(filter(None, doubts), ""),
            cues.hypothesis(formula, chain), cues.is_scaled(formula),
            in_calculation=at > 0 and bool(left.free and right.free) and not cues.hypothesis(formula, chain),
            names_a_value=any(not isinstance(e, Head) or e.args[0].children == () for e in naming),
            universal=cues.is_universal(formula), concluded=cues.draws_conclusion(formula),
            rounded=frozenset(n for n in left.find(tree.Num) if self.is_rounded(n, formula)),
            modulus=modulus,
            earlier=tuple(each for each in earlier[-NEARBY:] if each.relation.free & (left + right).free),
        )  # fmt: skip
        is_plain = (left + right).free and not (left + right).has(Head, Words, tree.Binder)
        if is_plain and op not in ("==", "|", "~=") and not (naming and op == "="):
            earlier.append(Earlier(relation(left, op, right), link.sign.line))
        if op == "~=" or (left.children and op == "="):
            results = (n for n in right.find(tree.Num) if n.places and n not in left.find(tree.Num))
            self.rounded |= dict.fromkeys(results, formula.place[:1])

    def is_rounded(self, n: tree.Num, formula: Formula) -> bool:
        is_result = self.rounded.get(n) == formula.place[:1]
        return is_result or bool(n.places and cues.says_rounded(formula))

    def learn(self, formula: Formula, chain: Chain, read: list[Read | str]) -> None:
        if formula.suspect or formula.silent:
            return
        role, line = cues.role(formula, chain), chain.signs[0].line
        lasts = "paragraph" if role == "if" or cues.is_conditional(formula) else "section"
        forms = [
            each.forms[0] if isinstance(each, Read) and not each.forms[1:] else None
            for each in read
        ]
        ops, first = [RELATIONS[sign.text] for sign in chain.signs], forms[0]
        with suppress(InputError):
            if chain.signs[0].text in ("\\sim", "\\in"):
                self.learn_kind(formula, chain, line, lasts)
            elif set(ops) <= {"<", "<=", ">", ">=", "!="} and role and None not in forms:
                links = (
                    relation(a, op, b)
                    for a, op, b in zip(forms, ops, forms[1:], strict=False)
                    if a and b
                )
                self.assume(
                    Assumptions((), tuple(r for r in links if not r.has(Head, Words))),
                    formula,
                    line,
                    lasts,
                )
            elif first is not None and (
                ops[0] == "=" or chain.signs[0].text == "\\coloneqq" or ops[0] == "~="
            ):
                exact = list(
                    itertools.takewhile(
                        lambda pair: pair[0] == "=",
                        zip(["=", *ops[1:]] if ops[0] != "~=" else ops, forms[1:], strict=True),
                    )
                )
                value = exact[-1][1] if exact else None
                is_root = (
                    isinstance(first, Sym)
                    and not role
                    and len(ops) == 1
                    and value is not None
                    and not value.free
                )
                entry = Entry(value, formula, line, lasts, role == "let", is_root)
                for name in (first, *(e for _, e in exact[:-1] if e is not None and _is_name(e))):
                    self.learn_value(name, value, chain, entry)

    def learn_value(self, name: Expr, value: Expr | None, chain: Chain, entry: Entry) -> None:
        memory, formula = self.memory, entry.formula
        if self.function_defined(chain) and isinstance(name, Head):
            usable = value is not None and not any(
                each.name == name.name for each in value.find(Head)
            )
            usable &= value is not None and not value.has(Words)  # no value can be put into words
            usable &= value is not None and not cues.to_solve(formula)
            if value is not None and (own := self.range_of(name.args[0], formula)):
                value = tree.Cases((value, own))
            content = (
                Definition((str(name.args[0]),), value) if value is not None and usable else None
            )
            memory.add("function", name.name, entry._replace(content=content))
        elif _is_name(name):
            earlier = memory.find("value", name, formula)
            if (
                earlier and earlier.content != value
            ):  # a new example, so the other facts are old too
                is_stale = isinstance(name, Head) and not earlier.is_firm(formula)
                is_stale &= value is None or not value.has(Head, tree.Binder)
                for letter in {x for x in name.free if x[0].isupper() and is_stale} | events.names(
                    name
                ):
                    memory.forget(letter, formula)
            circular = value is not None and name in set(value.walk())
            memory.add("value", name, entry._replace(content=None) if circular else entry)
        elif value is not None and (new := value.free - name.free) and len(chain.signs) == 1:
            root = linear.root(name - value, min(new)) if len(new) == 1 else None
            if root is not None:  # as in 7^k - 1 = 6j
                guess = entry._replace(content=root, explicit=False, is_guess=True)
                memory.add("value", Sym(min(new)), guess)

    def range_of(self, x: Expr, formula: Formula) -> tree.Rel | None:
        """The range that this sentence gives x, as in "f(x) = 2x for 0 < x < 1"."""
        found = (self.memory.find(side, str(x), formula) for side in "><")
        stated = [e.content for e in found if e and e.formula.sentence == formula.sentence]
        ends = [
            each
            for each in stated
            if isinstance(each, tree.Rel)
            and not tree.is_infinite(each.sides[0])
            and not tree.is_infinite(each.sides[1])
        ]
        if len(ends) < 2:
            return ends[0] if ends else None
        low, high = (
            e if (e.sides[1] == x) == (i == 0) else _flipped(e) for i, e in enumerate(ends)
        )
        return tree.Rel(low.ops + high.ops, low.sides + high.sides[1:])

    def learn_kind(self, formula: Formula, chain: Chain, line: int, lasts: str) -> None:
        """X ~ Bin(n, p), n in N, or x in [0, 1]."""
        name, text = sides.read(chain.sides[0].text(), sides.Context()), chain.sides[1].text()
        if not isinstance(name, Read) or not isinstance(x := name.forms[0], Sym):
            return
        if chain.signs[0].text == "\\sim":
            self.memory.forget(x.name, formula)
            law, args = reader.law(text)
            if law.lower() in BY_SPELLING:
                self.memory.add(
                    "law",
                    x.name,
                    Entry(Variable(x.name, law, reader.arguments(args)), formula, line),
                )
        elif found := _SETS.fullmatch(text):
            word = (
                "positive " * bool(found[2])
                + {"N": "natural", "Z": "integer", "R": "real"}[found[1]]
            )
            if not found[2] and not cues.is_trailing(formula, chain):
                self.memory.forget(x.name, formula)
            self.assume(assumptions(f"{x} {word}"), formula, line, lasts)
        elif found := _INTERVAL.fullmatch(text):
            low, high = (reader.parse(end, "latex").expr for end in found.groups()[1:3])
            ends = (
                relation(low, "<=" if found[1] == "[" else "<", x),
                relation(x, "<=" if found[4] == "]" else "<", high),
            )
            self.assume(Assumptions((), ends), formula, line, lasts)
