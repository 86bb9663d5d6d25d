"""Read a document in order: what each relation is doing, and what it may rely on."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.evaluate import integer, rational
from symbolic.expr.tree import Expr, Head, Sym, Words, relation
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.notation.reading.dependence import DEPENDENT_LETTERS
from symbolic.notation.reading.scope import Definition
from symbolic.notes import (
    connectives,
    cues,
    denials,
    directives,
    endless,
    lapses,
    premises,
    rounding,
    sides,
    spellings,
)
from symbolic.notes.chains import Chain, chains
from symbolic.notes.cleaning import RELATIONS
from symbolic.notes.extent import ends_later, may_end_in_label
from symbolic.notes.formulas import Formula, Scanner
from symbolic.notes.judge import WHOLE_LETTERS
from symbolic.notes.learning import Learner, function_defined, is_name
from symbolic.notes.lexer import Token
from symbolic.notes.macros import spelled
from symbolic.notes.memory import Entry, Given, Known, Memory
from symbolic.notes.premises import Premise
from symbolic.notes.question import SKIPPED, Finding, Question
from symbolic.notes.relying import Reading
from symbolic.notes.sides import Form, Read
from symbolic.notes.solving import Earlier, Run
from symbolic.notes.usage import Usage

NEARBY = 4  # clauses after a relation that may govern it
_DIFFERENTIATES = re.compile(r"(?<![a-zA-Z\\])d(?![a-z]{2})|\\partial|'|\\prime")
_INEQUALITIES = ("<", "<=", ">", ">=", "!=")
_LETTERS = re.compile(r"(?:\\?[A-Za-z]+\s*,\s*)*\\?[A-Za-z]+")

_INDETERMINATE = re.compile(r"0/0|oo/oo|0\*oo|oo\*0|oo - oo|1\*\*oo|0\*\*0|oo\*\*0")


@dataclass
class Link:
    sign: Token
    latex: str
    chain: int
    question: Question | None = None
    readings: tuple[Reading, ...] = ()  # the likeliest first
    given: Given = Given()
    defined: frozenset[Premise] = frozenset()  # the functions that were written out in reading it
    finding: Finding | None = None


def _quantified(formula: Formula) -> list[str]:
    """The letters of "for all x, y", "for all x in R" or \\forall x."""
    text = re.sub(r"\\in\s*\\math(bb|bf)\s*\{?R\}?(?!\s*[}^_\\])", "", spelled(formula.tokens))
    inside = re.search(
        rf"(?:\\forall|for (?:all|every)\s*\}})(?:\s|\\[,; ])*({_LETTERS.pattern})\s*($|[,.:;]|\\q?quad)",
        text,
    )
    names = inside[1] if inside else text.strip(" ,.") if cues.quantifies(formula) else ""
    found = re.findall(r"[A-Za-z]+", names) if _LETTERS.fullmatch(names) else []
    return [name.replace("lambda", "lamda") for name in found]


def _not_counts(given: Given) -> frozenset[str]:
    """The letters whose values or ranges show that they need not be 0, 1, 2, ..."""
    found = set()
    for name, value, *_ in given.values:
        is_count = value.free <= WHOLE_LETTERS if value.free else (integer(value) or 0) > 0
        if not is_count and value != tree.ZERO:
            found.add(str(name))
    for limit, _ in given.ranges:
        if any(not n.free and (rational(n) or 0) < -1 for n in limit.sides):
            found |= limit.free
    return frozenset(found)


def _premises(entries: dict[str, Entry]) -> Iterator[Premise]:
    for name, entry in entries.items():
        yield from entry.rests_on
        match entry.content:
            case Definition(letters, body):
                yield premises.value(Head(name, tuple(map(Sym, letters))), body, entry.line)
            case Expr() as value:
                yield premises.value(Sym(name), value, entry.line)


def _readings(left: Read, right: Read) -> list[Reading]:
    found = []
    for a, b in itertools.product(left.forms, right.forms):
        supposed = " and ".join(dict.fromkeys(filter(None, (a.supposed, b.supposed))))
        found.append(Reading(a.expr, b.expr, supposed, a.proves and b.proves))
    return found


def _is_plainly_mixed(side: Read) -> bool:
    """Alone at the start, 2¾ is a mixed number. But 10½ may be a product, since that would cancel."""
    match side.forms:
        case (Form(tree.Add((tree.Num(), tree.Div())), _, True), Form(product, _, False)):
            return integer(product) is None
    return False


def _may_open_working(chain: Chain, left: Expr, right: Expr, given: Given) -> bool:
    """As x + 1 = -4 does if an arrow leads on from it, though x has had a value."""
    is_first = chain.implied and not chain.is_drawn and len(chain.signs) == 1
    valued = {str(each.name) for each in given.values if not each.value.free}
    return is_first and len((left + right).free) == 1 and (left + right).free <= valued


class Reader:
    def __init__(self, scanner: Scanner) -> None:
        self.scanner, self.memory, self.count = scanner, Memory(), itertools.count()
        self.learner = Learner(self.memory)
        self.usage = Usage([(each, spelled(each.tokens)) for each in scanner.formulas])
        # Decimals that the text came by as results, and in which section.
        self.rounded: dict[tree.Num, tuple[int, ...]] = {}
        self.earlier: dict[int, Run] = defaultdict(Run)  # by paragraph
        self.quantified: frozenset[str] = frozenset()  # the letters of this sentence's "for all"
        self.ranged: frozenset[str] = frozenset()  # and those of any "for", as in "for x > 0"
        self.sentence: list[tuple[Formula, Chain]] = []

    def links(self) -> Iterator[Link]:
        for _, group in itertools.groupby(self.scanner.formulas, lambda each: each.sentence):
            sentence = [(formula, list(chains(formula.tokens))) for formula in group]
            for formula, found in sentence:
                self.learner.introduce(formula, found)
            self.quantified = frozenset(x for formula, _ in sentence for x in _quantified(formula))
            formulas = [formula for formula, _ in sentence]
            ranges = (spelled(each.tokens) for each in formulas if cues.states_range(each))
            self.ranged = self.quantified.union(
                *(sides.letters_in(text) for text in ranges if "=" not in text)
            )
            self.learner.lapses.by_words(formulas, self.quantified)
            if lapses.generalises(formulas):
                self.earlier.pop(formulas[0].paragraph, None)
            self.learner.describe([formula for formula, found in sentence if not found])
            self.learner.note_domains(sentence)
            self.learner.note_independence(formulas)
            pairs = [(formula, chain) for formula, found in sentence for chain in found]
            self.sentence = pairs
            for formula, chain in pairs:
                self.suppose(formula, chain)
            trailing = [i for i, pair in enumerate(pairs) if cues.is_trailing(*pair)]
            for i, (formula, chain) in enumerate(pairs):
                # "for n > 0" governs what came before it, and the nearest has the last word.
                for j in reversed([j for j in trailing if j > i][:NEARBY]):
                    self.learn(*pairs[j], self.read(*pairs[j]))
                read, number = self.read(formula, chain), next(self.count)
                for at in range(len(chain.signs)):
                    yield self.link(formula, chain, at, read, number)
                # Half a definition would be a false one, and so would one times its label.
                if not (ends_later(formula) or may_end_in_label(formula, chain.sides[-1].text())):
                    self.learn(formula, chain, read)
                else:
                    self.learner.unlearn(formula, chain)

    def learn(self, formula: Formula, chain: Chain, read: list[Read | str]) -> None:
        """The value that is kept is the last exact side, with the definitions in it written out."""
        last = len(list(itertools.takewhile(lambda x: RELATIONS[x.text] == "=", chain.signs)))
        used: dict[str, Entry] = {}
        if last and isinstance(side := read[last], Read):
            text, e = chain.sides[last].text(), side.forms[0].expr
            used = self.applied(text, e, formula) | self.moved(text, e, tree.ZERO, formula)
        self.learner.learn(formula, chain, read, frozenset(_premises(used)))

    def suppose(self, formula: Formula, chain: Chain) -> None:
        if cues.role(formula, chain) and not (formula.suspect or formula.silent):
            forms = [x.sure if isinstance(x, Read) else None for x in self.read(formula, chain)]
            self.learner.lapses.by_relation(formula, chain, forms)

    def directive(self, formula: Formula, sign: Token) -> Assumptions:
        try:
            return directives.assumed(formula.assume)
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
        declared = self.directive(formula, chain.signs[0]).names
        context = sides.Context(declared, tuple(sorted(functions.items())), random)
        context = context._replace(own_e=self.usage.own_e)
        texts = list(len(texts) == 2 and sides.differentials(*texts) or texts)
        read = []
        for at, text in enumerate(texts, 1):
            moving = self.moving(text, formula).items()
            formulas = (
                relation(Sym(x), "=", e.content) for x, e in moving if isinstance(e.content, Expr)
            )
            here = context._replace(formulas=tuple(formulas))
            read.append(spellings.read(text, here, is_last=at == len(texts)))
        if defined := function_defined(chain):  # its own left side is only a name
            name = Head(defined[1], (Sym(defined[2].lstrip("\\")),))
            restates = isinstance(read[0], Read) and read[0] != read[1] and defined[1] in functions
            forms = [Form(name)]
            if isinstance(read[0], Read) and restates:
                forms.append(Form(read[0].forms[0].expr, f"{name} is as defined before"))
            read[0] = Read(tuple(forms))
        return read

    def moving(self, text: str, formula: Formula) -> dict[str, Entry]:
        """The formulas, such as y = x^2, that a derivative in this text may need."""
        found: dict[str, Entry] = {}
        waiting = sorted(sides.letters_in(text)) if _DIFFERENTIATES.search(text) else []
        for name in waiting:
            entry = self.memory.find("value", Sym(name), formula)
            if name in found or entry is None or entry.is_guess:
                continue
            value = entry.content
            if isinstance(value, Expr) and value.free and not value.has(Head, Words):
                found[name] = entry
                waiting += sorted(value.free)
        return found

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
        elif any(_INDETERMINATE.fullmatch(str(each.forms[0].expr)) for each in (left, right)):
            link.finding = Finding(SKIPPED, "an indeterminate form")
        elif why := next(self.usage.against_proof(formula, chain, at, left, right), ""):
            link.finding = Finding(SKIPPED, why)
        else:
            self.ask(
                link,
                formula,
                chain,
                at,
                (left, right),
                modulus.sure if isinstance(modulus, Read) else None,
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
        first = Read(read[0].forms[:1]) if at == 0 and _is_plainly_mixed(read[0]) else read[0]
        link.readings = tuple(_readings(first, read[1]))
        left, right = link.readings[0][:2]
        text, op = (
            "=".join(side.text() for side in chain.sides[at : at + 2]),
            RELATIONS[link.sign.text],
        )
        applied, moved = (
            self.applied(text, left + right, formula),
            self.moved(text, left, right, formula),
        )
        doubts = [side.doubt for side in chain.sides[at : at + 2]]
        if read[0].differs_in_unit(read[1]):
            doubts.append("the sides may be in different units")
        stale = {name: e for name, e in applied.items() if not e.is_firm(formula)}
        for name, e in moved.items():  # with y on the right too, it is a differential equation
            is_old = self.learner.lapses.is_superseded(name, e, formula, self.subjects())
            if is_old or formula.paragraph - e.formula.paragraph > 1 or name in right.free:
                stale[name] = e
        doubts += [f"{name} may no longer be as line {e.line} has it" for name, e in stale.items()]
        doubts += self.usage.against_failure(formula, chain, text, (left, right), set(applied))
        if self.learner.lapses.is_in_a_case(left + right, formula):
            doubts.append("it may be about only one case")
        hypothesis, to_solve = cues.hypothesis(formula, chain), cues.to_solve(formula)
        if len(chain.signs) == 1 or left.free != right.free:
            to_solve = to_solve or cues.requirement(formula, chain)
        to_solve = to_solve if (left + right).free else ""
        link.defined = frozenset(_premises(applied | moved))
        is_open = bool(hypothesis or to_solve) or op in _INEQUALITIES
        link.given = self.given(left, right, formula, is_open)
        if _may_open_working(chain, left, right, link.given):
            doubts.append("it may be a new equation, which the earlier value need not solve")
        naming = [
            a for a, b in ((left, right), (right, left)) if is_name(a) and a not in set(b.walk())
        ]
        if any(
            known.name in naming and known.value in (left, right) for known in link.given.values
        ):
            link.finding = Finding(SKIPPED, "it repeats an earlier line")
            return
        run = Run() if denials.suspicion(formula, chain) else self.earlier[formula.paragraph]
        ranges = frozenset(each for each, _ in link.given.ranges)
        ranges |= self.learner.lapses.cases(left + right, formula)
        earlier = run.before(relation(left, op, right), ranges, link.chain)
        if earlier and not run.is_solved and earlier[-1] is run.relations[-1]:
            way = connectives.link_to_last(formula, chain, earlier[-1].chain + 1 == link.chain)
            earlier = (*earlier[:-1], earlier[-1]._replace(link=way))
        if earlier and isinstance(left, Sym) and not connectives.claims_one_root(formula, chain):
            roots = tuple(dict.fromkeys((right, *self.values_of(left))))
            earlier = tuple(each._replace(roots=roots) for each in earlier)
        link.question = Question(
            left, op, right, self.directive(formula, link.sign), next(filter(None, doubts), ""),
            hypothesis, to_solve, rounding.precision(formula, chain), rounding.has_remainder(formula, chain),
            rounding.is_scaled(formula), quantified=frozenset() if hypothesis else self.quantified,
            in_calculation=at > 0 and bool(left.free and right.free) and not hypothesis,
            names_a_value=any(not isinstance(e, Head) or e.args[0].children == () for e in naming),
            universal=cues.is_universal(formula), concluded=cues.draws_conclusion(formula),
            rounded=frozenset(n for n in left.find(tree.Num) if self.is_rounded(n, formula, chain)),
            modulus=modulus, is_exact=rounding.says_exact(formula), is_last=link.sign is chain.signs[-1],
            not_counts=self.usage.descriptions.not_counts(formula) | _not_counts(link.given),
            earlier=earlier, is_drawn=cues.is_drawn(formula, chain), has_percent_sign="%" in text,
            is_of_any_events=cues.is_of_any_events(formula), ranged=self.ranged,
            cuts_endless=endless.is_cut_off([side.text() for side in chain.sides[at : at + 2]]),
        )  # fmt: skip
        is_plain = (left + right).free and not (left + right).has(Head, Words, tree.Binder)
        if is_plain and naming and op == "=":
            run.is_solved = True
        elif is_plain and op not in ("==", "|", "~="):
            stated = relation(left, op, right)
            run.add(
                Earlier(
                    stated, link.sign.line, ranges=ranges, defined=link.defined, chain=link.chain
                )
            )
            self.end_old_root(left + right, formula)
        if op == "~=" or (left.children and op == "="):
            results = (n for n in right.find(tree.Num) if n.places and n not in left.find(tree.Num))
            self.rounded |= dict.fromkeys(results, formula.place[:1])

    def end_old_root(self, e: Expr, formula: Formula) -> None:
        """The root of one problem must not prove the steps of the next."""
        for name in map(Sym, e.free if len(e.free) == 1 else ()):
            old = self.memory.find("value", name, formula)
            if old is None or not isinstance(old.content, Expr) or old.content.free:
                continue
            is_apart = old.is_guess and old.formula.paragraph != formula.paragraph
            if is_apart or cues.is_being_solved(formula):
                self.memory.add("value", name, Entry(None, formula, 0))

    def subjects(self) -> set[str]:
        """The left sides of this sentence's equations."""
        return {chain.sides[0].text() for _, chain in self.sentence if chain.signs[0].text == "="}

    def values_of(self, letter: Sym) -> Iterator[Expr]:
        """Those that this sentence gives it."""
        for formula, chain in self.sentence:
            if chain.signs[0].text == "=":
                first, second, *_ = self.read(formula, chain)
                if isinstance(first, Read) and first.sure == letter and isinstance(second, Read):
                    yield second.forms[0].expr

    def applied(self, text: str, e: Expr, formula: Formula) -> dict[str, Entry]:
        """The functions that were written out in reading this: f(x), or the f of df/dx."""
        bare = sides.letters_in(text) - e.free if e.has(tree.Binder) else set()
        return {
            name: entry
            for name, entry in self.memory.definitions(formula).items()
            if name in bare or re.search(rf"(?<![\\a-z])d?{name}[\s']*(\\left|\\[bB]ig)?\(", text)
        }

    def moved(self, text: str, left: Expr, right: Expr, formula: Formula) -> dict[str, Entry]:
        """And the letters that were, as the y of dy/dx."""
        found = self.moving(text, formula) if (left + right).has(tree.Derivative) else {}
        kept = (left.free & right.free) - DEPENDENT_LETTERS
        return {name: entry for name, entry in found.items() if name not in kept}

    def given(self, left: Expr, right: Expr, formula: Formula, is_open: bool) -> Given:
        """An earlier x = 2 says nothing of "for all x", a differential equation or one being solved.

        An open relation, such as an inequality, may hold for an old number by luck.
        """
        given = self.memory.given((left, right), formula)
        if cues.is_other_case(formula):
            given = given._replace(ranges=())
        unknown, letters = self.quantified, (left + right).free
        is_differential = any(name.endswith("'") for name in letters)
        if is_differential or (cues.is_being_solved(formula) and len(letters) == 1):
            unknown |= letters

        def holds(known: Known) -> bool:
            if isinstance(known.name, Sym) and known.value.free:
                return not {known.name.name, *known.value.free} <= self.quantified
            if not isinstance(known.name, Sym):
                return True
            return known.name.name not in unknown and (known.firm or not is_open)

        given = given._replace(values=tuple(filter(holds, given.values)))
        before = self.memory.given((left, right), formula, past=True)
        kept = (x for x in before.values if x.value.free or holds(x))
        before = before._replace(values=tuple(kept))
        return given._replace(before=before if before != given else None)

    def is_rounded(self, n: tree.Num, formula: Formula, chain: Chain) -> bool:
        is_result = self.rounded.get(n) == formula.place[:1]
        return is_result or bool(n.places and rounding.says_rounded(formula, chain))
