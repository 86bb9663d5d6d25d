"""The classroom rules, for `Derivation.then`. Each computes the next line from the last."""

from symbolic.derivation.algebra import (
    bayes,
    differentiate,
    simplify,
    solve,
    substitute,
    take_limit,
    total_probability,
)
from symbolic.derivation.formulas import (
    binomial_derivative,
    binomial_theorem,
    exponential_series,
    geometric_series,
    harmonic_number,
    hockey_stick,
    power_sum,
    telescope,
    vandermonde,
)
from symbolic.derivation.sums import (
    absorb,
    complete_range,
    partial_fractions,
    shift_index,
    split_sum,
    take_out_constants,
    use_symmetry,
)

__all__ = [
    "absorb",
    "bayes",
    "binomial_derivative",
    "binomial_theorem",
    "complete_range",
    "differentiate",
    "exponential_series",
    "geometric_series",
    "harmonic_number",
    "hockey_stick",
    "partial_fractions",
    "power_sum",
    "shift_index",
    "simplify",
    "solve",
    "split_sum",
    "substitute",
    "take_limit",
    "take_out_constants",
    "telescope",
    "total_probability",
    "use_symmetry",
    "vandermonde",
]
