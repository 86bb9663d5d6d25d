"""A question of chance: E, Var, SD, Cov, Corr or P of something, perhaps on a condition."""

from typing import NamedTuple

from symbolic.expr.tree import Expr, Head, Rel

NAMES = ("E", "Var", "SD", "Cov", "Corr", "P")
# What else has a value. A topic answers each.
ASKED: tuple[str, ...] = (
    "ways",
    "hands",
    "pdf",
    "cdf",
    "pmf",
    "mgf",
    "quantile",
    "median",
    "markov",
    "chebyshev",
)
ASKED += ("approx", "stationary", "mle", "bounds", "interval", "test")
ASKED += ("longrun",)  # the limit of a question about a chain

# How a problem asks for these. Each {} takes an argument.
PHRASES = {
    "stationary": "Find the chance that the stationary law of {} gives the state {}",
    "quantile": "Find the quantile of {} at the level {}",
    "median": "Find the median of {}",
    "bounds": "Find the best bounds on {}",
    "markov": "Use Markov’s inequality to bound {}",
    "chebyshev": "Use Chebyshev’s inequality to bound {}",
    "pdf": "Find the density of {} at {}",
    "cdf": "Find the distribution function of {} at {}",
    "pmf": "Find the mass function of {} at {}",
    "mgf": "Find the moment generating function of {} at {}",
}


class Question(NamedTuple):
    name: str
    args: tuple[Expr, ...]
    given: Expr | None = None

    @staticmethod
    def of(head: Head) -> "Question":
        *first, last = head.args
        if isinstance(last, Rel) and last.ops == ("|",):
            return Question(head.name, (*first, last.sides[0]), last.sides[1])
        return Question(head.name, head.args)

    @property
    def head(self) -> Head:
        return ask(self.name, *self.args, given=self.given)

    @property
    def subject(self) -> Expr:
        """The quantity or the event that is asked about."""
        return self.args[0]

    def is_plain(self, name: str) -> bool:
        return self.name == name and self.given is None

    def ask(self, name: str, *args: Expr) -> Head:
        """Another question on the same condition."""
        return ask(name, *args, given=self.given)


def ask(name: str, *args: Expr, given: Expr | None = None) -> Head:
    *first, last = args
    return Head(name, (*first, Rel(("|",), (last, given)) if given else last))


def questions(e: Expr) -> list[Head]:
    """The outermost ones."""
    if isinstance(e, Head) and e.name in (*NAMES, *ASKED):
        return [e]
    return inner_questions(e)


def inner_questions(e: Expr) -> list[Head]:
    return list(dict.fromkeys(each for child in e.children for each in questions(child)))
