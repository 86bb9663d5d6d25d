"""A first-step equation with a value at each end, as in the gambler's ruin."""

from dataclasses import replace

from symbolic.derivation.algebra import polished
from symbolic.derivation.calculus import quotient
from symbolic.derivation.moves import NotApplicable, gap
from symbolic.derivation.wording import solved
from symbolic.derivation.working import CITED, Working
from symbolic.expr import tree
from symbolic.expr.tidy import computed, tidy
from symbolic.expr.tree import ZERO, Expr, Head, Sym, relation
from symbolic.kernel.logic.domain import Fact
from symbolic.notation.prose import listed, prose
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.search import propose
from symbolic.worked.board import Board
from symbolic.worked.forms import cost, polynomial


def unknowns(e: Expr, assumed: Assumptions) -> list[Head]:
    names = {each.name for equation in assumed.equations for each in equation.find(Head)}
    return [each for each in dict.fromkeys(e.find(Head)) if each.name in names]


class _Equation:
    def __init__(self, board: Board, asked: Head) -> None:
        self.board, self.w, self.name = board, board.w, asked.name
        own = (
            each
            for each in self.w.context.assumed.equations
            if each.find(Head)[0].name == self.name
        )
        self.step, *self.ends = own
        k = self.step.sides[0].children[0]
        self.terms = {each: gap(each.args[0], k) for each in self.step.find(Head)}
        if not isinstance(k, Sym) or len(self.ends) != 2 or set(self.terms.values()) != {-1, 0, 1}:
            raise NotApplicable(
                "an equation with two ends joins three neighbours, as u(k) = (u(k-1) + u(k+1))/2 does"
            )
        self.k, self.term = k, Head(self.name, (k,))
        low, high = (each.sides[0].children[0] for each in self.ends)
        whole = Assumptions(tuple((x, True) for x in sorted((k + low + high + asked.args[0]).free)))
        self.w.context = replace(
            self.w.context, assumed=self.w.context.assumed | whole, provisional=True
        )
        board.assume(
            *(r for r in (relation(high, ">", low), relation(low, "<=", k, "<=", high)) if r.free)
        )
        self.balance = self.step.sides[1] - self.step.sides[0]
        self.forcing = tidy(tree.replaced(self.balance, dict.fromkeys(self.terms, ZERO)))
        self.domain = board.domain(
            tree.replaced(self.balance, dict.fromkeys(self.terms, k)) + low + high
        )

    def letter(self, choices: str) -> Sym:
        return self.board.letter(choices, self.step, *self.ends)

    def put(self, e: Expr, formula: Expr) -> Expr:
        """With the formula in place of each term of the sequence."""
        terms = (each for each in e.find(Head) if each.name == self.name)
        return tree.replaced(
            e, {t: tree.substitute(formula, {self.k.name: t.args[0]}) for t in terms}
        )

    def basis(self) -> list[Expr]:
        board, r, k = self.board, self.letter("xzy"), self.k
        powers: dict[Expr, Expr] = {t: r ** ((j or 0) + 1) for t, j in self.terms.items()}
        found = (
            polynomial(tree.replaced(self.balance, powers) - self.forcing, r.name, self.domain)
            or ()
        )
        equation = tidy(tree.total(c * r**j for j, c in reversed(list(enumerate(found)))))
        roots = propose.repeated_roots(equation, r.name, self.domain)
        if len(found) != 3 or k.name in equation.free or sum(count for _, count in roots) != 2:
            raise NotApplicable(
                "the equation needs constant coefficients, and real characteristic roots"
            )
        without = ", without the added term" * (self.forcing != ZERO)
        self.w.say(
            f"Try {{}}{without}. This must be {{}}:",
            relation(self.term, "=", r**k),
            0,
            lead="Characteristic equation",
        )
        factors = (tidy(tidy(r - x) ** count) for x, count in roots)
        board.claim(relation(equation, "=", tree.product([found[2], *factors])), "factorise")
        if roots[1:] and (roots[0][0] - roots[1][0]).free:
            apart = propose.rewritten("factor", roots[0][0] - roots[1][0], self.domain)
            board.assume(differ := solved(Fact(quotient(apart)[0], "!=")))
            named = self.w.let(self.letter("rs"), roots[1][0])
            self.w.say("The roots differ if {}. Write {}.", differ, named)
            roots[1] = (named.sides[0], 1)
        return [tidy(k**j * x**k) for x, count in roots for j in range(count)]

    def formula(self) -> Expr:
        board, w, basis = self.board, self.w, self.basis()
        given = [(each.sides[0].children[0], each.sides[1]) for each in self.ends]
        general, constants = propose.two_ends(
            self.balance, self.name, self.k.name, basis, given, self.domain
        )
        particular = tidy(tree.substitute(general, dict.fromkeys(constants, ZERO)))
        if self.forcing != ZERO:
            board.fact(relation(self.put(self.step.sides[1], particular), "=", particular))
            w.say(
                "The polynomial {} fits the whole equation.",
                particular,
                lead="A particular solution",
            )
        letters = [self.letter(choices) for choices in ("ACa", "BDb")]
        shown = tree.total(
            [
                *(tidy(a * b) for a, b in zip(letters, basis, strict=True)),
                *tree.terms_of(particular),
            ]
        )
        values = {
            a.name: self.shortest(x, basis)
            for a, x in zip(letters, constants.values(), strict=True)
        }
        w.say(
            "The general solution is {}. The two ends give {}, so {}.",
            relation(self.term, "=", shown),
            listed(computed(self.put(each, shown)) for each in self.ends),
            listed(relation(Sym(a), "=", x) for a, x in values.items()),
            lead="The constants",
        )
        formula = self.shortest(tree.substitute(shown, values), basis)
        for each in (self.step, *self.ends):
            w.fact(
                relation(self.put(each.sides[0], formula), "=", self.put(each.sides[1], formula)),
                provided=True,
            )
        w.say("Put back, the formula meets the equation and both ends. So")
        return formula

    def shortest(self, e: Expr, basis: list[Expr]) -> Expr:
        forms = (propose.one_fraction(e, basis, self.domain), tidy(e))
        return min((polished(each, self.w.context) for each in forms), key=cost)


def solve(board: Board, asked: Head) -> Expr:
    equation = _Equation(board, asked)
    result = computed(tree.substitute(equation.formula(), {equation.k.name: asked.args[0]}))
    board.w.unchecked(relation(asked, "=", result), prose("the two ends fix the solution"), CITED)
    return result


def with_ends_solved(board: Board, e: Expr) -> Expr:
    """With a formula for each sequence that has a value at both ends."""
    found = unknowns(e, board.w.context.assumed)
    return tree.replaced(e, {each: solve(board, each) for each in found})


def without_unknowns(e: Expr, assumed: Assumptions, seconds: float) -> tuple[Expr, Working]:
    board = Board(assumed, seconds)
    solved_ = with_ends_solved(board, e)
    return board.w.context.expanded(solved_), board.w.portable()
