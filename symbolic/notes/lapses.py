"""When a fact stops holding before its section ends: the text has gone on to another case or example."""

import re
from collections.abc import Iterable
from contextlib import suppress

from symbolic.expr import tree
from symbolic.expr.errors import InputError, Unsure
from symbolic.expr.evaluate import rational
from symbolic.expr.tree import Expr, Head, Rel, Sym
from symbolic.kernel.logic.domain import Rejected
from symbolic.notation.reading import reader
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.notation.reading.givens import Variable
from symbolic.notation.reading.setting import facts, setting
from symbolic.notes import cues
from symbolic.notes.chains import Chain
from symbolic.notes.cleaning import RELATIONS
from symbolic.notes.formulas import Formula
from symbolic.notes.macros import spelled
from symbolic.notes.memory import RANGES, Entry, Memory

_ADDS = re.compile(r"\b(also|further(more)?|in addition|moreover|as well)\b", re.IGNORECASE)
_NEW_CASE = re.compile(
    r"\W*((but|and|now) )?((if|when|otherwise)\b(?! we| you)"
    r"|((in|for) )?((sub)?case \(?(\d|[ivx]+|[a-d]|two|three)|(the )?(second|third|other|next) case)\b"
    r"|in the (second|third|other)(?=,? @))",
    re.IGNORECASE,
)
_GENERAL = re.compile(
    r"\b(in general|more generally|for other\b|for (any|every|all) (\w+ ){0,2}\w+(?<!real),"
    r"|(any|every) (\w+ )?(random variable|events?)\b)",
    re.IGNORECASE,
)
_ANY_FUNCTION = re.compile(
    r"\b(an?|any|every|each) (\w+ ){0,2}(function|density) (has|satisfies|must)\b", re.IGNORECASE
)
_PICTURED = re.compile(
    r"\b(from|in|on|by|using|at|to|off) (the|this|its) (\w+ )?(graph|figure|picture|plot|sketch|diagram|table)\b",
    re.IGNORECASE,
)
_NEW_NUMBERS = re.compile(
    r"\b(doubl(e|ing) (the|it|@)|halv(e|ing)|with (half|twice)|instead(?! of)|(another|a second|a different)"
    r" (?!way|method|proof|approach|check)|(in|de)crease @|replac(e|ing) @|is (removed|added)|standardi[sz]ing"
    r"|if (in fact|actually)|under the alternative|swapping"
    r"|(second|minute|hour|day|year)s? later|in \w+ (seconds|minutes|hours|days|weeks|years))",
    re.IGNORECASE,
)
_NUMBER = re.compile(  # in running words, so neither "Step 2" nor "to 2 decimal places"
    r"(?:(?<![\w-])(?!by |than |equation |line |step |part )[a-z]+|With|After|At|For|@)"
    r" (\d+(?:\.\d+)?)\b(?! ?(?:d\.? ?p|s\.? ?f|dec|sig|place))"
)
_WORDS = "two three four five six seven eight nine ten eleven twelve"
_SPELLED = {word: str(n) for n, word in enumerate(_WORDS.split(), 2)}
_SPELLED |= {"twenty": "20", "thirty": "30", "forty": "40", "fifty": "50"}
_DEPENDENT = re.compile(
    r"\b(dependent(?! variable\b)|(?<!un)correlated|exclusive|disjoint"
    r"|(not|no longer|without|drop\w*) (\w+ ){0,3}independen\w+)",
    re.IGNORECASE,
)
_SUPPOSES = re.compile(r"\b(let(?! us|.s)|suppose|assume)\b|\bconsider( the \w+)? $", re.IGNORECASE)
# A formula for a function that is not of the form f(x) = ...
_OTHER_FORM = re.compile(
    r"([a-z])\s*(?::|\\colon|'+\([a-z]\)\s*=.*[a-z]|\([^()]*[a-z][^()]*\)(?<!\(.\))\s*=|\([a-z]\)\s*\\equiv)"
)


def _is_numerical(entry: Entry) -> bool:
    if isinstance(entry.content, Variable):
        return not tree.Add(entry.content.args).free
    return isinstance(entry.content, Expr) and not entry.content.free


def _is_passing_formula(entry: Entry) -> bool:
    return entry.lasts == "paragraph" and not _is_numerical(entry)


def _is_far(entry: Entry, at: Formula) -> bool:
    """Was it said outside this example, or before the last paragraph?"""
    return entry.formula.place != at.place or at.paragraph - entry.formula.paragraph > 1


def _is_violated(link: Rel, name: str, value: Expr) -> bool:
    """As x > 0 is by x = -2."""
    gap = rational(tree.substitute(link.sides[0] - link.sides[1], {name: value}))
    if gap is None:
        return False
    holds = {"<": gap < 0, "<=": gap <= 0, ">": gap > 0, ">=": gap >= 0, "!=": gap != 0}
    return not holds[link.ops[0]]


def are_at_odds(old: Rel, new: Rel) -> bool:
    """As x > 0 is with -x > 0."""
    if (old + new).has(Head, tree.Binder, tree.Words):
        return False
    with suppress(InputError, Rejected, Unsure):
        domain = setting(old + new, Assumptions()).domain
        return domain.given(*facts(old), *facts(new)).is_empty()
    return False


def generalises(sentence: list[Formula]) -> bool:
    """As "In general" does, after which no example or case is in force."""
    return bool(_GENERAL.search(cues.words_of(sentence).rpartition("@")[0]))


class Lapses:
    """Only what earlier sentences have said can lapse."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory

    def by_words(self, sentence: list[Formula], quantified: Iterable[str]) -> None:
        memory, at = self.memory, sentence[0]
        words = cues.words_of(sentence)
        opening = words[: words.rindex("@") + 1]
        # And the sentences without a formula that came just before.
        _, mark, since = at.before.rpartition("@")
        story = (since.partition(". ")[2] if mark else since) + opening[opening.index("@") :]
        is_general = generalises(sentence)
        if is_general or (_NEW_CASE.match(words) and not _ADDS.search(words)):
            memory.end_cases(memory.keys("value", "independent", *RANGES), at)
        if is_general or _NEW_NUMBERS.search(story):
            memory.hide(memory.keys("value", "law"), at, "paragraph", _is_numerical)
        elif self.has_new_number(sentence, story):
            letters = [key for key in memory.keys("value") if isinstance(key[1], Sym)]
            memory.hide(letters, at, "paragraph", _is_numerical)
        if is_general or _DEPENDENT.search(words):
            memory.hide(memory.keys("independent"), at, "paragraph")
        if _DEPENDENT.search(words):  # and what was drawn from independence, as E(XY) = E(X)E(Y)
            moments = [key for key in memory.keys("value") if not isinstance(key[1], Sym)]
            memory.hide(moments, at, "paragraph", _is_passing_formula)
        if _ANY_FUNCTION.search(opening):
            memory.hide(memory.keys("function"), at, "paragraph")
        if _PICTURED.search(story):  # the picture may be all that defines this example's f
            memory.hide(memory.keys("function"), at, only=lambda each: _is_far(each, at))
        cases = memory.keys("law", "independent", "kind", *RANGES)
        memory.hide(cases, at, only=lambda each: each.is_off_panel(at))
        for name in quantified:
            memory.hide([(side, name) for side in RANGES], at, "paragraph")

    def has_new_number(self, sentence: list[Formula], words: str) -> bool:
        """As in "After 3 seconds", where the words give a letter a value that no formula does."""
        words = re.sub(r"(?<=\b[Ww]ith )\w+", lambda m: _SPELLED.get(m[0], m[0]), words)
        numbers = set(_NUMBER.findall(words))
        if numbers:
            known = (self.memory.find(*key, sentence[0]) for key in self.memory.keys("value"))
            texts = [spelled(each.tokens) for each in sentence]
            texts += [str(entry.content) for entry in known if entry]
            numbers -= set(re.findall(r"\d+(?:\.\d+)?", " ".join(texts)))
        return bool(numbers)

    def by_relation(self, formula: Formula, chain: Chain, forms: list[Expr | None]) -> None:
        """What is supposed is no mistake, so what it overrules has to go before it is judged."""
        is_supposed = bool(_SUPPOSES.search(cues.clause(formula, chain)))
        if is_supposed and (other := _OTHER_FORM.match(spelled(formula.tokens).strip())):
            self.memory.hide([("function", other[1])], formula)
        if is_supposed and chain.signs[0].text == "\\to":
            self.memory.hide([("value", forms[0])], formula)
        ops = [RELATIONS[sign.text] for sign in chain.signs]
        sides = tuple(filter(None, forms))
        if len(sides) < len(forms):
            return
        if all(op[0] in "<>!" for op in ops):
            self.by_range(Rel(tuple(ops), sides), formula, chain)
        elif ops == ["="] and is_supposed:
            self.by_equation(sides[0], sides[1], formula)

    def by_range(self, stated: Rel, formula: Formula, chain: Chain) -> None:
        """A case narrows what "let" has set up, but it follows the case before it, as one "let" does another."""
        memory, before = self.memory, cues.sentence(formula)[0]
        is_reason = re.search(r"(?i)\b(since|because|as)\b", cues.clause(formula, chain))
        if cues.role(formula, chain) and not any(isinstance(x, Sym) for x in stated.sides):
            self.overrule(stated, formula)
        if len(stated.free) != 1 or is_reason or _ADDS.search(before):
            return
        (name,) = stated.free
        if {Sym(name), tree.call("abs", Sym(name))} & set(stated.sides):
            keys = [(side, name) for side in RANGES]
            memory.end_cases(keys, formula)
            if re.search(r"(?i)\b(let|now)\b", before) and not cues.is_trailing(formula, chain):
                memory.hide(keys, formula)
        known = memory.find("value", Sym(name), formula)
        value = known and known.content
        if isinstance(value, Expr) and any(_is_violated(x, name, value) for x in stated.links()):
            memory.hide([("value", Sym(name))], formula)

    def by_sign(self, formula: Formula) -> None:
        """As in "Case 2: x is negative"."""
        if sign := cues.sign(formula):
            with suppress(InputError):
                stated = reader.parse(f"{spelled(formula.tokens)} {sign}", "latex").expr
                if not isinstance(stated, Rel):
                    return
                if not (isinstance(stated.sides[0], Sym) and cues.kinds(formula)):
                    self.overrule(stated, formula)

    def overrule(self, stated: Rel, formula: Formula) -> None:
        """A condition that is not kept as a range still ends those that it contradicts."""

        def is_contrary(each: Entry) -> bool:
            return isinstance(each.content, Rel) and are_at_odds(each.content, stated)

        keys = [(side, name) for side in RANGES for name in stated.free]
        self.memory.hide(keys, formula, only=is_contrary)
        for name in stated.free:
            self.memory.add("case", name, Entry(stated, formula, 0, "paragraph"))

    def cases(self, e: Expr, at: Formula) -> set[Rel]:
        """The last such condition of this paragraph on each letter."""
        found = (self.memory.find("case", name, at) for name in e.free)
        return {each.content for each in found if each and isinstance(each.content, Rel)}

    def is_in_a_case(self, e: Expr, at: Formula) -> bool:
        """Does it turn on a sign that such a condition may have settled?"""
        signed = (x for x in e.find(tree.Call) if x.name in ("abs", "sqrt"))
        return any(self.cases(x, at) for x in signed)

    def is_superseded(self, name: str, entry: Entry, at: Formula, subjects: set[str]) -> bool:
        """Is a letter that had a formula beside this one given another, as u is in a second round of parts?"""
        if entry.formula.sentence == at.sentence:
            return False
        for key in self.memory.keys("value"):
            own = [
                x for x in self.memory.entries[key] if x.is_visible(at) and x.content is not None
            ]
            old = [
                x
                for x in own
                if x.order < entry.order or x.formula.sentence == entry.formula.sentence
            ]
            if str(key[1]) == name or not old or _is_numerical(old[-1]):
                continue
            if str(key[1]) in subjects or own[-1].content != old[-1].content:
                return True
        return False

    def by_equation(self, left: Expr, right: Expr, formula: Formula) -> None:
        """A supposition about what is already fixed starts a new example."""
        memory = self.memory
        if isinstance(left, Head) and left.name in ("E", "Var", "SD", "Cov"):
            memory.hide([("law", name) for name in left.free], formula, only=_is_numerical)
            if len(left.free) > 1 and right != tree.ZERO:
                memory.hide([("independent", name) for name in left.free], formula)
        elif not isinstance(left, Sym) and not left.has(Head, tree.Words):
            letters = (left + right).free
            known = {x: e for x in letters if (e := memory.find("value", Sym(x), formula))}
            contents = (e.content for e in known.values() if isinstance(e.content, Expr))
            if letters <= set(known).union(*(each.free for each in contents)):
                memory.hide([("value", Sym(x)) for x in known], formula)

    def by_value(self, letter: Sym, value: Expr | None, entry: Entry) -> None:
        """A letter is given another value, so what came of the old one goes with it."""
        memory, formula = self.memory, entry.formula
        earlier = memory.find("value", letter, formula)
        if earlier and _is_numerical(earlier) and earlier.content != value and not entry.is_guess:

            def is_result(each: Entry) -> bool:
                is_later = each.order > earlier.order and not each.explicit
                return is_later and _is_numerical(each)

            memory.hide(memory.keys("value"), formula, entry.lasts, is_result)
        if value is None or entry.is_guess:
            return

        def excludes(each: Entry) -> bool:
            return isinstance(each.content, Rel) and _is_violated(each.content, letter.name, value)

        memory.hide([(side, letter.name) for side in RANGES], formula, entry.lasts, excludes)
        if value.free and entry.explicit:
            memory.hide([("law", letter.name)], formula, entry.lasts, _is_numerical)
