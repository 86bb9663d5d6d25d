"""What Moodle and Canvas share: how each part is answered online, and what it needs to stand alone."""

import itertools
import random
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache, partial
from typing import NamedTuple

from symbolic.expr import tree
from symbolic.expr.evaluate import rational
from symbolic.expr.tree import Expr
from symbolic.grading import precision
from symbolic.grading.findings import WRONG
from symbolic.grading.keys import Part
from symbolic.grading.mark import key_of, marked
from symbolic.grading.precision import Precision
from symbolic.grading.several import described
from symbolic.notation.prose import Emphasis, Prose, Strong
from symbolic.numeric import digits
from symbolic.pages import model as m
from symbolic.worksheets.asking import is_percentage, is_proportion, said
from symbolic.worksheets.instructions import speaks_of_form
from symbolic.worksheets.posed import Posed, Task
from symbolic.worksheets.slips import wrong_answers
from symbolic.worksheets.text import labelled

PLACES = 4  # Canvas rounds what a student types to so many
MOST_DIGITS = 12  # both keep numbers as doubles
DISTRACTORS, TRIES = 3, 16
_NO_PERCENTAGE = "This box takes no percentage: 25% is 0.25. "


class Group(NamedTuple):
    """The variants of one question."""

    title: str
    variants: list[Posed]


def groups(papers: list[list[Posed]]) -> list[Group]:
    columns = ({id(each): each for each in column} for column in zip(*papers, strict=True))
    distinct = (list(column.values()) for column in columns)
    return [Group(f"{i}. {variants[0].title}", variants) for i, variants in enumerate(distinct, 1)]


class Number(NamedTuple):
    """The answer times 10^shift is asked for, to so many places."""

    value: Decimal
    places: int
    shift: int
    is_exact: bool
    advice: m.Paragraph
    span: tuple[Decimal, Decimal] | None = None  # of the right answers, where the question fixes it

    @property
    def rounded(self) -> Decimal:
        return round(self.value, self.places)


def _scaling(shift: int, ending: str) -> Prose:
    verb, power = "Multiply" if shift > 0 else "Divide", tree.Num(10) ** abs(shift)
    return (verb, " your answer by ", power, ending) if shift else ()


def _is_exact(answer: Expr, places: int) -> bool:
    exact = rational(answer)
    return exact is not None and (exact * tree.Num(10).value ** places).q == 1


def _usual(answer: Expr, most_places: int, has_rule: bool) -> Number:
    """With enough places to show three digits, and to tell 7.000076 from 7."""
    value, is_exact = Decimal(digits.decimal(answer, 20)), partial(_is_exact, answer)
    first = value.adjusted() if value else 0
    places, last = max(PLACES, 2 - first), MOST_DIGITS - 1 - first
    while (
        places < last and not is_exact(places) and round(value.scaleb(places)) % 1000 in (0, 1, 999)
    ):
        places += 1
    places = min(places, last) if first > 0 and not (is_exact(0) and first < 15) else places
    shift = places - PLACES if not 0 <= places <= most_places else 0
    text = f"Type a decimal, not a fraction, correct to {places - shift} decimal places if it is not exact."
    if has_rule:
        text = f"This box takes only decimals: type yours in full, or else keep {places - shift} places."
    advice = m.Paragraph((*_scaling(shift, " first. "), text))
    return Number(value.scaleb(shift), places - shift, shift, is_exact(places), advice)


def _exact(answer: Expr, most_places: int) -> Number | None:
    """Only a decimal that ends can be typed exactly."""
    value = Decimal(digits.decimal(answer, 20)).normalize()
    places = max(-int(value.as_tuple().exponent), 0)
    if not _is_exact(answer, places) or value.adjusted() + places >= MOST_DIGITS:
        return None
    shift = places - PLACES if places > most_places else 0
    advice = m.Paragraph((*_scaling(shift, " first. "), "Type the exact value, as a decimal."))
    return Number(value.scaleb(shift), places - shift, shift, True, advice)


def _rounded(answer: Expr, wanted: Precision, most_places: int) -> Number:
    found = precision.rounding(answer, wanted)
    is_huge = found.places < 0 and found.value.adjusted() >= MOST_DIGITS
    shift = found.places - PLACES if is_huge or found.places > most_places else 0
    advice: Prose = (f"Type a decimal, not a fraction, correct {wanted.words}.",)
    if wanted.digits < 0:  # a comma may be taken for a decimal point
        advice = (f"Type only digits, correct {wanted.words}.",)
    if shift:
        advice = (f"Round {wanted.words}. ", *_scaling(shift, ", and type that as a decimal."))
    value, low, high = (x.scaleb(shift) for x in found[:3])
    return Number(value, found.places - shift, shift, False, m.Paragraph(advice), (low, high))


def number(task: Task, text: Sequence[m.Block], most_places: int = MOST_DIGITS) -> Number | None:
    """How a part's box is filled in. `text` is all that the student reads before it."""
    if task.answer is None or not precision.is_number(task.answer):
        return None
    if task.precision == precision.EXACTLY:
        found = _exact(task.answer, most_places)
    elif task.precision:
        found = _rounded(task.answer, task.precision, most_places)
    else:
        found = _usual(task.answer, most_places, speaks_of_form(said(text)))
    if (
        found
        and is_percentage([task.answer], task.text, said(text))
        and is_proportion(task.key.question, said(text))
    ):
        return found._replace(advice=m.Paragraph((_NO_PERCENTAGE, *found.advice.text)))
    return found


def plain(x: Decimal) -> str:
    return f"{x.normalize():f}"


@lru_cache(maxsize=1000)
def _distractors(answer: Expr, part: Part) -> tuple[Expr, ...]:
    """The kernel refutes each, and tells it from the others."""
    keys, found = [key_of(answer, part.assume, part.question)], list[Expr]()
    for wrong in itertools.islice(wrong_answers(answer, keys[0].variable), TRIES):
        marks = (marked(wrong, key) for key in keys)
        if all(each.status == WRONG and each.has_value for each in marks):
            found.append(wrong)
            keys.append(key_of(wrong, part.assume, part.question))
        if len(found) == DISTRACTORS:
            break
    return tuple(found)


def choices(task: Task) -> list[tuple[Expr, bool]]:
    """Each choice, and whether it is right. There are none where the teacher must read the answer."""
    if task.answer is None or isinstance(task.answer, tree.Solutions):
        return []
    if not (wrong := _distractors(task.answer, task.key)):
        return []
    listed = [(task.shown(task.answer), True), *((task.shown(each), False) for each in wrong)]
    return random.Random(task.key.answer).sample(listed, len(listed))


def request(task: Task) -> list[m.Block]:
    """Which of a part's several values a box is for."""
    return [m.Paragraph((Strong(f"Give {described(name)}."),)) for name, _ in task.results]


def boxes(task: Task) -> list[Task]:
    """A part with several values is asked once for each, and they share its marks."""
    share = round(task.key.marks / max(len(task.results), 1), 4)
    split = [
        task._replace(
            answer=e,
            results=((name, e),),
            key=task.key._replace(answer=str(e), marks=share, question=None),
        )
        for name, e in task.results
    ]
    return split or [task]


def lettered(task: Task) -> list[m.Block]:
    return labelled(Strong(f"({task.letter})"), task.text) if task.letter else task.text


def alone(question: Posed, at: int) -> list[m.Block]:
    """A part with all that it may need: an earlier one can define a letter, or state a result."""
    *earlier, task = question.tasks[: at + 1]
    blocks = list(question.opening)
    for each in earlier:
        blocks += [
            *each.lead,
            *labelled(Emphasis(f"Part ({each.letter}), not asked here:"), each.text),
        ]
    own = (
        labelled(Strong(f"Answer part ({task.letter}) only."), task.text) if earlier else task.text
    )
    return [*blocks, *task.lead, *own, *question.closing]


class Item(NamedTuple):
    """A question that has one box."""

    text: list[m.Block]
    task: Task


def items(group: Group) -> Iterator[tuple[str, list[Item]]]:
    """The title of each box of a question, and that box in every variant."""
    found: dict[str, list[Item]] = {}
    for variant in group.variants:
        for at, whole in enumerate(variant.tasks):
            name = whole.name + group.title.lstrip("0123456789") if whole.letter else group.title
            for task in boxes(whole):
                title = ", ".join([name, *dict(task.results)])
                found.setdefault(title, []).append(
                    Item([*alone(variant, at), *request(task)], task)
                )
    return iter(found.items())
