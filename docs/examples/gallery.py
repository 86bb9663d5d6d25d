"""Eight classic puzzles as games. Run this file to print the derivation of each."""

from fractions import Fraction

import sympy

import symbolic

p = sympy.Symbol("p")


def bertrand_box(g):
    """One box holds two gold coins, one two silver, and one a coin of each. A coin drawn from a
    random box is gold. What is the other coin in that box?"""
    box = g.choice(["GG", "GS", "SS"], name="Box")
    first, other = g.draw(box, 2, name="Coin")
    g.observe(first == "G")
    return other


def screening(g):
    """One person in 100 is ill. A test finds 90% of the ill, and alarms 5% of the rest. Is
    somebody who tests positive ill?"""
    ill = g.flip(0.01, name="Ill")
    g.observe(g.flip(0.9 if ill else 0.05, name="Positive"))
    return "ill" if ill else "well"


def socks(g):
    """Two socks are taken from a drawer of 3 red and 2 blue ones. Do they match?"""
    first, second = g.draw(["red"] * 3 + ["blue"] * 2, 2, name="Sock")
    return "pair" if first == second else "odd"


def galileo(g):
    """Three dice are thrown. How likely is a total of 10?"""
    return sum(g.dice(3))


def escape(g):
    """Four prisoners each toss a coin with chance p. They need a toss, and no tails."""
    coins = [g.flip() for _ in range(4) if g.flip(p)]
    return "free" if coins and all(coins) else "held"


def birthday(g, different):
    if different == "shared" or g.flip(Fraction(different, 365)):
        return "shared"
    return different + 1


def penney(g, last):
    return (last + g.choice("HT"))[-3:]


def ruin(g, fortune):
    return fortune + 1 if g.flip(p) else fortune - 1


GALLERY = {
    "Bertrand's box": (symbolic.solve(bertrand_box), "G"),
    "A screening test": (symbolic.solve(screening), "ill"),
    "The sock drawer": (symbolic.solve(socks), "pair"),
    "Galileo's dice": (symbolic.solve(galileo), 10),
    "The prisoners' coins": (symbolic.solve(escape), "free"),
    "23 birthdays": (symbolic.solve_process(birthday, 0, rounds=23), "shared"),
    "Penney's game": (symbolic.solve_process(penney, "", lambda s: s in ("HHT", "HTT")), "HHT"),
    "The gambler's ruin": (symbolic.solve_process(ruin, 1, lambda x: x in (0, 4)), 4),
}

if __name__ == "__main__":
    for title, (distribution, outcome) in GALLERY.items():
        print(distribution.derivation(outcome, title=title))
