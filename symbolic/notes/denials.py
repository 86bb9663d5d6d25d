"""Words which show that a formula is not put forward as true."""

import re

from symbolic.notes.chains import Chain
from symbolic.notes.cues import INNOCENT, sentence
from symbolic.notes.formulas import Formula

_FALSE = re.compile(
    r"\b(?:(is|are|was|be|clearly|obviously)\s+(clearly |obviously |not true|not correct)?"
    r"(false|wrong|absurd|incorrect|impossible|nonsense)\b"
    r"|(can)?not (true|correct|hold|the case)|contradict|true or false"
    r"|modul(o|ar)\b|mod\b|accounting notation|characteristic (\d|two|three|@)|xor\b|bitwise"
    r"|spot the|(the|a|his|her) (slip|lie)\b|refute|odd one out|sometimes,? or never|matchstick"
    r"|(tick|circle|ring|underline|cross out|mark) (the|this|these|each|all|any|which)\b"
    r"|(insert|put|add|place) (\w+ ){0,3}(brackets|parentheses)|make (\w+ ){1,2}(true|correct)"
    r"|(?-i:[A-Z][a-z]+(?<!We)(?<!You)) (got|gets|answered|answers|calculates|calculated|works out) (that )?@"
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
_OTHER_ARITHMETIC = re.compile(
    r"\b((in|to|using) base[ -](?!10\b|ten)(\d|two|three|five|eight|twelve|sixteen)"
    r"|base[ -](?!10\b|ten)\w+ (arithmetic|notation)"
    r"|in (binary|octal|hexadecimal)\b|binary (arithmetic|addition|notation|numbers?|system)"
    r"|boolean (algebra|arithmetic|logic|sum|addition)|gf ?\(\d)",
    re.IGNORECASE,
)
_CALLED_FALSE = re.compile(r"\b(false|wrong|not true|not the case) that[\s:]*$", re.IGNORECASE)
_ASKED_AFTER = re.compile(  # the next sentence asks about it, with no formula of its own
    r"[\s.,]*((Is|Was|Are|Were) (\w+ ){1,2}(right|correct|wrong)|Do you agree"
    r"|(What|Where|Why|How) (did|has|does|went) )[^.@]*\?"
)
# A denial that touches the formula is about it, though elsewhere it would be about the story.
_DENIED_BEFORE = re.compile(
    r"(\b(not|never|nor|rather than|instead of|as opposed to)|n['’]t)"
    r"( (have|get|mean|imply|follow|give))?( that)?[\s:*_]*$",
    re.IGNORECASE,
)
_DENIED_AFTER = re.compile(
    r"[\s,:?(|*_&—–-]*(which |this |that )?"
    r"(fails\b|(does|do|did|can|will) ?(not|n['’]t) (work|hold|follow|balance|check)"
    r"|(is not|isn['’]t|is never) (true|right|correct|valid|satisfied|so)\b"
    r"|(no|nope|false|wrong|incorrect|not ok)[\s*_]*($|[.!|)&,;]))",
    re.IGNORECASE,
)
_ASKS_WHETHER = re.compile(  # "What is x, if ..." takes its formula as true
    r"\b(Is|Are|Does|Do|Can|Could|Would|Should|Must|Which (is|are|of))\b[^,]*$|^[\s@]*(or\s*)?$"
)
_DEAD_END = re.compile(
    r"[\s.,]*[^.]*\b(no (real )?(solution|root)s?|no values? of|solution set is empty|inconsistent"
    r"|extraneous|spurious|not a (solution|root)|(reject|discard) (it|this (root|value|solution)))\b",
    re.IGNORECASE,
)
_TRIED = re.compile(
    r"\b(substitut|test(?! statistic)|tr(y|ies|ied)|plug|put|check)\w*", re.IGNORECASE
)


def suspicion(formula: Formula, chain: Chain) -> str:
    """Why the author may not mean it as true."""
    before, after = sentence(formula)
    found = _FALSE.search(INNOCENT.sub(" ", f"{before}@ {chain.remark} {after}"))
    if _ASKS_WHETHER.search(before) and re.match(r"[^.!?]*\?", formula.after):
        return "it is a question"
    if _ASKED_AFTER.match(formula.after):
        return "the text asks about it"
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


def against_verdict(formula: Formula, chain: Chain) -> str:
    """Why even a proof would not be of what the author says."""
    before, after = sentence(formula)
    if _CALLED_FALSE.search(before):
        return "the text denies it"
    found = _OTHER_ARITHMETIC.search(f"{before}@ {chain.remark} {after}")
    has_log = any("log" in side.text() for side in chain.sides)
    return f"the text says '{found[0]}'" if found and not has_log else ""


def arithmetic_of_section(formula: Formula) -> str:
    """The words of a heading under which 1 + 1 need not be 2."""
    others = r"\b((modular|clock) arithmetic|number bases|(integer|floor) division)"
    found = _OTHER_ARITHMETIC.search(formula.titles) or re.search(others, formula.titles)
    return found[0] if found else ""


def is_dead_end(formula: Formula) -> bool:
    """Does the text go on to say that there is no solution, or that a root is dropped?"""
    return bool(_DEAD_END.match(formula.after))


def tries_a_point(formula: Formula) -> bool:
    """As in "Testing (0, 0) gives", after which an inequality is as likely to fail as to hold."""
    return bool(_TRIED.search(sentence(formula)[0]))
