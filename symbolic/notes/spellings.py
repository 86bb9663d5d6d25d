"""Sides that have a second reading: an argument that may end sooner, or a ! that may end the sentence."""

import re

from symbolic.notation.reading.conventions import Convention
from symbolic.notes import sides
from symbolic.notes.sides import Form, Read

_LETTER = r"(?:[a-z]|\\(?:alpha|beta|theta|(?:var)?phi|omega|pi)(?![a-z]))"
_ARGUMENT = re.compile(  # with no brackets, up to a factor that is seldom meant as part of it
    r"\\(?:(?:arc)?(?:sin|cos|tan|sec|csc|cot)h?|ln|log)(?![a-z])(?:\s*[_^]\s*(?:\w|\{[^{}]*\}))?"
    rf"(?:\s*(?:\d+(?!\d)|(?P<last>{_LETTER})))+?(?:\s|\\[,;: ])*"
    r"(?=(?:e|\\mathrm\s*\{e\})\s*\^|[a-z]\s*(?:'|\^\{?\\prime)|(?P=last))"
)


def _by_arguments(text: str, context: sides.Context) -> Read | str:
    r"""\cos x e^x and \cos y y' are likelier to be products than cosines of products."""
    long = sides.read(text, context)
    short = sides.read(_ARGUMENT.sub(r"\g<0> \\cdot ", text), context)
    if isinstance(long, str) or isinstance(short, str) or short == long:
        return long
    ways = (
        (short, "the argument ends before the next factor"),
        (long, Convention.LONG_ARGUMENT.supposition),
    )
    forms = (
        form._replace(supposed=" and ".join(filter(None, (supposed, form.supposed))))
        for side, supposed in ways
        for form in side.forms
    )
    return long._replace(forms=tuple(forms))


def read(text: str, context: sides.Context, is_last: bool) -> Read | str:
    """A ! that ends the sentence can withhold an alarm, but proves nothing."""
    usual, bare = _by_arguments(text, context), re.sub(r"(?<=[\d}])!+$", "", text)
    if not is_last or bare == text or isinstance(usual, str):
        return usual
    other = sides.read(bare, context)
    if isinstance(other, str):
        return usual
    form = Form(other.forms[0].expr, Convention.EXCLAMATION.supposition, False)
    return usual._replace(forms=(*usual.forms, form))
