"""The words that lead from one line of a solution to the next."""

import re

from symbolic.notes.chains import Chain, chains
from symbolic.notes.cues import sentence
from symbolic.notes.formulas import Formula

_CONSEQUENCE = r"so( that)?|hence|therefore|thus|which gives|giving|\\?(implies|iff|(Left|Long)?[Rr]ightarrow)|[⇒⟹⟺⇔]"
_STEP = re.compile(
    r"[\s,.;:]*($|(then|we|now|this|that|which|gives|becomes|i\.e|add|subtract|divide|multiply|expand"
    r"|\w+ing)\b)",
    re.IGNORECASE,
)
# What is done in solving. After any other, such as "replacing", the problem may be a new one.
_ACTION = (
    r"(solv|add|subtract|tak|divid|multiply|expand|simplify|rearrang|collect|combin|group|gather"
    r"|mov|bring|transpos|isolat|cancell?|clear|factor(i[sz])?|distribut|squar|cub|rais|complet|tidy"
    r"|open|reduc|(re)?writ|work|us|apply|continu|exponentiat)"
)
_OTHER_ACTION = re.compile(
    rf"\b(?!({_ACTION}|giv|leav|yield|gett|obtain|follow|remain|result)ing\b|changing sides)\w{{2,}}ing\b",
    re.IGNORECASE,
)
_RESULT = (
    r"((giv|leav|becom|produc)(es?|ing)|(get|obtain|yield|find|mean|read)(s|t?ing)?|have|implies|see"
    r"|(simplifies|reduces|leads|rearranges|expands|equivalent) to|arrive at|left with)"
)
_JOINING = (
    r"(then|now|next|first|finally|we|you|us|it|this|that|which|and|so|is|are|can|must|i\.e|to|from"
    r"|by|on|upon|after|since|if|given|the|equation|inequality|follows|for|cross)"
)
# Words that only lead to a result, perhaps by an act of solving: not "now try" or "this differs from".
_LEADS_ON = re.compile(
    rf"(\W|\b({_JOINING}|{_RESULT})\b)*"
    rf"(({_ACTION}(e|ing)?|changing sides)\b.*(\b{_RESULT}( us| that)?|[,:])[\s,:]*|{_ACTION}ing)?",
    re.IGNORECASE,
)
_ALTERED = re.compile(
    r"\b(instead|in place of|side (only|alone)|without|would|by accident)\b|[@\d] for [@\d]",
    re.IGNORECASE,
)
_OPERATION = re.compile(
    r"\s*((now|then),? )?(add|subtract|divid|multiply)(e|ing)?( both sides| each side| through)?( by)?"
    r" (@|[-−]?[\d.]+)( (to|from|on) (both sides|each side))?"
    r"(:|,? (gives|yields|leaves|to get|we (get|obtain|have|find)))[\s:]*",
    re.IGNORECASE,
)
# After other words, as in "for each of these, solve the equation", each row may be a problem.
_ONE_PROBLEM = re.compile(
    rf"((?-i:\bS)|(^|[.?!])(\W|\b({_JOINING}|let('s)?|will)\b)*\bs)olve"
    r"( th(e|is)( following)? (equation|inequality))?[\s:.]*$",
    re.IGNORECASE,
)
_SEVERAL = re.compile(
    r"\b(each|every|both|all|these|(exercise|question|problem|item|part)s)\b", re.IGNORECASE
)
_LETTER = re.compile(r"([A-Za-z]|\\(?!pi\b)[a-z]+)(_\w|_\{\w+\})?")
# A unit, or a verb of which the formula is the subject.
_QUALIFIED = re.compile(r" +(?!(and|or|so|as|which|giving|hence|thus|therefore)\b)[a-z]")
_UNIT = re.compile(r"[A-Za-z]| *([°¢€£]|\\?%|\([a-z]{1,8}\)|[A-Z][A-Za-z]?[.,;])")


def link_to_last(formula: Formula, chain: Chain, is_adjacent: bool) -> str:
    """How the text comes to it from the relation before, which other statements may part it from.

    "drawn" after an arrow or a word such as "so"; "worked" after "dividing by 2 gives" or the like;
    "row" on a display's next row; "next" if it reads as the next step; and otherwise "listed".
    """
    link = _by_words(formula, chain)
    if link == "drawn" and chain.opens_row and not chain.lead:
        link = "next"  # the "so" before a display leads only to its first row
    if link != "next" or not is_adjacent or chain.lead:
        return link
    return "drawn" if chain.is_drawn else "row" if chain.opens_row else link


def _is_worked_out(formula: Formula) -> bool:
    """A solution gets its letter alone, or the text goes on from it. A list of exercises does neither."""
    sides = (side.text() for chain in chains(formula.tokens) for side in chain.sides)
    goes_on = re.match(rf"[\s,.]*(and )?({_CONSEQUENCE})\b", formula.after, re.IGNORECASE)
    return bool(goes_on) or any(_LETTER.fullmatch(side) for side in sides)


def _is_lone_step(formula: Formula) -> bool:
    """Two rows, with no earlier words or heading that may set them as exercises."""
    is_pair = sum(bool(chain.signs) for chain in chains(formula.tokens)) == 2
    words = re.findall(r"\w+", formula.before.lower().rpartition("solve")[0])
    titles = re.findall(r"\w+", formula.titles)  # a heading may run on into the paragraph
    is_bare = all(word in titles or re.fullmatch(_JOINING, word) for word in words)
    return is_pair and is_bare and not _SEVERAL.search(formula.titles)


def _by_words(formula: Formula, chain: Chain) -> str:
    if _QUALIFIED.match(formula.after) or formula.after.startswith("?"):
        return "listed"
    if not formula.display and _UNIT.match(formula.after):
        return "listed"
    before = f"@ {chain.lead}" if chain.lead else formula.before
    if re.search(rf"@[\s,.;]*(and )?({_CONSEQUENCE})[\s,:]*$", before, re.IGNORECASE):
        return "drawn"
    if _ONE_PROBLEM.search(before) and "@" not in before:
        if _SEVERAL.search(before) or not (
            chain.is_drawn or _is_worked_out(formula) or _is_lone_step(formula)
        ):
            return "listed"
        return "next"  # a later row of the one display that is being solved
    opening = chain.lead or re.split(r"(?i)\bsolv(?:e|ing)\b", sentence(formula)[0])[-1]
    if _OPERATION.fullmatch(opening):
        return "worked"
    if _OTHER_ACTION.search(opening) or _ALTERED.search(opening):
        return "listed"
    if not _LEADS_ON.fullmatch(" ".join(opening.split())):
        return "listed"
    is_apart = re.search(
        r"(@\s*[,;]|\b(or|and|also|but|while|whereas|unlike|not|solve|solving(?!:))|\w\))[\s:]*$",
        before,
        re.IGNORECASE,
    )
    return "next" if _STEP.match(before.rpartition("@")[2]) and not is_apart else "listed"


def claims_one_root(formula: Formula, chain: Chain) -> bool:
    """As in "x = 3 is a solution", which leaves room for others."""
    before, after = sentence(formula)
    is_one = re.search(r"(?i)\b(a|one|another) (\w+ )?(solution|root)\b", f"{before}@{after}")
    is_subject = re.match(r"(,? (and |or )?@)* (works|solves|satisfies)\b", after)
    return not chain.implied and bool(is_one or is_subject)
