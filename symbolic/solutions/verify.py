"""`verify`: the kernel's verdict on a claim, as a user sees it."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any

from symbolic.chance import problems as chance
from symbolic.chance.given import given
from symbolic.derivation import wording
from symbolic.derivation.context import check_timeout, decided
from symbolic.derivation.step import Remark, Spelling, rests_on
from symbolic.derivation.working import OutOfTime, Working
from symbolic.expr import tree
from symbolic.expr.errors import InputError, Unsure
from symbolic.expr.plain import is_joined
from symbolic.expr.tree import SEQUENCE_LETTERS
from symbolic.kernel import PROVED, REFUTED, UNDECIDED, Verdict
from symbolic.kernel.logic.condition import SAME
from symbolic.kernel.logic.domain import Domain
from symbolic.kernel.logic.linear import linear
from symbolic.kernel.logic.statement import Claim
from symbolic.methods import proofs
from symbolic.methods.boundaries import unknowns, without_unknowns
from symbolic.methods.explain import explanation, unnamed_theorems
from symbolic.methods.resolved import NO_VALUE, Resolved
from symbolic.notation.printing.to_sympy import to_sympy
from symbolic.notation.prose import Prose, listed, prose
from symbolic.notation.reading.assumptions import (
    Assumptions,
    assumptions,
    plainly,
    sympy_assumptions,
)
from symbolic.notation.reading.reader import check_means, name_of, reading
from symbolic.notation.reading.setting import Setting, claim_of, setting
from symbolic.notation.reading.slips import imaginary
from symbolic.pages import model as m
from symbolic.pages.handout import blocks_of
from symbolic.pages.printable import Printable
from symbolic.search.decide import Decision, has_point
from symbolic.search.points import points
from symbolic.workers import pool


def _proof(verdict: Verdict, where: Setting, seconds: float) -> list[m.Block]:
    """A classroom proof where one is found, and the certificate otherwise."""
    kinds = tuple((name, name in where.domain.integers) for name in where.domain.names)
    w = Working.searching(Assumptions(kinds, where.relations), seconds)
    with suppress(OutOfTime):
        if proofs.classroom(w, verdict):
            blocks = list(m.document("", blocks_of(w.portable().entries)).blocks)
            return blocks + unnamed_theorems(verdict, blocks)
    return explanation(verdict)


class NoClaim(InputError):
    """The text is a problem to solve, such as I = ∫ x dx."""

    is_problem = True


def check_meant(e: tree.Expr, typed: object) -> None:
    """Refuses what was read, but cannot be asked."""
    # An identity with ± is meant for both signs, though in a condition it means either.
    if is_joined(e) and isinstance(typed, str) and re.search(r"[±∓]|\\(pm|mp)|\+/-", typed):
        raise InputError("± stands for two values: state each on its own")
    for name in tree.replaced(e, dict.fromkeys(e.find(tree.Head), tree.ZERO)).find(tree.Words):
        raise InputError(f"{name} is an outcome, and no number: ask for P(X = {name}), say")


def advice(verdict: Verdict) -> Prose:
    """An equation in one letter that is no identity was most likely there to be solved."""
    claim = verdict.claim
    letters = claim.statement.free
    if verdict.status != REFUTED or claim.op != "=" or len(letters) != 1:
        return ()
    if claim.statement.has(tree.Binder) or letters <= claim.domain.integers:
        return ()
    (x,) = letters
    return prose(
        f"To find each {{}} for which it holds, ask for the steps of solve({claim.statement}, {x}).",
        tree.Sym(x),
    )


class Verification(Printable):
    """What `verify` found. `status` is "proved", "refuted" or "undecided"."""

    def __init__(
        self,
        decision: Decision,
        where: Setting,
        notes: tuple[Prose, ...],
        timeout: float,
        asked: tuple[tree.Rel, Resolved] | None = None,
    ) -> None:
        """`asked` is the claim as it was put, with the working that took E, Var, P or a sequence out of it."""
        self._verdict, self._repair = decision
        self._where, self._notes, self._timeout = where, notes, timeout
        self._resolved: Resolved | None
        self._statement, self._resolved = asked or (self._verdict.claim.statement, None)

    @property
    def status(self) -> str:
        return self._verdict.status

    @property
    def claim(self) -> str:
        """The claim as it was understood."""
        left, right = self._statement.sides[:2]
        return str(left if right == tree.TRUE else self._statement)

    @property
    def conditions(self) -> list[str]:
        """What had to be added so that both sides are defined."""
        pairs = wording.condition_words(self._verdict.conditions, self._where.domain)
        own = ["".join(map(str, (relation, *ranges))) for relation, ranges in pairs]
        return [*map(str, self._provided), *own]

    @property
    def _provided(self) -> tuple[tree.Rel, ...]:
        return self._resolved.provided if self._resolved else ()

    @property
    def rests_on(self) -> list[str]:
        """The cited laws and the modelling steps that the verdict used, in words."""
        return rests_on(self._resolved.working.steps) if self._resolved else []

    @property
    def counterexample(self) -> dict[str, Any] | None:
        point = self._point
        return None if point is None else {name: to_sympy(x) for name, x in point.items()}

    @property
    def _point(self) -> dict[str, tree.Expr] | None:
        if self._verdict.point is None:
            return None
        case = self._resolved and self._resolved.case
        return {**(case or {}), **self._verdict.place}

    @cached_property
    def _proof(self) -> list[m.Block]:
        try:
            return pool.bounded(
                self._timeout + 5, _proof, self._verdict, self._where, self._timeout / 2
            )
        except Unsure:
            return []

    def _meanings(self, w: Working) -> list[tree.Rel]:
        """Of the letters in the verdict that the working does not print."""
        pairs = (pair for each in w.entries if isinstance(each, Spelling) for pair in each.meanings)
        return [tree.relation(x, "=", e) for x, e in pairs if x.free <= self._where.domain.names]

    def document(self) -> m.Document:
        verdict, stated = self._verdict, self._statement
        blocks: list[m.Block] = [m.Display(stated)]
        if stated.sides[1] == tree.TRUE and stated.ops == (SAME,):
            blocks = [m.Display(stated.sides[0])]
        elif not is_joined(stated):
            blocks = [m.Equations((m.Line(stated.sides[0], stated.ops[0], stated.sides[1]),))]
        said = [wording.domain_words(self._where), *self._notes]
        if any(said):
            blocks.append(m.Paragraph(prose("Here {}.", listed(filter(None, said), "; "))))
        lacking = self._resolved and self._resolved.lacking
        if self._resolved is not None:
            blocks += m.document("", blocks_of(self._resolved.working.entries)).blocks
            if meanings := self._meanings(self._resolved.working):
                blocks.append(m.Paragraph(prose("Write {}.", listed(meanings))))
            if NO_VALUE not in verdict.claim.statement.walk():
                blocks.append(
                    m.Paragraph(prose("So the claim is that {}.", verdict.claim.statement))
                )
        provided = listed(filter(None, (*self._provided, wording.provisos(verdict))))
        if self.status == PROVED:
            text = (
                prose("The claim holds provided that {}.", provided)
                if provided
                else ("The claim holds.",)
            )
            blocks += [m.Paragraph(text, "Proved"), *self._proof]
        elif self.status == REFUTED:
            cause = (
                prose("{} has no finite value", lacking) if lacking else wording.failure(verdict)
            )
            text = prose("The claim is false: {}.", cause)
            if self._repair is not None:
                also = wording.provisos(self._repair[1])
                text += prose(
                    " It is true for {}{}.",
                    self._repair[0],
                    (", provided that ", *also) if also else "",
                )
            fractions = [
                n for n, x in (verdict.point or {}).items() if n in SEQUENCE_LETTERS and x.q != 1
            ]
            for name in fractions[:1]:
                text += prose(
                    f" If {{}} is meant to be whole, assume “{name} integer”.", tree.Sym(name)
                )
            if not self._resolved and not self._repair and (hint := advice(verdict)):
                text += (" ", *hint)
            blocks.append(m.Paragraph(text, "Refuted"))
        else:
            text = (f"No proof and no counterexample was found: {verdict.reason}.",)
            blocks.append(m.Paragraph(text, "Undecided"))
        if self.rests_on and self.status != UNDECIDED:
            blocks.append(m.Paragraph(prose("This rests on {}.", listed(self.rests_on, "; and "))))
        return m.Document("", tuple(blocks))

    def data(self) -> dict[str, object]:
        point = self._point
        return {
            "status": self.status,
            "claim": self.claim,
            "conditions": self.conditions,
            "counterexample": None
            if point is None
            else {name: str(x) for name, x in point.items()},
            "domain": wording.domain_texts(self._where),
            "rests_on": self.rests_on,
        }

    def __repr__(self) -> str:
        return f"<{self.status}: {self.claim}>"


def is_inhabited(assumed: Assumptions, where: Setting, seconds: float) -> bool:
    """Has a point been found that meets the assumptions? It is an error if there can be none."""
    if not assumed.relations:
        return True
    kinds = tuple((name, name in where.domain.integers) for name in where.domain.names)
    domain = setting(
        tree.Add(assumed.relations), assumed | Assumptions(kinds, where.relations)
    ).domain
    plain = all(linear(fact.expr) is not None for fact in domain.facts)
    if plain and next(points(Claim(tree.ZERO, "=", tree.ZERO, domain), most=60), None) is not None:
        return True
    try:
        found = pool.bounded(seconds, has_point, domain)
    except Unsure:
        return False
    if found is False:
        raise InputError(f"no values satisfy all of: {', '.join(map(str, assumed.relations))}")
    return bool(found)


def _is_squared(name: str, e: tree.Expr) -> bool:
    """Is it raised to a power, or multiplied by itself?"""
    products = (sum(name in x.free for x in each.factors) for each in e.find(tree.Mul))
    return any(name in each.base.free for each in e.find(tree.Pow)) or max(products, default=0) > 1


def resolver(e: tree.Rel, assumed: Assumptions) -> Callable[..., Resolved] | None:
    """What takes the parts that the kernel cannot read out of a claim, if it has any."""
    if chance.is_of_chance(e, assumed):
        return chance.as_a_whole
    return without_unknowns if unknowns(e, assumed) else None


def verify(claim: object, assume: object = (), timeout: float = 10) -> Verification:
    """Prove or refute an equation or inequality, or say that it could not be decided."""
    seconds, assumed = check_timeout(timeout), sympy_assumptions(claim) | assumptions(assume)
    scope = assumed.scope._replace(events=True, conditions=True)
    e, notes = reading(claim, scope)
    if isinstance(claim, str):
        check_means(claim, e, scope)
    check_meant(e, claim)
    if isinstance(e, tree.Head) and e.name == "solve":
        raise NoClaim("solve(...) is a problem, so nothing is claimed: ask for the steps")
    if (name := name_of(e, assumed.scope)) is not None:
        raise NoClaim(f"{name} only names the right side, so nothing is claimed: ask for the steps")
    asked, taken = None, list[tree.Rel]()
    if isinstance(e, tree.Rel) and (resolve := resolver(e, assumed)):
        e = e if is_joined(e) or e.ops[0] == SAME else plainly(e)
        said: Prose = ()
        if chance.is_of_chance(e, assumed):
            problem = given(assumed, e)
            said, known = chance.introduction(problem), problem.model.context.assumed
            taken = [r for r in known.relations if r not in assumed.relations]
        try:
            resolved = pool.bounded(seconds, resolve, e, assumed, seconds * 0.8)
        except Unsure as error:
            nothing = Verdict(claim_of(e, Domain()), str(error))
            return Verification(Decision(nothing), Setting(Domain(), ()), notes, seconds)
        resolved.working.entries[:0] = [Remark(said)] if said else []
        asked, e, assumed = (e, resolved), resolved.expr, resolved.working.context.assumed
    where = setting(e, assumed)
    # What the laws took of a letter still counts when the letter has dropped out of the claim.
    if unsaid := [r for r in taken if r not in where.relations]:
        notes += (prose("it is taken that {}", listed(wording.chained(unsaid))),)
    stated = claim_of(e, where.domain)
    if not is_inhabited(assumed, where, seconds):
        notes += (("no values were found that meet these assumptions, and there may be none",),)
    decision = decided(stated, seconds, repairing=True)
    if asked is not None:
        decision = decision._replace(verdict=asked[1].trusted(decision.verdict))
    if decision.verdict.status == REFUTED:
        for unit in {"i", "I"} & e.free - where.domain.integers - assumed.names:
            bound = any(unit in each.free for each in assumed.relations)
            if not bound and _is_squared(unit, e):
                raise InputError(imaginary(unit))
    return Verification(decision, where, notes, seconds, asked)
