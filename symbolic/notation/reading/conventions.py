"""The places where people differ about what a formula means."""

from enum import Enum


class Convention(Enum):
    """What a reading supposes, and how to write that so that no doubt is left."""

    # Of each pair, one has to be chosen.
    MIXED_NUMBER = "it is a mixed number", "write 2 + 1/2"
    PRODUCT = "a number before a fraction is a factor", "write 2 * 1/2"
    POWER_INSIDE = "the power is inside the function", "write ln((x + 1)^2)"
    POWER_OUTSIDE = "the power is of the whole function", "write (ln(x + 1))^2"
    SHORT_ARGUMENT = "the argument ends before the next factor", "put brackets round the argument"
    LONG_ARGUMENT = "the argument takes in the next factor", "put brackets round the argument"
    # These are not the usual reading, but some people mean them.
    FACTORIAL = "!= ends a factorial", "write n! = k"
    DEGREES = "the angles are in degrees", "write 30° or 30^\\circ, or use radians"
    BASE_10 = "the logarithm is to base 10", "write log(x, 10) or \\log_{10} x, or else ln"
    BASE_2 = "the logarithm is to base 2", "write log(x, 2) or \\log_2 x, or else ln"
    BASE_FIRST = "the base of the logarithm comes first", "write log(8, 2) or \\log_2 8"
    INDEX_FIRST = "the index of the root comes first", "write root(8, 3) or \\sqrt[3]{8}"
    LOWER_FIRST = "the number chosen comes first", "write C(5, 2) for 2 out of 5"
    MEAN_OF_POWER = "the power is inside the mean", "write E[(X - 1)^2] or (E[X - 1])^2"
    OTHER_RANGE = "this inverse function has another range", "write it with arctan or arccos"
    WHOLE_SUM = "the operator reaches past + or -", "add brackets"
    FIRST_FACTOR = "the derivative ends at the sign for times", "put brackets round the derivative"
    LONG_EXPONENT = "the exponent goes on", "write x^(1/2) or x^(2n), with the brackets"
    SUM_EXPONENT = "the sum is the exponent", "write 2^(n+1), with the brackets"
    ROOT_INDEX = "the first number is the index of the root", "write root(x, 3) or \\sqrt[3]{x}"
    LONG_RADICAND = "the root covers the whole fraction", "write √(4/9), with the brackets"
    SHORT_RADICAND = "the root covers only the number", "write sqrt(2)*x, with the brackets"
    MIXED_BASE = "the power is of a mixed number", "write (2 + 1/2)^2"
    BRACKETED_PART = "the fraction in brackets is part of a mixed number", "write 2 + 1/2"
    RECURRING = "the digits in brackets recur", "write 0.1\\overline{6}, or * for a product"
    LOST_POWER = "the number after the bracket is a power", "write ^ or * before it"
    DECIMAL_POINT = "the raised dot is a decimal point", "write 2.5, or 2*5"
    POINT_FOR_TIMES = "the point stands for times", "write 3*2^n or 3 \\cdot 2^n"
    CROSS = "the sign × is the letter x", "type the letter"
    THOUSANDS = "the point marks thousands", "write 1000, with no point"
    EXCLAMATION = "the ! ends the sentence", "leave it out"
    REAL_ROOT = "the power is the real root", "write root(x, 3) or \\sqrt[3]{x}"
    WHOLE_DIVISOR = "the whole fraction is the divisor", "put brackets round it"
    STANDARD_FORM = "the power of ten is part of the divisor", "put brackets round the divisor"
    RAISED_ZERO = "the raised 0 is a degree sign", "write 30° or 30^\\circ"
    INCREASE = "the percentage is of the amount before it", "write 50 * (1 + 10%)"
    SAME_LETTER = "a capital is the same as its small letter", "write it in one way"
    FLOOR = "square brackets are the whole part", "write floor(x) or \\lfloor x \\rfloor"

    def __init__(self, supposition: str, mend: str) -> None:
        self.supposition, self.mend = supposition, mend
