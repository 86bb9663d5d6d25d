"""A column's place, or a form's number for it, only suggests its part. The answers must agree."""

from collections.abc import Callable, Iterator
from itertools import product

from symbolic.expr.errors import InputError
from symbolic.grading.answers import Script, Scripts, quoted
from symbolic.grading.findings import RIGHT, ROUNDED
from symbolic.grading.judge import Key
from symbolic.grading.mark import marked_all
from symbolic.grading.one_answer import Mark

SAMPLE = 8  # students, whose answers are tried against other parts
_GOOD = (RIGHT, ROUNDED)
Marked = list[tuple[Script, dict[str, Mark]]]
KeyOf = Callable[[int, str], Key | None]  # by paper and part


def _right(marked: Marked, label: str) -> int:
    return sum(label in found and found[label].status in _GOOD for _, found in marked)


def _fits(cells: list[tuple[int, str]], label: str, key_of: KeyOf) -> int:
    """How many of a column's cells, each with its paper, are right for a part."""
    pairs = [(text, key) for paper, text in cells if text and (key := key_of(paper, label))]
    return sum(mark.status in _GOOD for mark in marked_all(pairs))


def check(read: Scripts, marked: Marked, key_of: KeyOf, name: object) -> None:
    """Refuses a file in which most of a column's answers are those of another part."""
    filled = [each for each in marked if each[1] and not each[0].is_askew]
    sample = sorted(filled, key=lambda each: -sum(map(bool, each[0].answers.values())))[:SAMPLE]
    weak = [x for x in read.suggested if 2 * _right(filled, x) < len(filled)]
    if not weak:
        return
    others = {read.columns[x]: [(s.paper, s.answers[x]) for s, _ in sample] for x in weak}
    others |= {x: [(s.paper, s.others[x]) for s, _ in sample] for x in sample[0][0].others}
    for label, (title, cells) in product(weak, others.items()):
        if title != read.columns[label] and 2 * _fits(cells, label, key_of) > len(sample):
            raise InputError(
                f"{name}: the column '{quoted(read.columns[label])}' stands where part {label}"
                f" should, but its answers seem to be in '{quoted(title)}':"
                f" head each column with only its part's name, such as {label}"
            )


def warnings(read: Scripts, marked: Marked) -> Iterator[str]:
    for label in read.unsure:
        if any(s.answers[label] for s, _ in marked) and not _right(marked, label):
            yield (
                f"Only its place or number matches the column '{quoted(read.columns[label])}' to part"
                f" {label}: no answer in it was found right. Check that it is that part."
            )
