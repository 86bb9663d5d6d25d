"""What a worksheet can ask about: each topic is a list of variants, made when they are drawn."""

import itertools
from collections.abc import Callable, Iterable, Mapping
from functools import partial

from symbolic.expr.errors import InputError
from symbolic.games.chooser import pointing_at_user_code
from symbolic.games.distribution import Distribution
from symbolic.pages.derivation import Derivation
from symbolic.puzzles.bridge import bridge
from symbolic.puzzles.escape import escape
from symbolic.puzzles.monty_hall import monty_hall
from symbolic.solutions.closed_form import closed_form

Variant = Callable[[], Derivation]
MAX_COMBINATIONS = 100_000
_SUMS = (
    "sum({a}*k + {b}, k, 1, n)",
    "sum((k + {a})*(k + {b}), k, 1, n)",
    "sum({b}*{a}^k, k, 0, n)",
    "sum({a}/((k + {b})*(k + {b} + 1)), k, 1, n)",
    "sum(C(n, k)*{a}^k*{b}^(n - k), k, 0, n)",
    "sum(({a}*k + {b})*C(n, k), k, 0, n)",
    "sum((k + {b})/{a}^k, k, 0, oo)",
    "sum((k + {b})*{a}^k/k!, k, 0, oo)",
)


def _sum(text: str) -> Derivation:
    d = closed_form(text)
    if not d.working.results:
        raise InputError(f"no closed form was found for {text}, so it cannot be set as an exercise")
    return d


def _built_in(name: str) -> list[Variant]:
    if name == "escape":
        coins = ("1/2", "1/3", "2/3", "1/4", "3/4", "3/5", "4/5")
        return [partial(escape, n, h, extras=False) for n in range(2, 10) for h in coins]
    if name == "bridge":
        sizes = [(n, n + extra) for n in range(3, 17) for extra in (1, 2, 3)]
        return [
            partial(bridge, n, m, q, extras=False)
            for n, m in sizes
            for q in ("1/2", "1/3", "2/3")[: 3 if m < 10 else 1]
        ]
    if name in ("monty-hall", "monty_hall"):
        games = [
            (n, c, k) for n in range(3, 10) for c in (1, 2, 3) for k in range(1, min(n - c, 4))
        ]
        biased = [
            partial(monty_hall, host="biased", bias=b, extras=False)
            for b in ("1/3", "2/3", "1/4", "3/4")
        ]
        return [
            *(
                partial(monty_hall, *game, host, extras=False)
                for game in games
                for host in ("knows", "ignorant")
            ),
            *biased,
        ]
    if name in ("sum", "sums"):
        pairs = [(a, b) for a in range(2, 6) for b in range(2, 7) if a < b or b == 2 < a - 1]
        texts = (
            each.format(a=a, b=b).replace(f"{b} + 1", str(b + 1))
            for each in _SUMS
            for a, b in pairs
        )
        return [partial(_sum, text) for text in texts]
    if name.replace("-", "").replace("_", "").isalpha():
        raise InputError(
            f"there is no topic '{name}': choose escape, bridge, monty-hall, sums, or write a sum"
        )
    return [partial(_sum, name)]


def _derivation(value: object) -> Derivation:
    if isinstance(value, Distribution):
        return value.derivation()
    if not isinstance(value, Derivation):
        raise InputError(
            f"a topic must give a derivation or a solved game, not {type(value).__name__}"
        )
    return value


def _called(make: Callable[..., object], arguments: dict[str, object]) -> Derivation:
    with pointing_at_user_code():
        return _derivation(make(**arguments))


def variants_of(topic: object, parameters: Mapping[str, Iterable[object]]) -> list[Variant]:
    if isinstance(topic, str):
        return _built_in(topic)
    if not callable(topic):
        return [partial(_derivation, topic)]
    axes = [
        {repr(x): x for x in itertools.islice(values, MAX_COMBINATIONS)}
        for values in parameters.values()
    ]
    grid = itertools.islice(itertools.product(*(axis.values() for axis in axes)), MAX_COMBINATIONS)
    return [partial(_called, topic, dict(zip(parameters, values, strict=True))) for values in grid]
