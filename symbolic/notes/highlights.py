"""A box, a colour or a brace around a sum, which a reader may or may not take for brackets."""

import re

_OPENS = re.compile(
    r"\\(?:boxed|underbrace|overbrace|textcolor\s*\{[^{}]*\})\s*\{|\{\s*\\color\s*\{[^{}]*\}"
    # Bare braces print as nothing.
    r"|(?:^|(?<=[-+=&*/(])|(?<=\\times)|(?<=\\cdot)|(?<=\\div))\s*\{(?!\s*(?:\||\\l(?:eft|vert)))"
)
_STACKED = re.compile(r"\\(?:over|choose|atop)(?![a-z])")
_BINDS_BEFORE = re.compile(r"(\\(times|cdot|div)|[-*/\d)]|(?<![a-zA-Z\\])[a-z])\s*$")
_BINDS_AFTER = re.compile(r"\s*(\\(times|cdot|div)(?![a-z])|[*/^(!\w])")
_LABEL = re.compile(r"\s*[_^]\s*(\{(?:[^{}]|\{[^{}]*\})*\}|\\[a-zA-Z]+|.)")


def _end_of_sum(text: str, start: int) -> int | None:
    """Where the group that is open at `start` ends, if it holds several terms and no relation."""
    depth, is_sum = 0, False
    for mark in re.compile(r"[-+=(){}\[\]]").finditer(text, start):
        depth += (mark[0] in "([{") - (mark[0] in ")]}")
        if depth < 0:
            return mark.end() if is_sum else None
        if not depth and mark[0] == "=":
            return None
        is_sum |= not depth and mark[0] in "+-" and bool(text[start : mark.start()].strip())
    return None


def may_group(text: str) -> bool:
    r"""As in 2 \cdot \boxed{3 + 4}, which is 14 or 10."""
    for opening in _OPENS.finditer(text):
        end = _end_of_sum(text, opening.end())
        if end is None or _STACKED.search(text, opening.end(), end):
            continue
        if "brace" in opening[0] and (label := _LABEL.match(text, end)):
            end = label.end()
        if _BINDS_BEFORE.search(text[: opening.start()]) or _BINDS_AFTER.match(text, end):
            return True
    return False
