"""How every test begins and ends."""

from collections.abc import Mapping

from symbolic.chance.inference.data import number, written
from symbolic.chance.inference.sheet import P_VALUE, Sheet
from symbolic.derivation.step import Answer
from symbolic.expr.evaluate import rational
from symbolic.expr.tree import Expr, Sym, relation
from symbolic.notation.prose import Prose, prose
from symbolic.numeric import digits

NULL, ALTERNATIVE = Sym("H_0"), Sym("H_1")


def hypotheses(s: Sheet, null: Prose | Expr, alternative: Prose | Expr) -> None:
    s.w.say("{}: {}, against {}: {}.", NULL, null, ALTERNATIVE, alternative, lead="Hypotheses")


def at_level(options: Mapping[str, Expr]) -> Prose:
    return prose(", at the level {}", options["level"]) if "level" in options else ()


def _decision(s: Sheet, chance: Expr, level: Expr, alternative: Prose | Expr) -> Prose:
    w = s.w
    if w.holds(small := relation(chance, "<=", level)):
        w.fact(small)
        said = "That is at most {}, so we reject {} at this level: the data are evidence that {}."
        return prose(said, level, NULL, alternative)
    if w.holds(large := relation(chance, ">", level)):
        w.fact(large)
        said = "That is more than {}, so we do not reject {} at this level. This does not show that {} is true."
        return prose(said, level, NULL, NULL)
    return prose("That is too close to {} to decide.", level)


def _rounded(chance: Expr, level: Expr | None) -> Expr:
    """With enough digits to show on which side of the level it is."""
    found = [digits.significant(chance, 3)]
    while level and len(found) < 8 and rational(found[-1]) == rational(level) != rational(chance):
        found.append(digits.significant(chance, 3 + len(found)))
    return found[-1]


def conclude(
    s: Sheet, statistic: Expr, chance: Expr, options: Mapping[str, Expr], alternative: Prose | Expr
) -> dict[str, Expr]:
    w = s.w
    w.entries.append(Answer(((P_VALUE, chance),), w.context, s.is_exact))
    said = prose(
        "If {} and the conditions hold, a result at least as extreme as this has a chance of about {}. ",
        NULL,
        _rounded(s.value(chance), options.get("level")),
    )
    if "level" in options:
        said += _decision(s, chance, options["level"], alternative)
        if 2 * (level := number(options["level"], "")) > 1:
            said += prose(
                " That level is very high: if it is a confidence, ask for the level {}.",
                written(1 - level),
            )
    else:
        said += prose(
            "The smaller that is, the stronger the evidence against {}. It is not the chance that {} is true.",
            NULL,
            NULL,
        )
    w.say(said, lead="Conclusion")
    return {"value": s.value(chance), "statistic": s.value(statistic)}
