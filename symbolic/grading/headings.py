"""What a heading says that its column holds."""

import re

NAMES = ("student", "studentname", "name", "fullname", "yourname", "pupil", "learner", "candidate")
GIVEN_NAMES = ("firstname", "givenname", "forename")
SURNAMES = ("lastname", "surname", "familyname")
IDS = ("studentid", "studentnumber", "candidatenumber", "idnumber", "sisid", "sisuserid", "id")
ADDRESSES = ("emailaddress", "email", "username")
PERSONAL = (*NAMES, *GIVEN_NAMES, *SURNAMES, *IDS, *ADDRESSES)
PAPERS = ("paper", "papernumber", "paperno", "version")
CLASS = "class"  # stands for anything else that a form asks about the student
_SYNONYMS = {
    "fullname": r"(?:pupil|learner|candidate|students)s?(?:full)?name|studentfullname"
    r"|nameof(?:student|pupil)|first(?:name)?(?:and)?(?:last|sur)name|nameandsurname",
    "studentnumber": r"(?:student|pupil|roll|registration|matriculation)(?:id)?(?:no|number)",
    "email": r"(?:school|student|university)email(?:address)?",
    CLASS: r"(?:maths?|tutor|tutorial|teaching|year|lab)?(?:class|group|set|form|section|period"
    r"|teacher|tutor|year|school|campus|house)s?(?:name|code|number|period)?|(?:todays)?date",
}
_NUMBER = r"(?:q(?:uestion)?\.?\s*)?\d{1,3}\b[.):\s]*"
_ASKING = re.compile(
    r"^(?:please)?(?:wh(?:at|o)i?s|which|what|enter|type|write|select|choose)?(?:your)?"
    r"|(?:areyouin|d(?:id|o)youhave|wereyougiven|here|please)$"
)
_REMARK = re.compile(
    r"(?:doyouhave)?(?:any)?(?:other|further|additional|teachers?|your)?"
    r"(?:(?:comments?|notes?|remarks?|feedback|questions)(?:or|and)?)+(?:for(?:me|(?:the|your)\w+))?"
    r"|anythingelse\w*|how(?:confident|sure|hard|difficult|easy|didyoufind|doyoufeel)\w*|confidence"
    r"|(?:show|upload)?(?:your)?workings?(?:out)?"
)
_OF_PART = re.compile(r"\d+[a-z]?(?:marks?|score|points|comments?|feedback|notes?|workings?)")


def heading(cell: str) -> str:
    """Q1 (a) and 1A are both 1a, but 1.1 is not 11."""
    text = re.sub(
        r"(?<=\d)([\W_]+)(?=\d)|[\W_]", lambda x: "." if x[1] else "", cell[:100].casefold()
    )
    return re.sub(r"^(q|question|part)(?=\d)", "", text)


def is_numbered(cell: str) -> bool:
    return bool(re.match(_NUMBER, cell.strip(), re.IGNORECASE))


def _bare(cell: str) -> str:
    """Without a form's number for its question, or an aside in brackets."""
    return heading(re.sub(rf"(?i)^{_NUMBER}|\([^()]*\)", "", cell[:100].strip()))


def _synonym(asked: str) -> str:
    return next((x for x, others in _SYNONYMS.items() if re.fullmatch(others, asked)), "")


def meaning(cell: str) -> str:
    """A form may ask "1. What is your name?", and heads a second column of names "Name2"."""
    own = heading(cell)
    if own in (*PERSONAL, *PAPERS):
        return own
    asked = _ASKING.sub("", _bare(cell))
    if asked == "name" and (aside := re.search(r"\(([^()]*)\)", cell[:100])):
        whose = heading(aside[1]).removesuffix("name") + "name"  # "Name (last)", "Name (teacher)"
        if known := whose if whose in PERSONAL else _synonym(whose):
            return known
    if asked in (*PERSONAL, *PAPERS):
        return asked
    if re.fullmatch(r"\D+\d", asked) and asked[:-1] in PERSONAL:
        return "fullname" if asked[:-1] in NAMES else asked[:-1]
    return _synonym(asked) or own


def is_remark(cell: str) -> bool:
    """It is about an answer or the quiz, as "Q1 mark" and "3. Any comments?" are."""
    is_titled = bool(re.match(rf"(?i){_NUMBER}(?<=[.)] )", cell))  # "2. Score" may be a question
    is_of_part = not is_titled and _OF_PART.fullmatch(heading(cell))
    return bool(is_of_part or _REMARK.fullmatch(_bare(cell)))
