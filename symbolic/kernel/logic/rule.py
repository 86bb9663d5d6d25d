"""What a rule and a proof are. A certificate chooses the rules; each computes its own subgoals."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from symbolic.kernel.logic.domain import ENDLESS, Goal

ORDERS = (">", ">=")
FINITE = ("=", "!=", *ORDERS, "whole")
ANY = (*FINITE, *ENDLESS)


class Rule(ABC):
    """If every subgoal is true, then so is the goal. The main subgoal comes last."""

    ops: ClassVar[tuple[str, ...]] = FINITE  # the kinds of goal that it serves
    opens: ClassVar[bool] = False  # does it serve a goal that is not yet known to be defined?

    @abstractmethod
    def subgoals(self, goal: Goal) -> list[Goal]: ...

    def cited(self) -> tuple[str, ...]:
        """The theorems that a verdict names."""
        return ()


@dataclass(frozen=True)
class Proof:
    rule: Rule
    parts: tuple[Proof, ...] = ()  # one for each subgoal

    def rules(self) -> Iterator[Rule]:
        yield self.rule
        for part in self.parts:
            yield from part.rules()
