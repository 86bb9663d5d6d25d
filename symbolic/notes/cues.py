"""What the words around a formula, and the rest of the document, say about how to read it."""

import re
from dataclasses import replace

from symbolic.notes.chains import Chain
from symbolic.notes.formulas import Formula

# Here the same words describe what is counted, and not the formula.
INNOCENT = re.compile(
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
    r"\b(for (all |every |each |any )?|(take|consider|fix|choose) (a|any) (?=negative))"
    r"(?P<kind>((positive|(non-?)?negative) )?(integer|whole( number)?|real( number)?)|positive|(non-?)?negative)s?"
    r" (?P<others>(@,? (and )?)*)$",
    re.IGNORECASE,
)
# What may follow a phrase that is complete. Any other word may go on with it, as in "an integer multiple",
# and so does an alternative, as in "positive, negative or zero".
_ENDS_PHRASE = re.compile(
    r"(?![\s,(]*((positive|negative|zero),? )?(or|possibly)\b)"
    r"\s*($|[^\w\s-]|(and|with|whose|such|so|then|we|it|that|which|where|if|in|for|from|between|but"
    r"|not|other|at|the|there|throughout|unless|\w+ing|\w+ than|\w+ by|\w+ to)\b)"
)
_SIGNS = {"positive": "> 0", "negative": "< 0", "nonnegative": ">= 0", "nonpositive": "<= 0"}
_SIGNED = re.compile(
    r"(,? (and )?@)* ?(is|be|are) (an? |any |two )?(?P<sign>(non-?)?(positive|negative))"
    r"( ((?P<whole>integer|whole number)|(real )?number|real|constant)s?)?\b"
)
_INTRODUCES = re.compile(
    r"\b(let|suppose|consider|fix|given|any|every|an?|another)( \w+){0,3} *(@,? (and )?)*$",
    re.IGNORECASE,
)
_DESCRIBED = re.compile(
    r" ?((is|be|are|denote)s? (an?|any|the) |(counts|represents|means|stands for|measures) "
    r"|(has|follows) (an?|the) (\w+ ){1,2}distribution|is (\d|Poisson|binomial|geometric|normal|uniform))"
)
_REASON = re.compile(r"\b(since|because|as) $", re.IGNORECASE)
_SUPPOSED = re.compile(
    r"\b(if|iff|when|whenever|suppose|assume|assuming|let|set|put|where|given|unless"
    r"|need|want|require|condition|equation|define|hypothesis|must|so that)\b",
    re.IGNORECASE,
)
_CONCLUDES = re.compile(
    r"\b(then|we have|we get|we obtain|hence|thus|therefore|so|gives|yields)\b", re.IGNORECASE
)
_REFERS_BACK = re.compile(r"\b(this|that|it|which|but|however|here|above|mod\w*)\b", re.IGNORECASE)


def sentence(formula: Formula) -> tuple[str, str]:
    before = re.split(r"[.?!]\s+(?=\S)", formula.before)[-1]
    after = re.split(r"[.?!]\s", formula.after + " ")[0]
    if re.match(r"[\s.]*[A-Z]", after):  # a new sentence speaks of its own formula, if it has one
        opening, own, _ = after.partition("@")
        after = "" if own and not _REFERS_BACK.search(opening) else after
    return before, after


def hypothesis(formula: Formula, chain: Chain) -> str:
    """A word that marks an equation as supposed."""
    clause = _CONCLUDES.split(sentence(formula)[0])[-1]
    found = _SUPPOSED.search(clause) or _SOLVED_AFTER.match(formula.after)
    return "⇒" if chain.implied else found[0] if found else ""


def is_drawn(formula: Formula, chain: Chain) -> bool:
    """An arrow leads to it, and no word says that it is only supposed."""
    return chain.is_drawn and not hypothesis(formula, replace(chain, implied=False))


def words_of(formulas: list[Formula]) -> str:
    """The sentence of these formulas, with an @ for each."""
    between = (each.after.partition("@")[0] for each in formulas[:-1])
    opening = sentence(formulas[0])[0].rpartition("@")[2]
    ending = re.split(r"(?<!i\.i\.d)(?<=[.?!])\s", formulas[-1].after)[0].partition("@")[0]
    return "@".join((opening, *between, ending))


def clause(formula: Formula, chain: Chain) -> str:
    """The words that lead up to it, since the last "then" or the like."""
    return chain.lead or _CONCLUDES.split(sentence(formula)[0])[-1]


def role(formula: Formula, chain: Chain) -> str:
    """ "let" for what holds from here on, "if" for a passing case, and "" for what is asserted."""
    cues = [
        (m.end(), word)
        for word, pattern in (("let", _LET), ("if", _IF))
        for m in pattern.finditer(clause(formula, chain))
    ]
    return max(cues, default=(0, ""))[1]


def is_trailing(formula: Formula, chain: Chain) -> bool:
    return bool(_TRAILING.search(f"@ {chain.lead}" if chain.lead else formula.before[-80:]))


def is_passing_condition(formula: Formula, chain: Chain) -> bool:
    """It follows "where" in a sentence that states a result, and sets nothing up."""
    is_after_where = re.search(r"\bwhere\s*(@[\s,]*(and )?)*$", chain.lead or formula.before)
    return bool(is_after_where) and not (sets_up(formula) or defines(formula))


def introduces(formula: Formula) -> bool:
    return bool(
        _INTRODUCES.search(formula.before[-60:])
        or (re.search(r"\b(is|denoted by|call it) $", formula.before) and formula.after[:1] == ".")
        or (_DESCRIBED.match(formula.after) and not _REASON.search(formula.before))
        or (re.search(r"\bIf $", formula.before) and formula.after.startswith(" is "))
        or (
            re.search(r"\b(if|when(ever)?) $", formula.before, re.IGNORECASE)
            and _SIGNED.match(formula.after)
        )
    )


def kinds(formula: Formula) -> list[str]:
    """As in "a positive integer n", or "let n be an integer"."""
    if re.search(r"(not|n't|never) (assume|suppose|know)( that)? $", formula.before):
        return []
    if re.match(r"[^.;:]*\b(posi|nega)tive\b[^.;:@]*\brespectively\b", formula.after):
        return []  # each letter has its own words
    if signed := _sign_and_kind(formula):
        return signed
    pattern = r"(?<![\w-])((?:positive |non-?negative )?(?:integer|natural number|real number))s?\b"
    others = r"(?:,? (?:and )?@)*"  # of a list
    found = re.search(rf"{pattern} *(?P<others>(?:@,? (?:and )?)*)$", formula.before)
    if found and _shares_words(formula, found):
        return [found[1]]
    found = re.match(
        rf"{others} ?(?:is|be|are) (?:an? |any |two )?(?:odd |even |non-?zero )?{pattern}",
        formula.after,
    )
    return [found[1]] if found and _ENDS_PHRASE.match(formula.after, found.end()) else []


def _sign_and_kind(formula: Formula) -> list[str]:
    """As in "let x be negative", or "let n be a negative integer"."""
    is_set_up = re.search(r"\b(let|suppose|assume)( that)? (@,? (and )?)*$", formula.before, re.I)
    found = _SIGNED.match(formula.after) if is_set_up else None
    if found is None or not _ENDS_PHRASE.match(formula.after, found.end()):
        return []
    if re.match(r",? (or|and|but|if|for|when)\b(?! (let )?@)", formula.after[found.end() :]):
        return []
    whole = ["integer"] if found["whole"] else []
    return [*whole, _SIGNS[found["sign"].replace("-", "")]]


def sign(formula: Formula) -> str:
    """The "< 0" of "x is negative", whether that is supposed or concluded."""
    found = _SIGNED.match(formula.after)
    return _SIGNS[found["sign"].replace("-", "")] if found else ""


def _shares_words(formula: Formula, words: re.Match[str]) -> bool:
    """The words before a list are not said of a later letter with its own, as in "positive a and b negative"."""
    return not words["others"] or bool(_ENDS_PHRASE.match(formula.after))


def ranges_over(formula: Formula) -> str:
    """The words of "for negative x" or "for every integer n", as an assumption has them."""
    found = _RANGE.search(formula.before[-60:])
    if found is None or not _shares_words(formula, found):
        return ""
    return re.sub("whole.*", "integer", found["kind"].lower())


def is_other_case(formula: Formula) -> bool:
    """Does it follow "otherwise", so that the case before it is over?"""
    words = r"(^|[,;] ?(and )?)\s*(otherwise|if not)\b|\b(if instead|other case)\b|@ is negative"
    return bool(re.search(words, sentence(formula)[0], re.IGNORECASE))


def is_excluded(formula: Formula, chain: Chain) -> bool:
    """As after "unless" or "not", or in a question, where it is no fact."""
    words = (
        r"\b((can)?not( (true|the case|assume|suppose|need|have|take|know))?( that)?|unless|except( \w+)?"
        r"|neither|nor|approximately,?|exclud\w+|reject\w*|(undefined|not defined|fails) (at|for|when|if)"
        r"|no \w+ (with|for|where|when|has)|(check|find|decide) (if|whe\w+)|(?-i:Is))\s*$"
    )
    is_approximate = re.match(r"[\s,(]*approx(imately|\.)\)?[.,;]", formula.after)
    return bool(is_approximate or re.search(words, chain.lead or formula.before, re.IGNORECASE))


def is_side_of_equivalence(formula: Formula, chain: Chain) -> bool:
    """Neither side of "y = ln x if and only if x = e^y" is said to hold."""
    words = r"(iff|if,? and only if|(precisely|exactly|just|only) (when|if))\b"
    return bool(
        re.search(rf"\b{words}[\s,:]*(@,? (and |or )?)*$", chain.lead or formula.before)
        or re.match(rf"[\s,]*{words}", chain.remark or formula.after)
    )


def has_equivalence_arrow(formula: Formula, chain: Chain) -> bool:
    arrows = {"\\iff", "\\Leftrightarrow", "\\Longleftrightarrow", "⇔"}
    return chain.implied and any(token.text in arrows for token in formula.tokens)


def states_range(formula: Formula) -> bool:
    """Does it say which values the claim is made for, as in "for all real a, b" or "for x > 0"?"""
    return bool(re.search(r"\b[Ff]or( \w+){0,3} (@,? (and )?)*$", formula.before[-60:]))


def gives_function(formula: Formula, chain: Chain) -> bool:
    """Do the words put f(x) = ... forward as what f is? Or it may be an equation about an f that we have."""
    words = (
        r"(^\W*(\w\) )?|@,? whe(n|re) |\b(look at|let|define|take|consider|suppose|assume|given|if|for"
        r"|function|curve|by|of|with|and|now|here|form|as|(?<!when )is"
        r"|density|differentiate|integrate|sketch|example)( that)?[\s,:]*)$"
    )
    before = chain.lead or sentence(formula)[0]
    return bool(re.search(words, before, re.IGNORECASE))


def is_line_to_curve(formula: Formula) -> bool:
    """After the y = ... of a tangent, y may be that or the curve."""
    return bool(re.search(r"\b(tangent|normal|asymptote)\b", sentence(formula)[0]))


def is_one_option(formula: Formula, chain: Chain) -> bool:
    """As each of "x < -1 or x > 0" is."""
    before = f"@ {chain.lead}" if chain.lead else formula.before
    either = r"[\s,(]*or(?: else)?"
    return bool(
        re.search(rf"@{either}\s*$", before)
        or re.match(rf"{either} ([@\d-]|zero\b)", formula.after)
    )


def is_restricted(formula: Formula, chain: Chain) -> bool:
    """Do words, or a formula after a comma, say where this formula for a function holds?"""
    words = r"[\s,(]*(for|if|when|whenever|on|over|between|otherwise|elsewhere)\b(?! (all|every|any|each|real)\b)"
    return bool(
        re.match(words, chain.remark or formula.after) or re.match(r"\s*[,(]\s*@", formula.after)
    )


def says_negative(formula: Formula) -> bool:
    return bool(re.search(r"(?<![\w-])negative (\w+ )?@", "@".join(sentence(formula))))


def is_universal(formula: Formula) -> bool:
    return bool(
        re.search(r"\bfor (all|every|each|any)\b", " ".join(sentence(formula)), re.IGNORECASE)
    )


def draws_conclusion(formula: Formula) -> bool:
    """ "Let ... Then" and nothing more, so that no other fact can have come in."""
    return bool(
        re.search(r"\b[Ll]et[\s@,]*(and[\s@]*)?[.,;] [Tt]hen( we have)?:?\s*$", formula.before)
    )


def is_conditional(formula: Formula) -> bool:
    """What follows "If ..." is a fact of that case only. "For X ~ ..." opens a case too."""
    return bool(re.match(r"\s*(If|When|For)\b", sentence(formula)[0]))


def to_solve(formula: Formula) -> str:
    found = _TO_SOLVE.search(INNOCENT.sub(" ", sentence(formula)[0]))
    return found[0] if found else ""


def is_being_solved(formula: Formula) -> bool:
    return bool(re.search(r"\bsolv(e|ing)\b", sentence(formula)[0], re.IGNORECASE))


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
    found = _REQUIRED.search(f"{sentence(formula)[0]} {chain.lead}")
    return found[0] if found else ""


def describes_variable(formula: Formula) -> str:
    """Words that fix a moment, which we do not turn into a fact."""
    found = _DESCRIBES.search(formula.before)
    return found[0] if found else ""


def defines(formula: Formula) -> bool:
    return bool(
        re.search(r"\b(let|defined?|take|put|constant)\b", sentence(formula)[0], re.IGNORECASE)
    )


def sets_up(formula: Formula) -> bool:
    return bool(
        re.match(r"\s*(let|suppose|assume|throughout)\b", sentence(formula)[0], re.IGNORECASE)
    )


def around(formula: Formula, chain: Chain) -> str:
    before, after = sentence(formula)
    # The full stops of "3 s.f." and "2 d.p." end no sentence.
    after = formula.after[:24] if re.match(r"[\s(,]*(to )?\d", formula.after) else after
    return f"{before} {chain.remark} {after}".lower()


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
