"""Long sums of polynomial(k) C(n, k + c) r^k, exactly, by binary splitting on the ratio of terms."""

from functools import lru_cache

from flint import fmpq, fmpq_poly, fmpz

_LEAF = 64


@lru_cache(maxsize=16)
def binomial_sum(n: int, ratio: fmpq, weights: tuple[fmpq, ...], low: int, high: int) -> fmpq:
    """The sum of weight(j) C(n, j) ratio^j over low <= j <= high, for a polynomial weight."""
    low, high = max(low, 0), min(high, n)
    if low > high:
        return fmpq(0)
    weight = fmpq_poly(list(weights))
    coefficients = [int(c) for c in reversed(weight.numer().coeffs())]
    a, b = int(ratio.p), int(ratio.q)

    def split(start: int, stop: int) -> tuple[fmpz, fmpz, fmpz]:
        """P/Q is term(stop)/term(start), and T/Q is the sum over term(start)."""
        if stop - start > _LEAF:
            middle = (start + stop) // 2
            (p1, q1, t1), (p2, q2, t2) = split(start, middle), split(middle, stop)
            return p1 * p2, q1 * q2, t1 * q2 + p1 * t2
        p, q, t = 1, 1, 0
        for j in range(start, stop):
            w = 0
            for c in coefficients:
                w = w * j + c
            t = (t + p * w) * ((j + 1) * b)
            p, q = p * ((n - j) * a), q * ((j + 1) * b)
        return fmpz(p), fmpz(q), fmpz(t)

    _, q, t = split(low, high + 1)
    scale = fmpz(b) ** (high - low)  # the sum over ratio^low, times this, is an integer
    return fmpq(t * fmpz.bin_uiui(n, low) * scale // q, scale * weight.denom()) * ratio**low
