"""Answer a question about random variables: by the laws of chance, and then from the definition."""

import itertools
from dataclasses import replace

from symbolic.chance import events, normal
from symbolic.chance.definition import by_listing, defined_as
from symbolic.chance.model import Model, Random, questions
from symbolic.chance.routes import Route, Routes, ask, falling
from symbolic.derivation.optimum import Range
from symbolic.derivation.working import CITED, MODEL
from symbolic.expr import tree
from symbolic.expr.functions import uses
from symbolic.expr.tidy import computed, tidy
from symbolic.expr.tree import INFINITY, ONE, ZERO, Expr, Head, Rel, Sym, relation
from symbolic.notation.prose import listed, prose
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.worked import divergence
from symbolic.worked.board import Board
from symbolic.worked.problems import NoAnswer
from symbolic.worked.solver import work_out


class NoValue(NoAnswer):
    """A mean does not exist. The board shows why."""

    def __init__(self, question: Head, end: Expr | None) -> None:
        self.question, self.end = question, end


class Impossible(NoAnswer):
    """The question itself is at fault."""


class Solver:
    def __init__(self, board: Board, model: Model, asked: Expr) -> None:
        self.board, self.w, self.model, self.asked = board, board.w, model, asked
        self.routes = Routes(model)
        self.taken = frozenset(
            s.name for e in (asked, *(x.mass for x in model.used)) for s in e.find(tree.Sym)
        )
        # Asked for the mean or variance of one variable, we derive it. Otherwise we may quote it.
        asked = (
            questions(asked)[0] if isinstance(asked, Rel) and len(questions(asked)) == 1 else asked
        )
        alone = (
            isinstance(asked, Head) and asked.name in ("E", "Var", "SD") and len(model.used) == 1
        )
        x = model.used[0] if alone else None
        self.derives = x is not None and asked.children[0] in (x.letter, falling(x), x.letter**2)

    def remember(self, question: Head, value: Expr) -> Expr:
        context = self.w.current
        self.w.context = replace(self.w.context, found={**context.found, question: value})
        return value

    def answer(self, question: Head) -> Expr:
        if question in self.w.context.found:
            return self.w.context.found[question]
        for method in (self.likewise, self.quoted, self.with_parent_fixed, self.by_tails):
            if (known := method(question)) is not None:
                return self.remember(question, known)
        route = next(self.routes.of(question), None)
        if route is not None:
            before = self.w.copy()
            try:
                return self.remember(question, self.follow(question, route))
            except NoValue as lacking:
                if question.name != "E":
                    is_infinite = (
                        question.name in ("Var", "SD")
                        and lacking.end == INFINITY
                        and self.has_mean(route)
                    )
                    raise NoValue(question, INFINITY if is_infinite else None) from None
                self.w.restore(before)
        return self.remember(question, self.from_definition(question))

    def has_mean(self, route: Route) -> bool:
        return (
            any(q in self.w.context.found for q in questions(route.new))
            or len(questions(route.new)) == 1
        )

    def follow(self, question: Head, route: Route) -> Expr:
        parts = sorted(
            questions(route.new), key=lambda q: (q.name == "P", q.name != "E", len(str(q)))
        )
        _, given = events.condition(question.args[-1])
        if given is not None and question.name == "P" and isinstance(route.new, tree.Div):
            self.chance_of_condition(given)
        for part in parts:
            self.answer(part)
        self.w.unchecked(relation(question, "=", route.new), route.reason, CITED)
        return self.put_in()

    def put_in(self) -> Expr:
        board, parts = self.board, questions(self.board.line)
        values = {part: self.w.context.found[part] for part in parts}
        if parts:
            line = tree.replaced(board.line, values)
            for each in line.find(tree.Div):
                if not each.bottom.free and board.holds(relation(each.bottom, "=", 0)):
                    raise Impossible(f"{board.line} divides by 0")
            board.equals(line, "put in the value" + "s" * (len(parts) > 1))
        if uses(board.line, "Phi") and not board.line.has(tree.Binder):
            board.put({}, "simplify")
        else:
            work_out(board)
        return board.line

    def likewise(self, question: Head) -> Expr | None:
        """The same question has been answered for another variable with this distribution."""
        for x, y in itertools.permutations(self.model.used, 2):
            same = (x.law, x.args) == (y.law, y.args) and self.model.among(question) == [x]
            value = (
                self.w.context.found.get(tree.substitute(question, {x.name: y.letter}))
                if same
                else None
            )
            if value is not None:
                self.w.unchecked(
                    relation(question, "=", value),
                    prose("{} has the distribution of {}", x.letter, y.letter),
                    CITED,
                )
                return value
        return None

    def by_tails(self, question: Head) -> Expr | None:
        """A power of the least or greatest of some continuous variables that start at 0."""
        g, variables = question.args[0], self.model.among(question)
        m, n = (
            g.children if isinstance(g, tree.Pow) and isinstance(g.exponent, tree.Num) else (g, ONE)
        )
        extreme = (
            isinstance(m, tree.Call)
            and m.name in ("min", "max")
            and set(m.args) == {x.letter for x in variables}
        )
        plain = all(
            not x.is_discrete and not self.model.parents(x) and x.low == ZERO for x in variables
        )
        if question.name != "E" or not extreme or not plain or len({x.high for x in variables}) > 1:
            return None
        t, top = (
            self.board.letter("tsu", self.asked, *(x.mass for x in variables)),
            variables[0].high,
        )
        tail, inside = (
            ask("P", relation(m, ">", t)),
            [relation(t, ">", 0), *[relation(t, "<", top)] * (top != INFINITY)],
        )
        with self.w.assuming(Assumptions(((t.name, False),), tuple(inside))):
            self.w.say("For {},", *Range(ZERO, top).inside().of(t))
            value = self.answer(tail)
        weight = computed(n * t ** (n - 1))
        self.w.say("So")
        self.w.unchecked(
            relation(
                question, "=", tree.Integral(tree.product((weight, value)), t.name, ZERO, top)
            ),
            prose("the integral of {}", tree.product((weight, tail))),
            CITED,
        )
        work_out(self.board)
        return self.board.line

    def quoted(self, question: Head) -> Expr | None:
        variables = self.model.among(question)
        x = variables[0] if len(variables) == 1 else None
        if self.derives or x is None or x.law is None or self.model.parents(x):
            return None
        mean, variance = x.moment("mean") or ZERO, x.moment("variance") or ZERO
        known = {ask("E", x.letter): (mean, "mean"), ask("Var", x.letter): (variance, "variance")}
        if question in known:
            value, word = known[question]
            self.w.unchecked(
                relation(question, "=", value), prose(f"the {word} of {{}}", described(x)), CITED
            )
            return value
        if question == ask("E", x.letter**2):
            return self.follow(
                question,
                Route(
                    ask("Var", x.letter) + ask("E", x.letter) ** 2,
                    prose("the formula for a variance"),
                ),
            )
        return None

    def with_parent_fixed(self, question: Head) -> Expr | None:
        """Given the value of a variable that depends on no other, put that value in."""
        last, given = events.condition(question.args[-1])
        if not isinstance(given, Rel) or given.ops != ("=",) or self.model.among(given.sides[1]):
            return None
        x, value = self.model.variables.get(str(given.sides[0])), given.sides[1]
        if x is None or self.model.parents(x):
            return None
        inside = [tree.substitute(each, {x.name: value}) for each in x.range()]
        if any(
            not each.free and not self.board.holds(each) for each in inside if isinstance(each, Rel)
        ):
            raise Impossible(f"the condition {given} has chance 0")
        self.board.assume(
            *(
                each
                for each in inside
                if isinstance(each, Rel) and each.free and not self.board.holds(each)
            )
        )
        others = [y for y in self.model.variables.values() if y != x]
        at = {x.name: value}
        fixed = tree.substitute(Head(question.name, (*question.args[:-1], last)), at)
        assert isinstance(fixed, Head)
        changed = [
            y.at(at) for y in self.model.among(fixed) if y.law and x.name in self.model.parents(y)
        ]
        laws = listed(relation(y.letter, "~", described(y)) for y in changed)
        self.w.say(
            "Work on the condition that {}{}.", given, prose(", so that {}", laws) if laws else ""
        )
        return self.in_model(question, fixed, [y.at(at) for y in others])

    def in_model(self, question: Head, fixed: Head, variables: list[Random]) -> Expr:
        """The answer to the same question, asked of other variables."""
        inner = Solver(self.board, self.model.with_variables(variables, fixed), fixed)
        found, self.w.context = self.w.context.found, replace(self.w.context, found={})
        value = inner.answer(fixed)
        self.w.context = replace(self.w.context, found=found)
        return value

    def chance_of_condition(self, given: Expr) -> Expr:
        chance = self.answer(ask("P", given))
        if self.board.holds(relation(chance, "=", 0)):
            raise Impossible(f"the condition {given} has chance 0")
        return chance

    def from_definition(self, question: Head) -> Expr:
        board, (inner, given) = self.board, events.condition(question.args[0])
        g, event = (ONE, inner) if question.name == "P" else (inner, given)
        if question.name == "P" and (combined := normal.combination(inner, self.model)):
            return self.one_normal(question, *combined)
        chance = ONE if given is None else self.chance_of_condition(given)
        listed_ = by_listing(self.model, g, event)
        known = self.w.current.setting(
            tree.total(Sym(n) for n in sorted(self.model.letters(question)))
        ).domain
        e = defined_as(self.model, g, event, known, self.taken) if listed_ is None else listed_
        how = "definition" if listed_ is None else "definition, listing the outcomes"
        dependent = any(map(self.model.parents, self.model.among(question)))
        how += ", by total probability" * (dependent and question.name == "P")
        self.w.unchecked(
            relation(question, "=", e if given is None else tree.Mul((1 / ask("P", given), e))),
            prose(how),
            MODEL,
        )
        if given is not None:
            board.equals(tree.Mul((tidy(1 / chance), e)), "put in {}", ask("P", given))
        self.check_existence(question, e)
        variables = self.model.among(question)
        if (
            question.name == "P"
            and len(variables) == 1
            and normal.is_normal(variables[0], self.model)
            and e.has(tree.Integral)
        ):
            normal.standardise(board, variables[0])
        else:
            work_out(board)
        return board.line

    def check_existence(self, question: Head, e: Expr) -> None:
        """A mean exists only if its sum or integral converges absolutely."""
        parts = [p for p in tree.outermost(e, tree.Sum, tree.Integral) if question.name == "E"]
        for part in parts:
            domain = self.board.domain(part)
            waves = uses(part.body, "sin", "cos") or any(
                isinstance(p.base, tree.Neg) for p in part.body.find(tree.Pow)
            )
            for each in (part, *[replace(part, body=tree.call("abs", part.body))] * waves):
                if divergence.seems_divergent(each, domain):
                    end = divergence.explained(self.board, each, domain)
                    if end is not None:
                        raise NoValue(
                            question, end if tree.is_infinite(end) and each == e else None
                        )

    def one_normal(self, question: Head, event: Expr, w: Expr, mean: Expr, variance: Expr) -> Expr:
        letter = self.board.letter("WVT", question, *(x.letter for x in self.model.order))
        x = self.model.among(question)[0].with_args(letter.name, (mean, variance))
        self.w.say(
            "A linear combination of independent normal variables is normal. Let {}:",
            relation(letter, "=", w),
        )
        self.w.unchecked(
            relation(letter, "~", described(x)), prose("the means and the variances add"), CITED
        )
        return self.in_model(question, ask("P", tree.substitute(event, {"#W": letter})), [x])


def described(x: Random) -> Expr:
    return Head(x.law.name, x.args) if x.law else x.mass
