"""A fourth puzzle, written with the public rules: symbolic derive coupon_collector.py"""

from symbolic import Derivation, read, rules

n, k, p = read("n"), read("k"), read("p")
d = Derivation("The coupon collector", assume=["n positive integer", "0 < p < 1"])
d.say(
    "Each packet holds one of {} coupons, all equally likely. How many packets complete the set?",
    n,
    lead="Problem",
)

d.say("If each packet brings something new with chance {}, the mean wait is", p, lead="Step 1")
d.model("E[W]", "sum(j*p*(1-p)^(j-1), j, 1, oo)", "the wait is geometric")
d.then(rules.geometric_series).then(rules.simplify)

d.say("With {} coupons in hand, that chance is {}. So", k, (n - k) / n, lead="Step 2")
d.model("E[T]", "sum(n/(n-k), k, 0, n-1)", "add the waits for each new coupon")
d.then(rules.take_out_constants)
d.equals("n * sum(1/j, j, 1, n)", "reverse the order of the terms")
d.then(rules.harmonic_number)

d.say("A die has six faces to collect.", lead="Result")
d.let("n", 6)
d.then(rules.substitute("n"))
d.result("packets", "E[T]")
