"""A side whose last ! may only end the sentence. That can withhold an alarm, but proves nothing."""

import re

from symbolic.notation.reading.conventions import Convention
from symbolic.notes import sides
from symbolic.notes.sides import Form, Read


def read(text: str, context: sides.Context, is_last: bool) -> Read | str:
    usual, bare = sides.read(text, context), re.sub(r"(?<=[\d}])!+$", "", text)
    if not is_last or bare == text or isinstance(usual, str):
        return usual
    other = sides.read(bare, context)
    if isinstance(other, str):
        return usual
    form = Form(other.forms[0].expr, Convention.EXCLAMATION.supposition, False)
    return usual._replace(forms=(*usual.forms, form))
