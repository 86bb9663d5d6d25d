"""Random variables: E, Var, Cov and P become sums and integrals, which are then worked out."""
