"""Read a document in order: what each relation is doing, and what it may rely on."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.tree import Expr, Head, Sym, Words, relation
from symbolic.notation.reading.assumptions import Assumptions, assumptions
from symbolic.notation.reading.scope import Definition
from symbolic.notes import cues, sides
from symbolic.notes.chains import RELATIONS, Chain, chains
from symbolic.notes.formulas import Formula, Scanner
from symbolic.notes.judge import SKIPPED, Finding, Question
from symbolic.notes.learning import Learner, function_defined, is_name
from symbolic.notes.lexer import Token
from symbolic.notes.macros import spelled
from symbolic.notes.memory import Given, Memory
from symbolic.notes.sides import Read
from symbolic.notes.solving import Earlier

NEARBY = 4  # relations before one that it may follow from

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


class Reader:
    def __init__(self, scanner: Scanner) -> None:
        self.scanner, self.memory, self.count = scanner, Memory(), itertools.count()
        self.learner = Learner(self.memory)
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
                self.learner.introduce(formula, found)
            pairs = [(formula, chain) for formula, found in sentence for chain in found]
            trailing = [i for i, pair in enumerate(pairs) if cues.is_trailing(*pair)]
            for i, (formula, chain) in enumerate(pairs):
                # "for n > 0" governs what came before it, and the nearest has the last word.
                for j in reversed([j for j in trailing if j > i][:NEARBY]):
                    self.learner.learn(*pairs[j], self.read(*pairs[j]))
                read, number = self.read(formula, chain), next(self.count)
                for at in range(len(chain.signs)):
                    yield self.link(formula, chain, at, read, number)
                self.learner.learn(formula, chain, read)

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
        if defined := function_defined(chain):  # its own left side is only a name
            name = Head(defined[1], (Sym(defined[2].lstrip("\\")),))
            restates = isinstance(read[0], Read) and read[0] != read[1] and defined[1] in functions
            read[0] = Read(
                (name,),
                earlier=read[0].forms[0] if isinstance(read[0], Read) and restates else None,
            )
        return read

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
            a for a, b in ((left, right), (right, left)) if is_name(a) and a not in set(b.walk())
        ]
        if any(
            known.name in naming and known.value in (left, right) for known in link.given.values
        ):
            link.finding = Finding(SKIPPED, "it repeats an earlier line")
            return
        earlier = [] if cues.suspicion(formula, chain) else self.earlier[formula.paragraph]
        hypothesis = cues.hypothesis(formula, chain)
        link.question = Question(
            left, op, right, self.directive(formula, link.sign), next(filter(None, doubts), ""),
            hypothesis, cues.is_scaled(formula),
            in_calculation=at > 0 and bool(left.free and right.free) and not hypothesis,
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
