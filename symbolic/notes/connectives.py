"""The words that lead from one line of a solution to the next."""

import re
from dataclasses import replace

from symbolic.notes.chains import Chain, chains
from symbolic.notes.cleaning import cleaned
from symbolic.notes.cues import sentence
from symbolic.notes.formulas import Formula
from symbolic.notes.gaps import without_step_rows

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
_TASK = re.compile(r"\b(solve for|find) @[\s:.]*$", re.IGNORECASE)
_SET_WORK = re.compile(
    r"\b(exercise|question|problem|homework|practice|quiz|(work)?sheet|assignment|midterm|(test|exam)s?\b)"
)
_SOLUTION = re.compile(r"^\W*(Solve @\W*)?Solution[\s*_]*[.:][\s*_]*(We have[\s:]*)?$")
_LETTER = re.compile(r"([A-Za-z]|\\(?!pi\b)[a-z]+)(_\w|_\{\w+\})?")
# A unit, or a verb of which the formula is the subject.
_QUALIFIED = re.compile(r" +(?!(and|or|so|as|which|giving|hence|thus|therefore)\b)[a-z]")
_UNIT = re.compile(r"[A-Za-z]| *([°¢€£]|\\?%|\([a-z]{1,8}\)|[A-Z][A-Za-z]?[.,;])")


def link_to_last(formula: Formula, chain: Chain, is_adjacent: bool) -> str:
    """How the text comes to it from the relation before, which other statements may part it from.

    "drawn" after an arrow or a word such as "so"; "worked" after "dividing by 2 gives" or the like;
    "row" on a display's next row; "next" if it reads as the next step; and otherwise "listed".
    """
    if chain.opens_row and _SOLUTION.search(formula.before):
        formula = replace(formula, before="")  # the label only says that working follows
    link = _by_words(formula, chain)
    if link == "drawn" and chain.opens_row and not chain.lead:
        link = "next"  # the "so" before a display leads only to its first row
    is_bare_row = chain.opens_row and not (chain.lead or chain.is_drawn)
    if is_bare_row and _may_be_exercises(formula):
        return "listed"
    if link != "next" or not is_adjacent or chain.lead:
        return link
    return "drawn" if chain.is_drawn else "row" if chain.opens_row else link


def _is_answer(chain: Chain) -> bool:
    """A letter stands alone, as in x = 5, and is on no other side, as it is in x = 3x - 8."""
    letters = [side for side in chain.sides if _LETTER.fullmatch(side.text())]
    spelling = [token.text for side in chain.sides for token in side.solid()]
    return bool(chain.signs) and any(spelling.count(x.solid()[0].text) == 1 for x in letters)


def _is_worked_out(formula: Formula) -> bool:
    """Unlike a list of exercises, it names a step, reaches an answer or leads to a formula."""
    goes_on = re.match(rf"[\s,.]*(and )?({_CONSEQUENCE})[\s,:]*@", formula.after, re.IGNORECASE)
    tokens = cleaned(formula.tokens)
    names_step = len(without_step_rows(tokens)) < len(tokens)
    return bool(goes_on) or names_step or any(map(_is_answer, chains(formula.tokens)))


def _is_lone_step(formula: Formula) -> bool:
    """Two equations, with no labels, and no words or question that may set them as exercises."""
    if any(token.text == "\\tag" for token in formula.tokens) or "?" in formula.after:
        return False
    signs = [sign.text for chain in chains(formula.tokens) for sign in chain.signs]
    words = re.findall(r"\w+", re.split(r"\b(?:solve|find)\b", formula.before.lower())[0])
    titles = re.findall(r"\w+", formula.titles)  # a heading may run on into the paragraph
    is_bare = all(word in titles or re.fullmatch(_JOINING, word) for word in words)
    return signs == ["=", "="] and is_bare


def _may_be_exercises(formula: Formula) -> bool:
    """Its rows are not worked out, and a task or a heading may set each of them."""
    is_task = _TASK.search(formula.before) or _ONE_PROBLEM.search(formula.before)
    is_set = formula.may_be_task or _SET_WORK.search(formula.titles)
    return bool(is_set or (is_task and not _is_lone_step(formula))) and not _is_worked_out(formula)


def _by_words(formula: Formula, chain: Chain) -> str:
    if _QUALIFIED.match(formula.after) or formula.after.startswith("?"):
        return "listed"
    if not formula.display and _UNIT.match(formula.after):
        return "listed"
    before = f"@ {chain.lead}" if chain.lead else formula.before
    if re.search(rf"@[\s,.;]*(and )?({_CONSEQUENCE})[\s,:]*$", before, re.IGNORECASE):
        return "drawn"
    if _ONE_PROBLEM.search(before) and "@" not in before:
        if _SEVERAL.search(before):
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
