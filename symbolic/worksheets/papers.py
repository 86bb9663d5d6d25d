"""The pages of a problem set: papers to write on, and a key."""

from collections.abc import Iterator

from symbolic.expr.tree import Expr, Solutions
from symbolic.grading import keys, worked
from symbolic.notation.prose import Prose, Strong, listed, prose, words
from symbolic.pages import model as m
from symbolic.pages.handout import legend, with_decimal
from symbolic.pages.style import Style
from symbolic.worksheets.posed import Posed, Task, worth
from symbolic.worksheets.problem_set import ProblemSet
from symbolic.worksheets.text import labelled

MOST_LINES = 18  # of room for one part


def asked(task: Task) -> list[m.Block]:
    """A part as it is printed, with its letter and its marks."""
    letter, marks = task.letter, f"[{worth(task.key.marks, task.unit)}]"
    *before, last = (labelled(Strong(f"({letter})"), task.text) if letter else task.text) or [
        m.Paragraph(())
    ]
    if isinstance(last, m.Paragraph):
        return [*before, m.Paragraph((*last.text, " ", marks.replace(" ", "\xa0")))]
    return [*before, last, m.Paragraph((marks,))]


def _room(task: Task) -> m.Space:
    lines = sum(len(block.lines) if isinstance(block, m.Equations) else 1 for block in task.working)
    return m.Space(min(max(round(2 + 2 * task.key.marks), lines + 2), MOST_LINES))


def _questions(paper: list[Posed], solved: bool) -> Iterator[m.Block]:
    for i, question in enumerate(paper, 1):
        yield m.Heading(f"{i}. {question.title}")
        for task in question.tasks:
            yield from (*task.lead, *asked(task))
            if solved:
                for hint in task.hints:
                    yield from labelled(Strong("Hint."), hint)
                yield from (
                    labelled(Strong("Solution."), task.solution) if task.own else task.solution
                )
            elif question.has_space:
                yield _room(task)
        yield from question.closing


def _total(paper: list[Posed]) -> str:
    tasks = [task for question in paper for task in question.tasks]
    return worth(sum(task.key.marks for task in tasks), tasks[0].unit)


def sheet(papers: list[list[Posed]], title: str, style: Style) -> m.Document:
    blocks: list[m.Block] = []
    for i, paper in enumerate(papers, 1):
        blocks.append(m.Section(f"Paper {i}"))
        if i > 1:
            blocks.append(m.Heading(title, 1))
        blocks += [
            m.Paragraph((Strong(f"Paper {i}"), f" ({_total(paper)})")),
            m.Space(1),
            m.Paragraph((f"Name: {'_' * 45}",)),
            *paper[0].opening,
            *_questions(paper, solved=False),
        ]
    return m.Document(title, tuple(blocks), style=style)


def _exact(e: Expr, task: Task) -> Expr:
    if isinstance(e, Solutions):
        return e
    full = with_decimal(e, e, e)
    return (
        type(full)(full.ops[1:], full.sides[1:]) if full.ops[1:] and not task.key.precision else e
    )


def _answer(task: Task) -> Prose:
    if not task.values:
        return ("see below",)
    values = task.roundings if task.key.precision else []
    values = [task.shown(e) for e in values or (_exact(e, task) for e in task.values)]
    named = (prose("{}: {}", name, e) for (name, _), e in zip(task.results, values, strict=False))
    manner = f" ({task.key.precision})" if task.key.precision else ""
    return (*(listed(named, ", ") or values), manner)


def opening(made: ProblemSet, seed: int) -> m.Paragraph:
    """What has been checked."""
    said = f"Made with seed {seed}. {legend(made.steps)}"
    if lines := [str(line) for line in sorted(made.unproved)]:
        said += " That does not hold for your own solutions and hints: none was found false, but a"
        said += f" formula in the paragraph at line {words(listed(lines, ' or '))} was not proved."
    said += "".join(f" Check {doubt}." for doubt in made.doubts)
    return m.Paragraph((said,))


def key(papers: list[list[Posed]], title: str, first: m.Paragraph, style: Style) -> m.Document:
    blocks: list[m.Block] = []
    for i, paper in enumerate(papers, 1):
        tasks = [task for question in paper for task in question.tasks]
        rows = tuple(((task.name,), _answer(task), (f"{task.key.marks:g}",)) for task in tasks)
        blocks.append(m.Section(f"Key to paper {i}"))
        if i == 1:
            blocks.append(first)
        header = (("Part",), ("Answer",), (tasks[0].unit[1].capitalize(),))
        blocks += [m.Heading(f"Paper {i}", 1), m.Table(header, rows)]
        blocks += _questions(paper, solved=True)
    return m.Document(f"{title}: answer key", tuple(blocks), style=style)


def _worked(question: Posed, task: Task) -> worked.Worked:
    """The pictures under a question's parts go with the last of them."""
    closing = question.closing if task is question.tasks[-1] else []
    pictures = [each for each in closing if isinstance(each, m.Picture)]
    return worked.Worked(task.given, [*task.lead, *task.text, *pictures], list(task.own))


def for_feedback(papers: list[list[Posed]]) -> dict[str, object]:
    """Each distinct part, with the papers that it is on; and their pictures."""
    holders: dict[int, tuple[Posed, list[int]]] = {}
    for i, paper in enumerate(papers, 1):
        for question in paper:
            holders.setdefault(id(question), (question, []))[1].append(i)
    parts = [
        (x.name, numbers, _worked(question, x))
        for question, numbers in holders.values()
        for x in question.tasks
    ]
    stored: dict[str, object] = {"worked": [worked.entry(*each) for each in parts]}
    pictures = worked.kept_pictures(x for *_, own in parts for x in (*own.text, *own.solution))
    return stored | {"pictures": pictures} if pictures else stored


def stored(papers: list[list[Posed]], seed: int) -> dict[str, object]:
    """A letter that an earlier question has varied too is written with its question, as 3.n."""
    listed = []
    for paper in papers:
        values: dict[str, str] = {}
        for i, question in enumerate(paper, 1):
            values |= {
                f"{i}.{x}" if x in values else x: text for x, text in question.values.items()
            }
        listed.append((values, {task.name: task.key for each in paper for task in each.tasks}))
    return keys.stored(listed, seed)
