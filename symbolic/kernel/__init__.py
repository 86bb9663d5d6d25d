"""The kernel checks proofs and counterexamples, and alone makes a verdict."""

from symbolic.kernel.logic.statement import Claim
from symbolic.kernel.verdict import (
    PROVED,
    REFUTED,
    UNDECIDED,
    Certificate,
    Counterexample,
    Evaluation,
    Verdict,
    in_domain,
    opening,
    prove,
    refute,
)

__all__ = [
    "PROVED",
    "REFUTED",
    "UNDECIDED",
    "Certificate",
    "Claim",
    "Counterexample",
    "Evaluation",
    "Verdict",
    "in_domain",
    "opening",
    "prove",
    "refute",
]
