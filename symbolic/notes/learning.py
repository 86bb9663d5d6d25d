"""What each formula adds to the memory of a document: a definition, a range or a distribution."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from symbolic.chance.distributions import BY_SPELLING
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.tree import Expr, Head, Sym, Words, relation
from symbolic.kernel.logic import linear
from symbolic.notation.reading import reader
from symbolic.notation.reading.assumptions import Assumptions, assumptions
from symbolic.notation.reading.ellipsis import seem_equal
from symbolic.notation.reading.givens import Variable
from symbolic.notation.reading.scope import Definition
from symbolic.notes import cues, denials, events, independence, rounding, sides, unknowns
from symbolic.notes.chains import Chain
from symbolic.notes.cleaning import RELATIONS
from symbolic.notes.formulas import Formula
from symbolic.notes.lapses import Lapses, are_at_odds
from symbolic.notes.macros import spelled
from symbolic.notes.memory import RANGES, Entry, Memory
from symbolic.notes.premises import Premise
from symbolic.notes.sides import Read

_SETS = re.compile(r"\\math(?:bb|bf)\s*\{?([NZR])\}?(\^\{?\+\}?|_\{?(?:>0|\+)\}?)?$")

_INTERVAL = re.compile(r"(?:\\left)?([(\[])([^,]+),([^,]+?)(?:\\right)?([)\]])$")

_APPLIED = re.compile(r"([A-Za-z])\s*(?:\\left)?\(\s*([a-z]|\\[a-z]+)\s*(?:\\right)?\)")

_PARAMETER = re.compile(r"(?:[a-z]{2}\}?\(|,)\s*\\?([A-Za-z]+)\s*=[^,()=]+[,)]")

_LISTED = re.compile(r"(?:^|,)\s*\\?([A-Za-z]+)\s*(?=,|$)")

_POINT = re.compile(r"\s*\(([a-z](?:\s*,\s*[a-z])+)\)\s*=")

_MIRROR = str.maketrans("<>", "><")


def _flipped(e: tree.Rel) -> tree.Rel:
    return tree.Rel((e.ops[0].translate(_MIRROR),), e.sides[::-1])


def _without_bars(e: tree.Rel) -> tuple[tree.Rel, ...]:
    """|x| < 1 is the range -1 < x < 1."""
    match e:
        case tree.Rel(("<" | "<=" as op,), (tree.Call("abs", (Sym() as x,)), end)) if not end.free:
            return relation(-end, op, x), relation(x, op, end)
    return (e,)


def _inside(x: Sym, interval: re.Match[str]) -> Assumptions:
    low, high = (reader.parse(end, "latex").expr for end in interval.groups()[1:3])
    ends = (
        relation(low, "<=" if interval[1] == "[" else "<", x),
        relation(x, "<=" if interval[4] == "]" else "<", high),
    )
    return Assumptions((), ends)


def _follows_in_a_list(first: Formula, second: Formula) -> bool:
    """As in "f(x) = x and f(x) = 2x", after which f may be either."""
    between = first.after.partition("@")[0]
    is_next = second.before.endswith(f"{first.before[-40:]}@{between}")
    return is_next and bool(re.fullmatch(r",? (and |or |with )?", between))


def _for_each_listed(links: tuple[tree.Rel, ...], formula: Formula) -> Iterator[tree.Rel]:
    """a, b > 0 says of a what it does of b."""
    found = re.fullmatch(
        r"\s*((?:[a-z]\s*,\s*)+)([a-z])\s*(?:>|\\geq?)\s*0[\s.,]*", spelled(formula.tokens)
    )
    for name in _LISTED.findall(found[1]) if found and len(links) == 1 else ():
        yield relation(Sym(name), links[0].ops[0], links[0].sides[1])


def _has_gap(e: Expr) -> bool:
    return not e.has(tree.Binder, Head) and any(each.bottom.free for each in e.find(tree.Div))


def is_name(e: Expr) -> bool:
    return isinstance(e, Sym | Words | Head)


def function_defined(chain: Chain) -> re.Match[str] | None:
    """The name and the letter, if the chain starts as f(x) = ..."""
    applied = _APPLIED.fullmatch(chain.sides[0].text())
    defines = chain.signs[0].text in ("=", "\\coloneqq")
    return applied if applied and defines and applied[1] not in "EP" else None


class Learner:
    def __init__(self, memory: Memory) -> None:
        self.memory, self.lapses = memory, Lapses(memory)

    def introduce(self, formula: Formula, found: list[Chain]) -> None:
        """A sentence such as "Let X be ..." makes a letter new, and may say that it is whole."""
        text = spelled(formula.tokens)
        if not found:
            self.lapses.by_sign(formula)
        if not found and cues.introduces(formula):
            if (applied := _APPLIED.fullmatch(text)) and formula.after.startswith(" be "):
                self.memory.hide([("function", applied[1])], formula)
            for name in _LISTED.findall(text):
                self.memory.forget(name, formula)
                for word in cues.kinds(formula):
                    self.assume(assumptions(f"{name} {word}"), formula, formula.tokens[0].line)
        listed, _, where = text.strip(" .,").partition("\\in")
        members = _SETS.fullmatch(where.strip())
        if members and re.fullmatch(r"\s*([a-z]\s*,\s*)+[a-z]\s*", listed):
            for name in re.findall("[a-z]", listed)[:-1]:  # the last is learnt with its chain
                is_new = cues.introduces(formula)
                self.learn_set(name, members, formula, is_new, "section" if is_new else "paragraph")
        if point := _POINT.match(text):
            for name in point[1].split(","):
                self.memory.hide([("value", Sym(name.strip()))], formula)
        for name in _PARAMETER.findall(text):  # as in Poisson(a = 4.6)
            self.memory.add("value", Sym(name), Entry(None, formula, 0))

    def note_independence(self, sentence: list[Formula]) -> None:
        words = "@".join((cues.words_of(sentence).rpartition("@")[0], sentence[-1].after))
        for name in independence.stated(sentence, words):
            first = sentence[0]
            lasts = "section" if cues.sets_up(first) else "paragraph"
            line = next(each.tokens[0].line for each in sentence if each.tokens)
            self.memory.add("independent", name, Entry(True, first, line, lasts))

    def note_domains(self, sentence: list[tuple[Formula, list[Chain]]]) -> None:
        """As in "f(x) = 2x on [0, 1]"."""
        for (formula, found), (following, _) in itertools.pairwise(sentence):
            defined = found and function_defined(found[-1])
            interval = _INTERVAL.fullmatch(spelled(following.tokens).strip(" .,"))
            if defined and interval and re.match(r" (on|over) (the interval )?@", formula.after):
                with suppress(InputError):
                    inside = _inside(Sym(defined[2].lstrip("\\")), interval)
                    self.assume(inside, formula, formula.tokens[0].line, "paragraph")

    def describe(self, sentence: list[Formula]) -> None:
        """ "For negative x" gives x a range, unless the sentence has several cases of x."""
        said: dict[str, dict[str, Formula]] = defaultdict(dict)
        for formula in sentence:
            if words := cues.ranges_over(formula):
                for name in _LISTED.findall(spelled(formula.tokens)):
                    said[name][words] = formula
        for name, cases in said.items():
            (words, formula), *others = cases.items()
            if others or words.startswith("real"):
                self.memory.forget_range(name, formula)
            if not others:
                with suppress(InputError):
                    assumed = assumptions(f"{name} {words}")
                    self.assume(assumed, formula, formula.tokens[0].line, "paragraph")

    def assume(
        self, assumed: Assumptions, formula: Formula, line: int, lasts: str = "section"
    ) -> None:
        for name, whole in assumed.kinds:
            self.memory.add("kind", name, Entry(whole, formula, line, lasts))
        for each in itertools.chain(*map(_without_bars, assumed.relations)):
            (op,), (a, b) = each.ops, each.sides
            for x, side in ((a, op[0]), (b, op[0].translate(_MIRROR))):
                if isinstance(x, Sym):
                    self.memory.add(side, x.name, Entry(each, formula, line, lasts))
                    break

    def learn(
        self, formula: Formula, chain: Chain, read: list[Read | str], rests_on: frozenset[Premise]
    ) -> None:
        if formula.suspect or formula.silent or cues.is_excluded(formula, chain):
            return
        if denials.suspicion(formula, chain) or cues.is_side_of_equivalence(formula, chain):
            self.unlearn(formula, chain)
            return
        role, line = cues.role(formula, chain), chain.signs[0].line
        lasts = "paragraph" if role == "if" or cues.is_conditional(formula) else "section"
        forms = [x.sure if isinstance(x, Read) else None for x in read]
        if function_defined(chain) and isinstance(read[0], Read):
            forms[0] = read[0].forms[0].expr  # the name, whatever it meant before
        ops = [RELATIONS[sign.text] for sign in chain.signs]
        is_root = ops == ["="] and forms[1] is not None and not forms[1].free
        if cues.has_equivalence_arrow(formula, chain) and not (is_root or cues.defines(formula)):
            self.unlearn(formula, chain)
            return
        if formula.in_item and ops[0] != "=":  # but the items may be the steps of one calculation
            lasts = "paragraph"
        if ops[0] != "=" and cues.is_passing_condition(formula, chain):
            lasts = "paragraph"
        with suppress(InputError):
            if chain.signs[0].text in ("\\sim", "\\in") and cues.is_one_option(formula, chain):
                self.unlearn(formula, chain)
            elif chain.signs[0].text in ("\\sim", "\\in"):
                self.learn_kind(formula, chain, line, lasts)
            elif set(ops) <= {"<", "<=", ">", ">=", "!="} and role and None not in forms:
                links = tree.Rel(tuple(ops), tuple(filter(None, forms))).links()
                plain = tuple(link for link in links if not link.has(Head, Words))
                plain += tuple(_for_each_listed(plain, formula))
                if cues.is_one_option(formula, chain) or self.is_other_piece(plain, formula):
                    for name in tree.Add(plain).free:
                        self.memory.forget_range(name, formula)
                else:
                    self.assume(Assumptions((), plain), formula, line, lasts)
            elif ops[0] in ("=", "~=") or chain.signs[0].text == "\\coloneqq":
                self.learn_equation(
                    chain,
                    forms,
                    role,
                    Entry(None, formula, line, lasts, role == "let", rests_on=rests_on),
                )

    def is_other_piece(self, links: tuple[tree.Rel, ...], formula: Formula) -> bool:
        """In "for x < 0 and x > 1" the ranges cannot hold together, so both are meant in turn."""
        for link, side in itertools.product(links, RANGES):
            for old in filter(None, (self.memory.find(side, x, formula) for x in link.free)):
                pairs = itertools.permutations((old.formula, formula))
                is_listed = old.formula is formula or any(_follows_in_a_list(*x) for x in pairs)
                if (
                    is_listed
                    and isinstance(old.content, tree.Rel)
                    and are_at_odds(old.content, link)
                ):
                    return True
        return False

    def unlearn(self, formula: Formula, chain: Chain) -> None:
        """It may give its subject a new meaning, but we cannot tell which."""
        text = chain.sides[0].text()
        applied = function_defined(chain)
        for name in [applied[1]] if applied else _LISTED.findall(text):
            self.memory.forget(name, formula)

    def learn_equation(
        self, chain: Chain, forms: list[Expr | None], role: str, entry: Entry
    ) -> None:
        """Each name in a chain has the value of its last exact side."""
        first, *others = forms
        if first is None:
            return
        ops = [RELATIONS[sign.text] for sign in chain.signs]
        count = 0 if ops[0] == "~=" else 1 + len(list(itertools.takewhile("=".__eq__, ops[1:])))
        exact = others[:count]
        value = exact[-1] if exact else None
        if function_defined(chain) and exact[1:] and exact[0] is not None and _has_gap(exact[0]):
            value = exact[0]  # cancelling would fill the gap
        may_be_root = isinstance(first, Sym) and not role and len(ops) == 1
        entry = entry._replace(
            content=value, is_guess=may_be_root and value is not None and not value.free
        )
        if cues.is_alternative(entry.formula, chain) and self.has_value(first, entry.formula):
            value, entry = None, entry._replace(content=None)  # x = -1 or x = 3 fixes no x
        if value is not None and not self.is_whole(first, entry.formula, chain):
            value, entry = None, entry._replace(content=None)
        for side in chain.sides[1:-1] if role else ():  # as in "let y = f(x) = ..."
            if applied := _APPLIED.fullmatch(side.text()):
                self.memory.hide([("function", applied[1])], entry.formula)
        for name in (first, *(e for e in exact[:-1] if e is not None and is_name(e))):
            if function_defined(chain) and isinstance(name, Head):
                self.learn_function(name, value, entry, chain)
            elif is_name(name):
                self.learn_value(name, value, entry)
            elif value is not None and len(ops) == 1:
                self.learn_witness(name, value, entry)

    def is_whole(self, name: Expr, formula: Formula, chain: Chain) -> bool:
        """Is the equation all that the text says of the name, or are the words part of it?"""
        if function_defined(chain) and isinstance(name, Head):
            return not cues.is_restricted(formula, chain) or bool(
                self.range_of(name.args[0], formula)
            )
        return not (cues.is_one_option(formula, chain) or rounding.changes_value(formula))

    def has_value(self, name: Expr, formula: Formula) -> bool:
        """Has this very sentence given the letter one?"""
        earlier = self.memory.find("value", name, formula) if isinstance(name, Sym) else None
        return earlier is not None and earlier.formula.sentence == formula.sentence

    def learn_function(self, name: Head, value: Expr | None, entry: Entry, chain: Chain) -> None:
        formula, definition = entry.formula, None
        own = self.range_of(name.args[0], formula)
        is_number = value is not None and not value.free
        if is_number and not own and not cues.defines(formula):
            # "Where f(x) = 0" is an equation, and "f(x) = 5 if x = 2" is one case.
            if value == tree.ZERO or entry.explicit or cues.to_solve(formula):
                return
        elif value is not None and not cues.to_solve(formula):
            is_recursive = any(each.name == name.name for each in value.find(Head))
            if not is_recursive and not value.has(Words):  # no value can be put into words
                definition = Definition(
                    (str(name.args[0]),), tree.Cases((value, own)) if own else value
                )
        earlier = self.memory.find("function", name.name, formula)
        if earlier and isinstance(old := earlier.content, Definition) and definition:
            if not cues.gives_function(formula, chain):
                # The old form is kept if it is only rewritten, as the new may hide a gap in the domain.
                is_same = old.letters == definition.letters and seem_equal(
                    old.body, definition.body
                )
                definition = old if is_same else None
            elif _follows_in_a_list(earlier.formula, formula):
                definition = None
        # Even a passing "for f(x) = ln x" ends the f before it.
        self.memory.add("function", name.name, entry._replace(content=definition, lasts="section"))

    def learn_value(self, name: Expr, value: Expr | None, entry: Entry) -> None:
        formula = entry.formula
        if isinstance(name, Sym):
            self.lapses.by_value(name, value, entry)
        earlier = self.memory.find("value", name, formula)
        if earlier and earlier.content != value:  # a new example, so the other facts are old too
            is_stale = isinstance(name, Head) and not earlier.is_firm(formula)
            is_stale &= value is None or not value.has(Head, tree.Binder)
            variables = {x for x in name.free if x[0].isupper() and is_stale}
            for letter in variables | events.names(name):
                self.memory.forget(letter, formula)
        is_circular = value is not None and name in set(value.walk())
        is_unsure = is_circular or (earlier and cues.is_line_to_curve(formula))
        self.memory.add("value", name, entry._replace(content=None) if is_unsure else entry)

    def learn_witness(self, left: Expr, right: Expr, entry: Entry) -> None:
        """7^k - 1 = 6j says what j is. But any antiderivative would fit a C that was found so."""
        if (left + right).has(tree.Indefinite):
            return
        new = right.free - left.free
        if len(new) == 1 and (root := linear.root(left - right, min(new))) is not None:
            guess = entry._replace(content=root, explicit=False, is_guess=True)
            self.memory.add("value", Sym(min(new)), guess)

    def range_of(self, x: Expr, formula: Formula) -> tree.Rel | None:
        """The range that this sentence gives x, as in "f(x) = 2x for 0 < x < 1"."""
        found = (self.memory.find(side, str(x), formula) for side in "><")
        stated = [e.content for e in found if e and e.formula.sentence == formula.sentence]
        ends = [
            r for r in stated if isinstance(r, tree.Rel) and not any(map(tree.is_infinite, r.sides))
        ]
        if len(ends) < 2:
            return ends[0] if ends else None
        low = ends[0] if ends[0].sides[1] == x else _flipped(ends[0])
        high = _flipped(ends[1]) if ends[1].sides[1] == x else ends[1]
        return tree.Rel(low.ops + high.ops, low.sides + high.sides[1:])

    def learn_kind(self, formula: Formula, chain: Chain, line: int, lasts: str) -> None:
        """X ~ Bin(n, p), n in N, or x in [0, 1]."""
        name, text = sides.read(chain.sides[0].text(), sides.Context()), chain.sides[1].text()
        if not isinstance(name, Read) or not isinstance(x := name.sure, Sym):
            return
        if chain.signs[0].text == "\\in" and cues.introduces(formula):
            self.memory.hide([("value", x), ("kind", x.name)], formula, lasts)
        if chain.signs[0].text == "\\sim":
            self.memory.forget(x.name, formula)
            law, args = reader.law(text)
            if law.lower() in BY_SPELLING:
                variable = Variable(x.name, law, reader.arguments(args))
                said, rivals = cues.around(formula, chain), unknowns.rivals(variable) or ()
                if not any(re.search(rf"\b({each.words})\b", said) for each in rivals):
                    is_case = re.match(r"\s*If .*@,? then\b", "@".join(cues.sentence(formula)))
                    lasts = "paragraph" if formula.in_item or is_case else "section"
                    self.memory.add("law", x.name, Entry(variable, formula, line, lasts))
        elif found := _SETS.fullmatch(text):
            self.learn_set(x.name, found, formula, not cues.is_trailing(formula, chain), lasts)
        elif found := _INTERVAL.fullmatch(text):
            self.assume(_inside(x, found), formula, line, lasts)

    def learn_set(
        self, name: str, found: re.Match[str], formula: Formula, is_new: bool, lasts: str
    ) -> None:
        kind = {"N": "natural", "Z": "integer", "R": "real"}[found[1]]
        if is_new and not found[2]:
            self.memory.forget(name, formula)
        assumed = assumptions(f"{name} {'positive ' * bool(found[2])}{kind}")
        self.assume(assumed, formula, formula.tokens[0].line, lasts)
