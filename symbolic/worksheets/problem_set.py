"""A teacher's own problem set: every part is derived and proved for every paper."""

import logging
import random
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from markdown_it.tree import SyntaxTreeNode as Node

from symbolic.derivation.step import Step
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.tree import Expr
from symbolic.grading import keys, precision
from symbolic.grading.precision import Precision
from symbolic.grading.worked import as_typed
from symbolic.notation.reading import labels
from symbolic.notation.reading.assumptions import assumptions
from symbolic.notation.reading.reader import reading
from symbolic.numeric.progress import progress
from symbolic.pages import model as m
from symbolic.pages.style import OURS
from symbolic.workers import pool
from symbolic.worksheets import (
    agreement,
    asking,
    checking,
    data,
    definitions,
    numerals,
    pictures,
    proofreading,
    readback,
    requests,
    solving,
    text,
)
from symbolic.worksheets.dealing import dealt_together
from symbolic.worksheets.letters import CROSS_CAUSE, Letters
from symbolic.worksheets.markup import at_line, blaming, line_of
from symbolic.worksheets.posed import Posed, Task, Unit, written
from symbolic.worksheets.preamble import Preamble, has_space
from symbolic.worksheets.solving import BY_HAND, Problem, Solution
from symbolic.worksheets.source import Line, Part, Question, source
from symbolic.worksheets.trials import Trials
from symbolic.worksheets.undollared import with_formulas
from symbolic.worksheets.values import Settings, Values, filled


class ProblemSet(NamedTuple):
    title: str
    papers: list[list[Posed]]
    steps: list[Step]
    style: dict[str, str]
    unproved: set[int]  # lines of the teacher's own solutions and hints
    doubts: list[str]  # of lines where the paper may differ from its key


class _Shared(NamedTuple):
    """What every question of a set has."""

    preamble: Preamble
    opening: list[Node]
    unit: Unit
    picture: Callable[[str], m.Picture]

    def filling(self, settings: Settings, values: Values) -> text.Filling:
        plot = partial(pictures.plotted, settings=settings, values=values)
        shown, spelled = (
            partial(settings.shown, values=values),
            partial(settings.spelled, values=values),
        )
        return text.Filling(shown, spelled, plot, self.picture)


def _place(part: str, values: Values) -> str:
    at = ", ".join(f"{letter} = {written(x)}" for letter, x in values)
    return f"part {part}, with {at}" if at else f"part {part}"


def _disagreement(
    lead: list[m.Block], body: list[m.Block], problem: Problem, solution: Solution
) -> str:
    """How a part, as it is printed, differs from what was solved."""
    asked, given = problem
    assumed = given | assumptions(solution.domain)
    is_sure = not readback.has_story(lead, body)
    if is_sure and (other := readback.other_question(lead, body, asked, solution.answer, assumed)):
        return f"the paper asks about {written(other)}, but the key is for {written(asked)}"
    if (equation := readback.unsolved(body, solution.answer, assumed)) is not None:
        return f"the paper asks to solve {written(equation)}, but the key's answer is no solution of it"
    if (equation := readback.partly_solved(lead, body, solution.answer, assumed)) is not None:
        return f"the paper asks to solve {written(equation)}, but the key leaves out a solution"
    if laws := readback.other_law([*lead, *body], given):
        printed, meant = (f"{x.name} ~ {x.law}({', '.join(map(written, x.args))})" for x in laws)
        return f"the paper says {printed}, but the key is for {meant}"
    if (condition := agreement.contradiction(body, given)) is not None:
        return f"the paper says {written(condition)}, which a `given` rules out"
    return ""


def _with_rounding(
    task: Task, around: list[m.Block], opening: list[m.Block], whole: list[m.Block]
) -> Task:
    """The precision of its `find`, or else the rounding that its words name."""
    if task.key.precision:
        return task._replace(precision=task.key.precision)
    question, story = task.key.question, asking.said(whole)
    is_chance = asking.chance_or_not(question, task.values)
    context = asking.said([*opening, *around])
    named = asking.in_words(task.text, (around, opening), story, is_chance)
    if named is None or (
        asking.may_count_other_places(named, task.values, task.text, context)
        and not asking.is_in_percent(question)
    ):
        return task._replace(key=task.key._replace(mentioned=asking.mentioned(whole)))
    if asking.counts_other_places(named, task.values, task.text) and not asking.is_in_percent(
        question
    ):
        of_chance = named._replace(digits=named.digits + 2)
        is_known = asking.is_proportion(question, story) and of_chance.digits <= precision.MOST
        if not is_known:
            return task
        named = of_chance
    task = task._replace(precision=named)
    return task._replace(key=task.key._replace(rounding=named)) if task.roundings else task


class _Setter:
    """One question, read once and then posed with any of its values."""

    def __init__(self, question: Question, shared: _Shared) -> None:
        self.question, self.shared = question, shared
        self.has_space = has_space([*shared.preamble.spacing, *question.settings])
        self.common = Settings(shared.preamble.lines)
        self.settings = Settings([*shared.preamble.lines, *Preamble.own(question.settings)])
        self.precisions: dict[str, Precision | None] = {}
        self.doubts: dict[tuple[int, str], str] = {}  # the first of each kind at each line
        self.asked = {x.name: self._read(x.name, x.task) for x in question.parts if x.task}
        self.problems = cache(self._problems)
        self.unproved: set[int] = set()
        printed = [*shared.opening, *question.text] if shared.preamble.lines else question.text
        proofreading.check_braces([*printed, *question.asides], self.settings.declared.names)
        proofreading.check_percentages([*printed, *question.asides], self.settings.percentages)
        self.letters = Letters(printed, self.settings)
        self.unintroduced = definitions.unintroduced(printed, self.settings)
        self.printed = printed
        if not self.letters.has_x:
            for line in self._crossed(question):
                self._doubt("cross", line, CROSS_CAUSE)

    def _crossed(self, question: Question) -> Iterator[int]:
        """The lines that may have x for a times sign."""
        yield from self.settings.crossed
        for part in question.parts:
            if part.task and part.task.word == "find":
                typed = precision.split(part.task.rest)[0]
                if self.settings.may_multiply_by_x(typed, self.asked[part.name]):
                    yield part.task.number

    def _doubt(self, kind: str, line: int, cause: str, place: str = "") -> None:
        self.doubts.setdefault((line, kind), f"line {line}{place and ', '}{place}: {cause}")

    def _read(self, name: str, task: Line) -> Expr:
        with blaming(task.number):
            asked, self.precisions[name] = precision.split(task.rest)
            if self.precisions[name] and task.word == "prove":
                raise InputError("only `find` takes a precision")
            scope = self.settings.scope._replace(conditions=True)
            e = reading(asked, scope).expr
            if isinstance(e, tree.Rel) != (task.word == "prove"):
                raise InputError(
                    "`find` takes an expression, and `prove` an equation or inequality"
                )
            causes = [labels.CAUSE] if labels.ends_in_marks(asked) else []
            for cause in (*self.settings.misreadings(asked, e, scope), *causes):
                self._doubt("task", task.number, f"in `{task.word}`, {cause}", _place(name, ()))
        return e

    def combinations(self, rng: random.Random) -> list[Values]:
        found = self.settings.combinations(rng)
        trials = Trials(self.settings, found)
        trials.block()
        for line, e in [*self.letters.slots, *Letters(self.question.asides, self.settings).slots]:
            trials.formula(line, e)
        for part in self.question.parts:
            if part.task:
                trials.formula(part.task.number, self.asked[part.name])
        used = frozenset().union(*map(self.letters.used, self.asked.values()))
        for line, cause in numerals.doubts(self.printed, self.settings, found, used):
            self._doubt("numeral", line, cause)
        if all(part.task for part in self.question.parts):
            idle = data.idle_letters(self.printed, self.letters, used)
            for name in sorted(idle - self.common.declared.names):
                cause = f"{name} changes from paper to paper, but no key depends on it"
                self._doubt("idle", self.settings.lines[name], cause)
        return found

    def _compare(
        self,
        place: str,
        line: int,
        problem: Problem,
        solution: Solution,
        lead: list[m.Block],
        body: list[m.Block],
    ) -> None:
        """The less sure readings of a part, in which a difference is only a doubt."""
        (asked, given), typed = problem, (lead, body)
        known = given | assumptions(solution.domain)
        lead, body = with_formulas(lead, given.scope), with_formulas(body, given.scope)
        is_reread = typed != (lead, body)
        for each in [typed, (lead, body)] if is_reread else [typed]:
            if (other := readback.other_in_words(*each, asked, solution.answer, known)) is not None:
                doubt = f"the paper seems to ask about {written(other)}, but the key is for {written(asked)}"
                self._doubt("formula", line, doubt, place)
            for doubt in requests.doubts(*each, asked, solution, known):
                self._doubt("request", line, doubt, place)
        if self._is_doubted(line):
            return
        if is_reread and (cause := _disagreement(lead, body, problem, solution)):
            self._doubt("formula", line, cause, place)
        for doubt in requests.other_equation(lead, body, asked, known):
            self._doubt("formula", line, doubt, place)

    def _is_doubted(self, line: int) -> bool:
        return any(at == line for at, _ in self.doubts)

    def _completed(
        self,
        part: Part,
        values: Values,
        solution: Solution,
        lead: list[m.Block],
        body: list[m.Block],
    ) -> list[m.Block]:
        """A part's text, with whatever its key rests on that the teacher has not said."""
        if solution is BY_HAND or part.task is None:
            return body
        (asked, given), line, name = (
            self._typed(part.task, part.name, values),
            part.task.number,
            part.name,
        )
        with blaming(line):
            assumed = assumptions(solution.domain)
            if cause := _disagreement(lead, body, (asked, given), solution):
                raise InputError(f"{_place(name, values)}: {cause}")
            self._compare(_place(name, values), line, (asked, given), solution, lead, body)
            for at, shown in self.letters.slots:
                if shown.has(tree.Call) and not shown.has(tree.Binder, tree.Head):
                    for doubt in requests.in_other_unit([*lead, *body], filled(shown, values)):
                        self._doubt("unit", at, doubt)
            answer, results = asking.answer_of(solution, body)
            answers = [answer] if answer is not None else [e for _, e in results]
            sentences = [
                definitions.introducing(self.unintroduced, part.task.rest, self.settings, values),
                self.letters.taking(name, self.asked[name], values),
                agreement.conditions(
                    [*lead, *body], asked, agreement.without_solved(assumed, given)
                ),
                self.letters.naming(name, self.asked[name], tree.total(answers), line),
                asking.which(solution, body),
                asking.sentence(self.precisions[name], answers, body, written(asked)),
            ]
        return agreement.with_sentences(body, sentences)

    def _typed(self, task: Line, name: str, values: Values) -> Problem:
        e = self.asked[name]
        is_arithmetic = e.free <= dict(values).keys() and not e.has(tree.Binder, tree.Head)
        with blaming(task.number):
            return filled(e, values, not is_arithmetic), self.settings.assumed(values)

    def _problems(self, values: Values) -> dict[str, tuple[Problem, int]]:
        """What each part asks, and on which line."""
        found, lead = {}, list[Node]()
        fill = self.shared.filling(self.settings, values)
        for part in self.question.parts:
            lead = part.lead or lead
            if part.task:
                e, given = self._typed(part.task, part.name, values)
                if not e.has(tree.Binder, tree.Head, tree.Rel):
                    before, body = text.blocks(lead, fill), text.blocks(part.text, fill)
                    e = readback.in_form(before, body, e, given)
                found[part.name] = (e, given), part.task.number
        return found

    def _check_own(self, part: Part, values: Values, question: list[m.Block]) -> None:
        fill, assumed = self.shared.filling(self.settings, values), self.settings.assumed(values)
        for nodes in filter(None, (*part.hints, part.solution)):
            own = [(line_of(node), block) for node in nodes for block in text.blocks([node], fill)]
            place = _place(part.name, values)
            self.unproved |= checking.unproved(question, own, values, assumed, place)

    def _task(
        self, part: Part, values: Values, solutions: dict[Problem, Solution], before: list[m.Block]
    ) -> Task:
        """`before` is the text outside the parts, down to this one's lead."""
        fill = self.shared.filling(self.settings, values)
        problem = self.problems(values)[part.name][0] if part.task else None
        solution = solutions.get(problem, BY_HAND) if problem else BY_HAND
        lead, body = text.blocks(part.lead, fill), text.blocks(part.text, fill)
        answer, results = asking.answer_of(solution, body)
        key = keys.Part(
            str(answer) if answer else None,
            part.marks,
            solution.domain,
            problem and written(problem[0]),
            self.precisions.get(part.name),
            tuple((name, str(e)) for name, e in results),
        )
        return Task(
            part.name,
            lead,
            self._completed(part, values, solution, [*before, *lead], body),
            solution.blocks,
            answer,
            key,
            results=results,
            own=text.blocks(part.solution, fill._replace(keeps_marks=True)),
            hints=[text.blocks(each, fill._replace(keeps_marks=True)) for each in part.hints],
            laws=solution.laws,
            given=as_typed(problem[1]) if problem else (),
            unit=part.unit or self.shared.unit,
            exercise=solution.exercise,
        )

    def posed(self, values: Values, solutions: dict[Problem, Solution]) -> Posed:
        fill, question = self.shared.filling(self.settings, values), self.question
        common = tuple(pair for pair in values if pair[0] in self.common.declared.names)
        opening = text.blocks(self.shared.opening, self.shared.filling(self.common, common))
        title, closing = text.heading(question.heading, fill), text.blocks(question.closing, fill)
        tasks, before = list[Task](), list[m.Block]()
        for part in question.parts:
            task = self._task(part, values, solutions, before)
            before += task.lead
            parts = (block for each in (*tasks, task) for block in each.text)
            whole = [*opening, *before, *parts, *closing]
            tasks.append(_with_rounding(task, [*before, *closing], opening, whole))
        shown = {name: written(x) for name, x in values}
        return Posed(title, shown, tasks, closing, opening, self.has_space)

    def check(self, values: Values, posed: Posed) -> None:
        """Its data, and the teacher's own solutions and hints."""
        for name, cause in data.doubts(posed, self.asked, self.letters, values):
            if not self._is_doubted(line := self.problems(values)[name][1]):
                self._doubt("data", line, cause, _place(name, values))
        before: list[m.Block] = []
        for part, task in zip(self.question.parts, posed.tasks, strict=True):
            before += task.lead
            self._check_own(part, values, [*before, *task.text])


def _solved(places: dict[Problem, tuple[str, int, Values]], detail: str) -> dict[Problem, Solution]:
    def solve(problem: Problem) -> Solution:
        try:
            return solving.solution(problem, detail)
        except InputError as error:
            name, line, values = places[problem]
            raise at_line(line, f"{_place(name, values)}: {error}") from None

    found: dict[Problem, Solution] = {}
    with progress("Solving", len(places)) as update:
        for problem, solution in zip(places, pool.each(solve, places), strict=True):
            found[problem] = solution
            update(len(found))
    return found


def problem_set(
    markdown: str, count: int, seed: int, folder: Path | None = None, detail: str = ""
) -> ProblemSet:
    """Its pictures are in `folder`. A `detail` takes the place of the set's own."""
    whole = source(markdown)
    preamble = Preamble(whole.settings)
    preamble.expand(whole.nodes)
    picture = cache(partial(pictures.loaded, folder=folder))
    shared = _Shared(preamble, whole.opening, whole.unit, picture)
    heading = text.heading(whole.title, shared.filling(Settings([]), ())) if whole.title else ""
    setters = [_Setter(each, shared) for each in whole.questions]
    rng = random.Random(seed)
    choices = [each.combinations(rng) for each in setters]
    with blaming(min((line.number for line in preamble.lines), default=1)):
        hands = list(dealt_together(setters[0].common.combinations(rng), choices, count, rng))
    for setter, values in zip(setters, hands[0], strict=True):
        setter.posed(values, {})  # an error in the text is found before the long work
    drawn = dict.fromkeys(pair for hand in hands for pair in zip(setters, hand, strict=True))
    places: dict[Problem, tuple[str, int, Values]] = {}
    for setter, values in drawn:
        for name, (problem, line) in setter.problems(values).items():
            places.setdefault(problem, (name, line, values))
    solutions = _solved(places, detail or OURS.updated(preamble.style).detail)
    posed: dict[tuple[_Setter, Values], Posed] = {}
    with progress("Checking", len(drawn)) as update:
        for setter, values in drawn:
            posed[setter, values] = setter.posed(values, solutions)
            setter.check(values, posed[setter, values])
            update(len(posed))
    papers = [[posed[pair] for pair in zip(setters, hand, strict=True)] for hand in hands]
    steps = [step for each in solutions.values() for step in each.steps]
    unproved = {line for each in setters for line in each.unproved}
    warnings = list(dict.fromkeys(x for each in setters for _, x in sorted(each.doubts.items())))
    for doubt in warnings:
        logging.getLogger("symbolic").warning("warning: %s", doubt)
    return ProblemSet(heading, papers, steps, preamble.style, unproved, warnings)
