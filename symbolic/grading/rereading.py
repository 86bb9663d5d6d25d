"""Working is read again in each other way that it may be meant. A fault must stand in them all."""

import re
from contextlib import suppress

from symbolic.expr.tree import Expr, Rel, Solutions
from symbolic.grading import brackets, numerals, products, remarks
from symbolic.grading.conventions import has_odd_root_of_negative
from symbolic.grading.doubts import (
    BOTH_SIGNS,
    DECIMAL_COMMA,
    REAL_ROOT,
    respellings,
    with_real_roots,
)
from symbolic.grading.explaining import GIVEN
from symbolic.grading.findings import RIGHT, UNCLEAR, WIDENS, WRONG, Finding
from symbolic.grading.judge import Key
from symbolic.grading.lines import AFTER_UNREAD, Judged, Marker
from symbolic.grading.reading_lines import (
    Typed,
    grouped,
    other_readings,
    side_by_side,
    typed_lines,
)
from symbolic.grading.shapes import is_inequality
from symbolic.grading.statements import FAILURES, IS_RIGHT, UNDECIDED
from symbolic.grading.typed import with_plain_signs
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.search.tactics import approximately
from symbolic.workers import clock

_TWO_THINGS = Finding(
    UNCLEAR, "It may be two things side by side: join them by 'or' or 'and', or give each a line."
)
_UNCONFIRMED = Finding(UNCLEAR, "It checks or rejects a root, and could not be confirmed.")


def _respelled(texts: list[str], at: int, assumed: Assumptions, is_fixed: bool) -> list[str] | None:
    """With brackets or a spelling that make a line right: in it, or in the problem if that is just above."""
    for place in (1, 0) if at == 1 and not is_fixed else (at,):
        group = grouped(texts[place:])[0]
        text = " \n".join(group)
        forms = dict.fromkeys((re.sub(*BOTH_SIGNS, text), text))
        bracketed = (each for form in forms for each in brackets.spellings(form))
        for spelling in (*bracketed, *respellings(text)):
            meant = [*texts[:place], *spelling.split(" \n"), *texts[place + len(group) :]]
            if len(meant) != len(texts):
                continue
            lines = typed_lines(meant, assumed)
            if not isinstance(lines[place], Typed):
                continue
            if Marker(lines, assumed).up_to(at + 1)[at].finding.status == RIGHT:
                return meant
    return None


def _is_the_question(first: Expr | None, key: Key | None) -> bool:
    """A first line that comes to the key is meant as it is typed: 20-8/4, where the key is 18."""
    if key is None or first is None or isinstance(first, Rel) or isinstance(key.expr, Solutions):
        return False
    with suppress(*FAILURES):
        return key.holds(first, "=", key.expr)
    return False


def _but_for_spelling(
    texts: list[str], found: list[Judged], assumed: Assumptions, key: Key | None
) -> list[Judged]:
    """x = 1±√5/2 may be (1±√5)/2, unless the student goes on from it as it is typed."""
    meant, other = texts, found
    for at in range(len(texts)):
        if other[at].finding.status != WRONG:
            continue
        is_fixed = at == 1 and _is_the_question(found[0].reading, key)
        if better := _respelled(meant, at, assumed, is_fixed):
            meant, other = better, Marker(typed_lines(better, assumed), assumed).judged()
    if sum(each.is_fault for each in other) >= sum(each.is_fault for each in found):
        return found
    amended, supposed = [], ""
    for at, (own, new) in enumerate(zip(found, other, strict=True)):
        if meant[at] != texts[at]:
            supposed = f"line {at + 1} means {meant[at].lstrip('= ')}"
        if supposed and own.is_fault != new.is_fault:
            said = f"It is wrong {'unless' if own.is_fault else 'if'} {supposed}."
            own = own._replace(finding=Finding(UNCLEAR, said), is_fault=False)
        amended.append(own)
    return amended


def _but_for_gaps(texts: list[str], found: list[Judged], assumed: Assumptions) -> list[Judged]:
    """No fault may rest on reading two things as one, so such a line is left unread."""
    doubtful = [
        at
        for at in side_by_side(texts)
        if found[at].reading is not None and any(each.is_fault for each in found[at:])
        if at == 0 or found[at].finding.status != RIGHT or found[at].finding == GIVEN
    ]
    if not doubtful:
        return found
    lines = typed_lines(texts, assumed)
    for at in doubtful:
        lines[at] = _TWO_THINGS
    amended = []
    for own, other in zip(found, Marker(lines, assumed).judged(), strict=True):
        is_new_fault = other.is_fault and not own.is_fault
        amended.append(Judged(AFTER_UNREAD, other.reading) if is_new_fault else other)
    return amended


def _is_step(text: str, line: Typed | Finding) -> bool:
    """Is its opening = read as "so"?"""
    is_relation = isinstance(line, Typed) and isinstance(line.expr, Rel) and not line.goes_on
    return is_relation and text.startswith("=")


def _with_lists(
    texts: list[str], found: list[Judged], assumed: Assumptions
) -> tuple[list[str], list[Judged]]:
    """x = 2,3 may hold a decimal comma. It is read as a list only where that is proved right."""
    unread = [at for at, each in enumerate(found) if each.reading is None and "=" in texts[at]]
    places = [at for at in unread if re.search(DECIMAL_COMMA[0], texts[at])]
    if not places:
        return texts, found
    meant = [re.sub(DECIMAL_COMMA[0], ", ", x) if at in places else x for at, x in enumerate(texts)]
    other = Marker(typed_lines(meant, assumed), assumed).judged()
    is_right = all(other[at].finding == IS_RIGHT for at in places)
    return (meant, other) if is_right else (texts, found)


def _with_numerals(
    texts: list[str], found: list[Judged], assumed: Assumptions
) -> tuple[list[str], list[Judged]]:
    """Lines with 0.333... or 2 1/2 are read only where that makes them right, and no other wrong."""
    for spell in numerals.SPELLINGS:
        meant = [
            x if own.reading is not None else spell(x) for x, own in zip(texts, found, strict=True)
        ]
        if meant == texts:
            continue
        other = Marker(typed_lines(meant, assumed), assumed).judged()
        is_right = all(
            x.finding.status == RIGHT for a, b, x in zip(texts, meant, other, strict=True) if a != b
        )
        if is_right and all(
            own.is_fault >= x.is_fault for own, x in zip(found, other, strict=True)
        ):
            texts, found = meant, other
    return texts, found


def _with_remarks(
    texts: list[str], found: list[Judged], assumed: Assumptions
) -> tuple[list[str], list[Judged]]:
    """Lines with (reject) or LHS are read only where that makes them right, and no other wrong."""
    above = [each.reading for each in found]
    meant = [
        remarks.without_rejected(remarks.with_sides(x, above[:at])) if above[at] is None else x
        for at, x in enumerate(texts)
    ]
    places = [at for at, text in enumerate(texts) if meant[at] != text]
    if not places:
        return texts, found
    other = Marker(typed_lines(meant, assumed), assumed).judged()
    is_right = all(
        other[at].finding.status == RIGHT
        and other[at].finding != GIVEN
        and remarks.rejects_only_roots(texts[at], above[:at], assumed.scope)
        for at in places
    )
    if not is_right or any(x.is_fault > own.is_fault for own, x in zip(found, other, strict=True)):
        return texts, [Judged(_UNCONFIRMED) if at in places else x for at, x in enumerate(found)]
    for at in places:
        if (e := other[at].reading) is not None and is_inequality(e):  # it is not the answer
            other[at] = other[at]._replace(is_check=True)
    return meant, other


def _marked(
    lines: list[Typed | Finding], assumed: Assumptions, is_about_sizes: bool
) -> list[Judged]:
    marker = Marker(lines, assumed)
    marker.is_about_sizes = is_about_sizes
    return marker.judged()


def _but_for_sign(
    texts: list[str], found: list[Judged], assumed: Assumptions, key: Key | None
) -> list[Judged]:
    """c = √34 after c^2 = 34 loses no root that is wanted, if the key is one positive number."""
    if key is None or key.expr.free or isinstance(key.expr, Solutions):
        return found
    if not any(each.is_fault for each in found) or (approximately(key.expr) or 0) <= 0:
        return found
    others = _marked(typed_lines(texts, assumed), assumed, is_about_sizes=True)
    pairs = zip(found, others, strict=True)
    return [other if own.is_fault and not other.is_fault else own for own, other in pairs]


def _but_for_roots(texts: list[str], found: list[Judged], assumed: Assumptions) -> list[Judged]:
    """x = y^(1/3) follows from x^3 = y, for a student who takes the power for a cube root."""
    if not any(each.is_fault for each in found):
        return found
    lines = typed_lines(texts, assumed)
    meant = [x._replace(expr=with_real_roots(x.expr)) if isinstance(x, Typed) else x for x in lines]
    if meant == lines:
        return found
    # One who writes (-8)^(2/3) means the real root, and is not helped by "it is undefined".
    is_meant = any(isinstance(x, Typed) and has_odd_root_of_negative(x.expr) for x in lines)
    amended = []
    for own, other in zip(found, Marker(meant, assumed).judged(), strict=True):
        is_wider = own.finding.status == WIDENS and other.finding.status == RIGHT
        if is_wider or (own.is_fault and not other.is_fault):
            said = f"It is wrong unless {REAL_ROOT}."
            own = own._replace(finding=Finding(UNCLEAR, said), is_fault=False)
        elif is_meant and own.is_fault:
            own = own._replace(finding=other.finding)
        amended.append(own)
    return amended


def _in_each_reading(
    texts: list[str], assumed: Assumptions, key: Key | None = None
) -> list[Judged]:
    found = Marker(typed_lines(texts, assumed), assumed).judged()
    texts, found = _with_lists(texts, found, assumed)
    texts, found = _with_numerals(texts, found, assumed)
    texts, found = _with_remarks(texts, found, assumed)
    found = _but_for_spelling(texts, found, assumed, key)
    found = _but_for_gaps(texts, found, assumed)
    found = _but_for_sign(texts, found, assumed, key)
    for supposed, lines, is_likelier, is_about_sizes in other_readings(texts, assumed):
        if not any(each.is_fault for each in found):
            break
        doubt = Finding(UNCLEAR, f"It is wrong unless {supposed}.")
        is_reread = False
        for at, other in enumerate(_marked(lines, assumed, is_about_sizes)):
            if found[at].is_fault and not other.is_fault and other.reading is not None:
                found[at] = found[at]._replace(finding=doubt, is_fault=False)
                is_reread = True
            elif is_reread and found[at].finding.status == WIDENS and other.finding.status == RIGHT:
                found[at] = other  # it lets in only what the reading that was not meant had lost
            elif found[at].is_fault and other.is_fault:
                # It is wrong either way: name the fault under the reading that the student meant.
                is_meant = is_likelier or is_reread or _is_step(texts[at], lines[at])
                found[at] = other if is_meant else found[at]
    return _but_for_roots(texts, found, assumed)


def _settled_line(texts: list[str], found: list[Judged], assumed: Assumptions) -> int | None:
    """The first fault, if it is found again with every search up to its line run to the end."""
    at, overruns = next(at for at, each in enumerate(found) if each.is_fault), clock.state.overruns
    is_fault = Marker(typed_lines(texts, assumed), assumed).up_to(at + 1)[at].is_fault
    return at if is_fault and clock.state.overruns == overruns else None


def judged_lines(texts: list[str], assumed: Assumptions, key: Key | None = None) -> list[Judged]:
    """A search that was cut short may have been the one that shows a line right."""
    texts = products.spaced(list(map(with_plain_signs, texts)), assumed.names)
    for _ in range(2):  # the second try has the first one's caches
        overruns = clock.state.overruns
        found = _in_each_reading(texts, assumed, key)
        if clock.state.overruns == overruns or not any(each.is_fault for each in found):
            return found
    settled = _settled_line(texts, found, assumed)
    return [
        each._replace(finding=UNDECIDED, is_fault=False)
        if each.is_fault and at != settled
        else each
        for at, each in enumerate(found)
    ]
