"""What is assumed and defined at one place in a derivation, and checking a relation there."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

from symbolic.expr import tree
from symbolic.expr.errors import InputError, Unsure
from symbolic.expr.tree import Expr, Rel
from symbolic.kernel.logic.domain import Domain
from symbolic.kernel.logic.statement import Claim
from symbolic.kernel.verdict import PROVED, Certificate, Verdict
from symbolic.notation.reading.assumptions import (
    Assumptions,
    Setting,
    claim_of,
    counting_letters,
    setting,
)
from symbolic.search.decide import Decision, attempt, decide
from symbolic.workers import pool


def check_timeout(timeout: object) -> float:
    if (
        isinstance(timeout, bool)
        or not isinstance(timeout, int | float)
        or not 0 < timeout < math.inf
    ):
        raise InputError(f"timeout must be a positive number of seconds, not {timeout!r}")
    return float(timeout)


def decided(
    claim: Claim, timeout: float, repairing: bool = False, conditional: bool = True
) -> Decision:
    try:
        return pool.bounded(timeout, decide, claim, timeout, True, repairing, conditional)
    except Unsure as error:
        return Decision(Verdict(claim, reason=str(error)))


@lru_cache(maxsize=1000)
def _attempt(claim: Claim) -> Verdict:
    """Remembered, because the variants of a puzzle share their general steps."""
    return attempt(claim, Certificate())


@dataclass(frozen=True)
class Context:
    assumed: Assumptions = Assumptions()
    definitions: Mapping[str, Expr] = field(default_factory=dict)
    timeout: float | None = None  # None searches in this process, within the fixed budgets
    deadline: float | None = None  # for a search in this process that has another route to try

    def expanded(self, e: Expr) -> Expr:
        """With abbreviations spelled out. A limit over N binds the N inside them too."""
        if isinstance(e, tree.Sym) and e.name in self.definitions:
            return self.expanded(self.definitions[e.name])
        if isinstance(e, tree.Binder | tree.Derivative) and e.var in self.definitions:
            raise InputError(f"{e.var} has been given a value, so it cannot be a variable in {e}")
        return e.map(self.expanded) if self.definitions else e

    def setting(self, e: Expr) -> Setting:
        relations = [self.expanded(each) for each in self.assumed.relations]
        kept = tuple(each for each in relations if isinstance(each, Rel) and each.free)
        return setting(self.expanded(e), Assumptions(self.assumed.kinds, kept))

    def domain(self, e: Expr) -> Domain:
        """For a rule that works on a line as it stands, abbreviations and all."""
        return setting(e, self.assumed).domain

    def knowing(self, e: Expr) -> "Context":
        """A letter that counts in one line is a whole number in the later ones too."""
        names = sorted(counting_letters(self.expanded(e)) - self.assumed.names)
        relations = tuple(tree.relation(tree.Sym(name), ">=", 0) for name in names)
        learned = Assumptions(tuple((name, True) for name in names), relations)
        return replace(self, assumed=self.assumed | learned)

    def check(self, relation: Rel, conditional: bool = True) -> Verdict:
        claim = claim_of(self.expanded(relation), self.setting(relation).domain)
        if self.timeout is not None:
            return decided(claim, self.timeout, conditional=conditional).verdict
        if self.deadline is not None:
            return attempt(claim, Certificate(), self.deadline)
        verdict = _attempt(claim)
        return verdict if verdict.status == PROVED else decide(claim, 2, conditional=False).verdict
