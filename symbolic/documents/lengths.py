"""TeX's lengths: a number with a unit, a multiple of another length, or a sum of these."""

import re
from dataclasses import dataclass, field

from symbolic.pages.style import length

_FRAME = re.compile(r"\\(?:dimexpr|relax)(?![A-Za-z])|\s")
_MULTIPLE = re.compile(r"([-+]?)(\d+\.?\d*|\.\d+)?(\\[A-Za-z]+|em)")


@dataclass
class Lengths:
    known: dict[str, float] = field(default_factory=dict)  # the points in \paperwidth, em, ...
    unread: str = ""  # the last that was asked for and could not be worked out

    def points(self, text: str) -> float | None:
        terms = re.split(r"(?<=.)(?=[-+])", _FRAME.sub("", text))
        values = [x for x in map(self._term, terms) if x is not None]
        return sum(values) if len(values) == len(terms) else None

    def needed(self, text: str) -> float | None:
        """The same for a length that the width depends on."""
        points = self.points(text)
        if points is None and text.strip():
            self.unread = text.strip()
        return points

    def _term(self, text: str) -> float | None:
        found = _MULTIPLE.fullmatch(text)
        if found and found[3] in self.known:
            return float(found[1] + (found[2] or "1")) * self.known[found[3]]
        return length(text.removeprefix("+"))
