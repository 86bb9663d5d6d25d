"""What the words around a formula, and the rest of the document, say about how to read it."""

import re

from flint import fmpq

from symbolic.notes.chains import Chain
from symbolic.notes.formulas import Formula
from symbolic.notes.macros import spelled
from symbolic.notes.numbers import Precision

_FALSE = re.compile(
    r"\b(?:(is|are|was|be|clearly|obviously)\s+(clearly |obviously |not true|not correct)?"
    r"(false|wrong|absurd|incorrect|impossible|nonsense)\b"
    r"|(can)?not (true|correct|hold|the case)|contradict|true or false"
    r"|modul(o|ar)\b|mod\b|(in|to|using) base[ -](\d|two|five|eight|sixteen)|base[ -]\w+ (arithmetic|notation)"
    r"|in (binary|octal|hexadecimal)\b|binary (arithmetic|addition|notation|numbers?|system)"
    r"|boolean (algebra|arithmetic|logic|sum|addition)|gf ?\(\d|accounting notation"
    r"|(wrong|false|incorrect)[\s*_]*[:!][\s*_]*@|(?<=[(\[])(wrong|false|incorrect)[)\]]"
    r"|(correct|fix) (this|these|the following)\b|(?-i:[A-Z][a-z]+)['’]s (answer|working|attempt)\b"
    r"|(?!(this|that|it|which|one|theorem|lemma|rule|law|formula|identity|equation)\b)"
    r"((?-i:[A-Z][a-z]+)|s?he) (claims|claimed|says|said|thinks|believes|argues|writes|wrote)\b"
    r"|taking remainders|remainders (on|when|after|upon)\b"
    r"|tempt|erroneous|mistake|fallac|disprove|counterexample|error in\b|find the error|wrongly|incorrectly"
    r"|(student|pupil|friend|someone|classmate)s? (\w+ )?(writes?|wrote|claims?|says?|argues?|thinks?)\b"
    r"|(never|do not|don't|must not|cannot) (write|say|conclude|claim)\b"
    r"|(check|test|decide|determine|see|ask)\w* (whether|if) @|if @[^.@]*\bwould\b|clock\b"
    r"|(so|hence|thus|therefore) [\w @]{1,30} not (on|lie|satisfy|a (solution|root))\b"
    r"|(bad|poor|sloppy|wrong|incorrect|misuse of) (notation|the equals? sign)"
    r"|mis(concept|read|appl|calculat|us|underst)\w*|pitfall|\btrap\b|blunder|howler"
    r"|bogus|flawed|untrue|myth\b|naively|beware|\bavoid (writing|saying|@)"
    r"|(wrong|false|incorrect) (answer|step|working|statement|claim|equation|identity|rule|idea)"
    r"|(think|believe|assume|expect|guess|suppose)s? (wrongly )?(that )?@[\s,;]*but\b"
    r"|(students|pupils|people|beginners|learners|you|one) (\w+ )?(often|sometimes|might|may)"
    r" (write|think|believe|assume|expect|guess)"
    r"|(students|pupils|people|beginners|learners|children) (\w+ )?(believe|imagine|assume)"
    r"|(suppose|pretend|imagine) (\w+ ){0,3}(moment|argument|instead) (that )?@"
    r"|common (\w+ )?(error|slip|belief))",
    re.IGNORECASE,
)
# A denial that touches the formula is about it, though elsewhere it would be about the story.
_DENIED_BEFORE = re.compile(
    r"(\b(not|never|nor|rather than|instead of|as opposed to)|n['’]t)"
    r"( (have|get|mean|imply|follow|give))?( that)?[\s:*_]*$",
    re.IGNORECASE,
)
_DENIED_AFTER = re.compile(
    r"[\s,:(|*_&—–-]*(which |this |that )?"
    r"(fails\b|(does|do|did|can|will) ?(not|n['’]t) (work|hold|follow|balance|check)"
    r"|(is not|isn['’]t|is never) (true|right|correct|valid|satisfied|so)\b"
    r"|(no|nope|false|wrong|incorrect|not ok)[\s*_]*($|[.!|)&,;]))",
    re.IGNORECASE,
)
_ASKS_WHETHER = re.compile(  # "What is x, if ..." takes its formula as true
    r"\b(Is|Are|Does|Do|Can|Could|Would|Should|Must|Which (is|are|of))\b[^,]*$|^[\s@]*(or\s*)?$"
)
_TRIED = re.compile(
    r"\b(substitut|test(?! statistic)|tr(y|ies|ied)|plug|put|check)\w*", re.IGNORECASE
)
# Here the same words describe what is counted, and not the formula.
_INNOCENT = re.compile(
    r"\b(?:(chance|probability|number|rate|risk) (of|that) (\w+ ){0,4}?"
    r"(mistakes?|errors? in|(is|are) (wrong|false|incorrect))"
    r"|(answer|guess|classif|diagnos|identif|label|transmit|receiv|spel|typ)\w* (\w+ ){0,3}?(wrongly|incorrectly)"
    r"|(wrongly|incorrectly) (answer|guess|classif|diagnos|identif|label|reject|accept|test)"
    r"|(no|two|three|\d+|spelling|typing) mistakes?|false (positive|negative|alarm)"
    r"|(square|cube|\w+th) roots?|(this|that|the|a|general|same|\w+al|\w+ete) setting)",
    re.IGNORECASE,
)
_TO_SOLVE = re.compile(
    r"\b(?:solv(e[sd]?|ing)\b|solutions? (of|to|is|are)\b|equat(e|ing)\b|setting\b|such that\b"
    r"|satisf(y|ies|ying|ied by)\b|roots?\b|for (what|which)\b|find (all\b|the value|@))",
    re.IGNORECASE,
)
_REQUIRED = re.compile(
    r"\b(need(s|ed)?|requir(e[sd]?|ing|ement)|wants?|wish|demand|impose|must|ensure|in order|so that"
    r"|condition|constraint)\b"
    r"(?! to (show|prove|verify|check)| (the|an?) (\w+ )?(identity|formula|fact|result|lemma))",
    re.IGNORECASE,
)
_DESCRIBES = re.compile(
    r"\b(indicators?|mean (zero|0)|zero[ -]mean|cent(e?red)|standardi[sz]ed|standard (normal|units)"
    r"|symmetric|unit variance|uncorrelated|same (distribution|mean|variance))\b",
    re.IGNORECASE,
)
_NUMBERS = {
    word: n for n, word in enumerate(("one", "two", "three", "four", "five", "six", "seven"), 1)
}
_STEPS = {
    "whole|integer|unit|degree|per ?cent|dollar|pound|euro|day|year|person": fmpq(1),
    "tenth": fmpq(1, 10),
    "hundredth|cent|penny": fmpq(1, 100),
    "thousandth": fmpq(1, 1000),
    "half": fmpq(1, 2),
    "five|5": fmpq(5),
    "ten|10": fmpq(10),
    "hundred|100": fmpq(100),
    "thousand|1,?000": fmpq(1000),
}
_FIGURES = re.compile(rf"\b([1-9]|{'|'.join(_NUMBERS)}) ?(s\.? ?f\b|sig(nificant|\.|\b))")
_PLACES = re.compile(rf"\b([1-9]|{'|'.join(_NUMBERS)}) ?(d\.? ?p\b|decimal places?\b)")
_ROUNDED = re.compile(
    r"\b(nearest|round(ed|ing)|rounds? (\w+ ){0,2}(to|off)|decimal places?|(\d ?|\w )d\.? ?p|to \w+ places)\b"
)
_DIRECTED = re.compile(r"\b(round(s|ed|ing)? (\w+ )?(up|down)|truncat\w+)\b")
_VAGUE = re.compile(r"\b(approx\w*|about|around|roughly|nearly|almost)\b")
_FOR_ALL = re.compile(
    r"\bfor (all|every|each|any)( reals?( numbers?)?| values? of| angles?| integers?)?"
    r"\s*(@[\s,]*(and )?)*$",
    re.IGNORECASE,
)
_SOLVED_AFTER = re.compile(
    r"[\s,.]*(for @|(which |this |it )?has (\w+ ){0,2}(solution|root)"
    r"|(which we |and |we )?solv(e|ing)\b|whose (solution|root))",
    re.IGNORECASE,
)
_CONSEQUENCE = r"so( that)?|hence|therefore|thus|which gives|giving|\\?(implies|iff|(Left|Long)?[Rr]ightarrow)|[⇒⟹⟺⇔]"
_STEP = re.compile(
    r"[\s,.;:]*($|(then|we|now|this|that|which|gives|becomes|i\.e|add|subtract|divide|multiply|expand"
    r"|\w+ing)\b)",
    re.IGNORECASE,
)
# A unit, or a verb of which the formula is the subject.
_QUALIFIED = re.compile(r" +(?!(and|or|so|as|which|giving|hence|thus|therefore)\b)[a-z]")
_LET = re.compile(
    r"\b(let|set|put|define|write|where|with|take|taking|suppose|assume|assuming|given|consider|fix|choose)\b",
    re.IGNORECASE,
)
_IF = re.compile(r"\b(if|when|whenever|for|case|at|unless|provided|since|because)\b", re.IGNORECASE)
_TRAILING = re.compile(
    r"@[\s,]*\(?(for( all| every| each| any)?( \w+){0,2}"
    r"|where|whenever|if|when|provided( that)?|with|since|as long as)\s*(@[\s,]*(and )?)*$",
    re.IGNORECASE,
)
_RANGE = re.compile(
    r"\bfor (all |every |each |any )?"
    r"(?P<kind>((positive|(non-?)?negative) )?(integer|real( number)?)|positive|(non-?)?negative)s? $",
    re.IGNORECASE,
)
_INTRODUCES = re.compile(
    r"\b(let|suppose|consider|fix|given|any|a|an)( \w+){0,3} *$", re.IGNORECASE
)
_INDEPENDENT = re.compile(
    r"(?P<denied>(\bnot|n't|\bnever|\bnon|\bwhether|\bunless)\W+(\w+\W+){0,3}?)?"
    r"\b(independent(?! variable\b)|i\.i\.d|iid\b)",
    re.IGNORECASE,
)
_SUPPOSED = re.compile(
    r"\b(if|iff|when|whenever|suppose|assume|assuming|let|set|put|where|given|unless"
    r"|need|want|require|condition|equation|define|hypothesis|must|so that)\b",
    re.IGNORECASE,
)
_CONCLUDES = re.compile(
    r"\b(then|we have|we get|we obtain|hence|thus|therefore|so|gives|yields)\b", re.IGNORECASE
)
_REFERS_BACK = re.compile(r"\b(this|that|it|which|but|however|here|above|mod\w*)\b", re.IGNORECASE)
_SCALE = re.compile(r"(\s*(\\?%|per ?cent|thousand|million|billion|trillion|bn)|[kKM])(?![a-z])")


def _sentence(formula: Formula) -> tuple[str, str]:
    before = re.split(r"[.?!]\s+(?=\S)", formula.before)[-1]
    after = re.split(r"[.?!]\s", formula.after + " ")[0]
    if re.match(r"[\s.]*[A-Z]", after):  # a new sentence speaks of its own formula, if it has one
        opening, own, _ = after.partition("@")
        after = "" if own and not _REFERS_BACK.search(opening) else after
    return before, after


def is_scaled(formula: Formula) -> bool:
    return bool(_SCALE.match(formula.after))


def hypothesis(formula: Formula, chain: Chain) -> str:
    """A word that marks an equation as supposed."""
    clause = _CONCLUDES.split(_sentence(formula)[0])[-1]
    found = _SUPPOSED.search(clause) or _SOLVED_AFTER.match(formula.after)
    return "⇒" if chain.implied else found[0] if found else ""


def role(formula: Formula, chain: Chain) -> str:
    """ "let" for what holds from here on, "if" for a passing case, and "" for what is asserted."""
    clause = chain.lead or _CONCLUDES.split(_sentence(formula)[0])[-1]
    cues = [
        (m.end(), word)
        for word, pattern in (("let", _LET), ("if", _IF))
        for m in pattern.finditer(clause)
    ]
    return max(cues, default=(0, ""))[1]


def is_trailing(formula: Formula, chain: Chain) -> bool:
    return bool(_TRAILING.search(f"@ {chain.lead}" if chain.lead else formula.before[-80:]))


def introduces(formula: Formula) -> bool:
    return bool(
        _INTRODUCES.search(formula.before[-60:])
        or re.match(r" ?(is|be|are|denote)s? (an?|any|the) ", formula.after)
    )


def kinds(formula: Formula) -> list[str]:
    """As in "a positive integer n", or "let n be an integer"."""
    pattern = r"(?<![\w-])((?:positive |non-?negative )?(?:integer|natural number|real number))s?\b"
    found = re.search(rf"{pattern} *$", formula.before) or re.match(
        rf" ?(?:is|be|are) (?:an? |any )?{pattern}", formula.after
    )
    return [found[1]] if found else []


def ranges_over(formula: Formula) -> str:
    """The words of "for negative x" or "for every integer n", as an assumption has them."""
    found = _RANGE.search(formula.before[-60:])
    return found["kind"].lower() if found else ""


def is_other_case(formula: Formula) -> bool:
    """Does it follow "otherwise", so that the case before it is over?"""
    before = _sentence(formula)[0]
    return bool(re.search(r"(^|[,;] ?(and )?)\s*(otherwise|if not)\b", before, re.IGNORECASE))


def says_negative(formula: Formula) -> bool:
    return bool(re.search(r"(?<![\w-])negative (\w+ )?@", "@".join(_sentence(formula))))


def says_exact(formula: Formula) -> bool:
    return bool(re.match(r"[\s,(]*exactly\s*([.,;)]|$)", formula.after))


def is_universal(formula: Formula) -> bool:
    return bool(
        re.search(r"\bfor (all|every|each|any)\b", " ".join(_sentence(formula)), re.IGNORECASE)
    )


def draws_conclusion(formula: Formula) -> bool:
    """ "Let ... Then" and nothing more, so that no other fact can have come in."""
    return bool(
        re.search(r"\b[Ll]et[\s@,]*(and[\s@]*)?[.,;] [Tt]hen( we have)?:?\s*$", formula.before)
    )


def is_conditional(formula: Formula) -> bool:
    """What follows "If ..." is a fact of that case only. "For X ~ ..." opens a case too."""
    return bool(re.match(r"\s*(If|When|For)\b", _sentence(formula)[0]))


def to_solve(formula: Formula) -> str:
    found = _TO_SOLVE.search(_INNOCENT.sub(" ", _sentence(formula)[0]))
    return found[0] if found else ""


def is_being_solved(formula: Formula) -> bool:
    return bool(re.search(r"\bsolv(e|ing)\b", _sentence(formula)[0], re.IGNORECASE))


def link_to_last(formula: Formula, chain: Chain) -> str:
    """ "drawn" after a word such as "so"; "next" if it reads as the next step; and otherwise "listed"."""
    if _QUALIFIED.match(formula.after):
        return "listed"
    before = f"@ {chain.lead}" if chain.lead else formula.before
    if re.search(rf"@[\s,.;]*(and )?({_CONSEQUENCE})[\s,:]*$", before, re.IGNORECASE):
        return "drawn"
    if re.search(r"\bsolve[\s:]*$", before, re.IGNORECASE) and "@" not in before:
        return "next"  # a later row of the one display that is being solved
    is_apart = re.search(
        r"(@\s*[,;]|\b(or|and|also|but|while|whereas|unlike|not|solve)|\w\))[\s:]*$", before, re.I
    )
    return "next" if _STEP.match(before.rpartition("@")[2]) and not is_apart else "listed"


def is_of_any_events(formula: Formula) -> bool:
    """The whole sentence before it is "For any events A and B,"."""
    pattern = r"for (any|all) (two |three )?events( ?@,?)*( and @)?[,:]?( we have)?[\s,:]*$"
    is_ended = not formula.after.strip(" .")[:1].islower()
    return is_ended and bool(re.search(pattern, " ".join(formula.before.split()), re.IGNORECASE))


def is_alternative(formula: Formula, chain: Chain) -> bool:
    """Is it the second of "x = -1 or x = 3"?"""
    before = f"@ {chain.lead}" if chain.lead else formula.before
    return bool(re.search(r"@[\s,]*(or|and)\s*$", before))


def requirement(formula: Formula, chain: Chain) -> str:
    """A word such as "need", after which an equation is a condition on its letters."""
    found = _REQUIRED.search(f"{_sentence(formula)[0]} {chain.lead}")
    return found[0] if found else ""


def describes_variable(formula: Formula) -> str:
    """Words that fix a moment, which we do not turn into a fact."""
    found = _DESCRIBES.search(formula.before)
    return found[0] if found else ""


def defines(formula: Formula) -> bool:
    return bool(
        re.search(r"\b(let|defined?|take|put|constant)\b", _sentence(formula)[0], re.IGNORECASE)
    )


def says_independent(formula: Formula) -> bool:
    said = list(_INDEPENDENT.finditer(formula.before + formula.after[:80]))
    return bool(said) and not any(each["denied"] for each in said)


def sets_up(formula: Formula) -> bool:
    return bool(
        re.match(r"\s*(let|suppose|assume|throughout)\b", _sentence(formula)[0], re.IGNORECASE)
    )


def suspicion(formula: Formula, chain: Chain) -> str:
    """Why the author may not mean it as true."""
    before, after = _sentence(formula)
    found = _FALSE.search(_INNOCENT.sub(" ", f"{before}@ {chain.remark} {after}"))
    if _ASKS_WHETHER.search(before) and re.match(r"[^.!?]*\?", formula.after):
        return "it is a question"
    if re.search(r"\bIs\s*$", before) and re.match(r"\s*(correct|true|right)\?", formula.after):
        return "it is a question"
    if re.search(r"[✗✘❌][\s:*_]*$", re.sub(r"@\s*[✗✘❌]", "@", before)) or re.match(
        r"\s*[✗✘❌]", after
    ):
        return "it is marked with a cross"
    if _DENIED_BEFORE.search(before) or _DENIED_AFTER.match(chain.remark or formula.after):
        return "the text denies it"
    if re.search(r"(\[ \]|[☐□])\s*$", formula.before):
        return "it is one of several options"
    return formula.suspect or (f"the text says '{found[0]}'" if found else "")


def tries_a_point(formula: Formula) -> bool:
    """As in "Testing (0, 0) gives", after which an inequality is as likely to fail as to hold."""
    return bool(_TRIED.search(_sentence(formula)[0]))


def _around(formula: Formula, chain: Chain) -> str:
    before, after = _sentence(formula)
    # The full stops of "3 s.f." and "2 d.p." end no sentence.
    after = formula.after[:24] if re.match(r"[\s(,]*(to )?\d", formula.after) else after
    return f"{before} {chain.remark} {after}".lower()


def says_rounded(formula: Formula, chain: Chain) -> bool:
    """May the decimals that go into it be rounded?"""
    return bool(precision(formula, chain) or re.search(r"\btables?\b", _around(formula, chain)))


def precision(formula: Formula, chain: Chain) -> Precision | None:
    text = _around(formula, chain)
    if _DIRECTED.search(text):
        return Precision(step=fmpq(1) if "whole" in text.split() else None, is_directed=True)
    if figures := _FIGURES.search(text):
        return Precision(True, figures=_NUMBERS.get(figures[1]) or int(figures[1]))
    for names, step in _STEPS.items():
        if re.search(rf"\bnearest ({names})\b(?![ ,-]?(\d|th|hun|mil))", text):
            return Precision(True, step=step)
    if places := _PLACES.search(text):
        return Precision(True, places=_NUMBERS.get(places[1]) or int(places[1]))
    if _ROUNDED.search(text):
        return Precision(True)
    return Precision() if _VAGUE.search(text) else None


def has_remainder(formula: Formula, chain: Chain) -> bool:
    words = r"\b(remainders?|rem|left ?over|to spare|quotient|integer division|r ?[@\d])"
    is_abbreviated = re.match(r"\s*R(em)?\.? ?[@\d]", formula.after)  # no new sentence
    return bool(is_abbreviated or re.search(words, _around(formula, chain)))


def adopts_value(formula: Formula) -> bool:
    """As in "Take π = 22/7"."""
    words = (
        r"\b(tak(e|ing)|us(e|ing)|assum(e|ing)|with|let)( that| the (value|approximation))?:?\s*$"
    )
    return bool(re.search(words, formula.before, re.IGNORECASE))


def names_approximation(formula: Formula, chain: Chain) -> bool:
    words = (
        r"\b(trapez\w+|simpson|stirling|midpoint rule|(euler|newton)\W?s method|tangent line"
        r"|(normal|poisson|linear|binomial|taylor) approximation)"
    )
    return bool(re.search(words, _around(formula, chain), re.IGNORECASE))


def claims_only_solution(formula: Formula, chain: Chain) -> bool:
    """Is it joined by an arrow to what it solves, with no other beside it; or called the only one?"""
    if re.search(r"\b(only|unique|sole) (real )?(solution|root)\b", _around(formula, chain)):
        return True
    text = spelled(formula.tokens) + formula.after[:6]
    words = r"\b(iff|only (if|when)|equivalent(ly| to)|(exactly|precisely) when)\W*$"
    is_implied = chain.implied or bool(re.search(words, _sentence(formula)[0].lower()))
    return is_implied and not re.search(r"\b(or|and|lor|vee)\b|(?<!\\),\s*[^\s,].*=", text)


def quantifies(formula: Formula) -> bool:
    """Is this the x of "for all x", with nothing after it that narrows it?"""
    is_whole = re.match(r"\s*($|[,.:;@)]|and @|we have\b|it holds\b)", formula.after)
    return bool(_FOR_ALL.search(formula.before[-80:]) and is_whole)


def names_function(formula: Formula) -> bool:
    """As in "Write E(L) for the energy", but not "Let E(X) be the mean of X"."""
    meaning = re.match(r" ?(?:for|be|is|denotes?|to (?:be|denote)) (.*)", formula.after)
    usual = r"(the|its) (expect\w+|mean|average)( value)?( of (the \w+ variable |a \w+ variable )?@|[.,])"
    is_introduced = re.search(r"\b(write|let|define|use|where)\s*$", formula.before, re.IGNORECASE)
    return bool(is_introduced and meaning and not re.match(usual, meaning[1]))
