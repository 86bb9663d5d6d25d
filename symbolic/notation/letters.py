"""The letters that reading and printing agree on."""

import unicodedata

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lamda mu nu xi rho sigma tau"
    " upsilon phi chi psi omega"
)


GREEK = {
    name: unicodedata.lookup(f"GREEK {case} LETTER {name}")
    for names, case in (
        (_GREEK, "SMALL"),
        ("Gamma Delta Theta Lamda Xi Sigma Phi Psi Omega", "CAPITAL"),
    )
    for name in names.split()
}
FUNCTION_LETTERS = frozenset("fgPE")  # before a bracket these are far more often names than factors
