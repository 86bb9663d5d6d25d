"""`worksheet`: numbered variants, repeatable from a seed, with a separate answer key."""

import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from symbolic.derivation.working import Step
from symbolic.expr.errors import InputError
from symbolic.numeric.agreement import checked_seed
from symbolic.numeric.progress import progress
from symbolic.pages import files
from symbolic.pages.handout import legend
from symbolic.pages.model import Block, Document, Heading, Paragraph
from symbolic.pages.printable import Printable
from symbolic.worksheets.exercises import KINDS, Material
from symbolic.worksheets.topics import Variant, variants_of

DEFAULT_VARIANTS, MAX_VARIANTS = 6, 500


@dataclass(frozen=True, repr=False)
class Pages(Printable):
    pages: Document

    def document(self) -> Document:
        return self.pages

    def data(self) -> dict[str, object]:
        raise InputError("a worksheet cannot be written as JSON")


@dataclass(frozen=True)
class Worksheet:
    sheet: Printable
    key: Printable
    seed: int

    def save(
        self, path: files.PathLike, key: files.PathLike | None = None, paper: str = "a4"
    ) -> None:
        """Write the sheet and its key, by default as NAME-key beside it. Both are written or neither."""
        first = Path(path)
        files.format_of(first)
        second = first.with_stem(f"{first.stem}-key") if key is None else Path(key)
        if first.resolve() == second.resolve():
            raise InputError("the sheet and its key need different files")
        files.write(
            self.sheet.contents(first, paper=paper) | self.key.contents(second, paper=paper)
        )

    def _repr_markdown_(self) -> str:
        return self.sheet.markdown()


def _drawn(pools: list[list[Variant]], count: int | None, rng: random.Random) -> list[Variant]:
    """Take the topics in turn, each variant at most once."""
    available = sum(map(len, pools))
    count = min(DEFAULT_VARIANTS, available) if count is None else count
    if isinstance(count, bool) or not isinstance(count, int) or count < 1:
        raise InputError(f"variants must be a whole number, 1 or more, not {count!r}")
    if count > available:
        raise InputError(f"{count} distinct variants were asked for, but only {available} exist")
    if count > MAX_VARIANTS:
        raise InputError(f"a worksheet holds at most {MAX_VARIANTS} variants")
    shuffled = [rng.sample(pool, min(count, len(pool))) for pool in pools]
    return [pool[i] for i in range(count) for pool in shuffled if i < len(pool)][:count]


def worksheet(
    *topics: object,
    variants: int | None = None,
    seed: int | None = None,
    kinds: Sequence[str] | None = None,
    parameters: Mapping[str, Iterable[object]] | None = None,
    title: str = "Worksheet",
) -> Worksheet:
    """A topic is a puzzle's name, "sums", a sum, a derivation, a solved game, or a function that
    returns one of the last two for each combination of `parameters`."""
    chosen = [kinds] if isinstance(kinds, str) else list(kinds or KINDS)
    if not topics or not set(chosen) <= set(KINDS):
        raise InputError(f"a worksheet needs a topic, and kinds from {', '.join(KINDS)}")
    start = checked_seed(seed)
    rng = random.Random(start)
    different = [each for i, each in enumerate(topics) if each not in topics[:i]]
    drawn = _drawn([variants_of(each, parameters or {}) for each in different], variants, rng)
    questions: list[Block] = []
    answers: list[Block] = []
    steps: list[Step] = []
    with progress("Making exercises", len(drawn)) as update:
        for i, variant in enumerate(drawn):
            derived = variant()
            material, steps = Material(derived), steps + derived.steps
            turn = (i // len(different) + i % len(different)) % len(chosen)
            made = (KINDS[kind](material, rng) for kind in chosen[turn:] + chosen[:turn])
            exercise = next(filter(None, made), None)
            if exercise is None:
                raise InputError(
                    f"exercise {i + 1} has no checked step in which to plant a mistake"
                )
            questions += [Heading(f"Exercise {i + 1}"), *exercise.question]
            answers += [Heading(f"Exercise {i + 1}"), *exercise.answer]
            update(i + 1)
    opening = Paragraph((f"Made with seed {start}. {legend(steps)}",))
    key = Document(f"{title}: answer key", (opening, *answers))
    return Worksheet(Pages(Document(str(title), tuple(questions))), Pages(key), start)
