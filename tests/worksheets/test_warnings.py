"""Where a paper may differ from its key, it is still made, with a warning at the line."""

# ruff: noqa: E501
import pytest

from symbolic import InputError, worksheet

CALLS = "given X ~ Poisson(3)"
EVENTS = "given P(A) = 0.3;given P(B) = 0.5"
# the block ¦ the text ¦ the line ¦ words of the warning
WARNED = r"""
EVENTS;given A, B independent ¦ Find $P(A \cup B)$. `find P(A or B)` ¦ 9 ¦ to be independent
EVENTS;given A, B disjoint ¦ Find $P(A \cup B)$. `find P(A or B)` ¦ 9 ¦ to be disjoint
EVENTS;given A, B independent ¦ A and B are not independent. Find $P(A\cup B)$. `find P(A or B)` ¦ 9 ¦ independent
EVENTS;given A, B disjoint ¦ Find the chance of A or B or both. `find P(A or B)` ¦ 9 ¦ to be disjoint
vary a: 4 ¦ Solve $x^2={@a@}$ for $x\notin\mathbb N$. `find solve(x^2 = a, x)` ¦ 7 ¦ does not use
CALLS ¦ Find P(X=2) and E[X]. `find E[X]` ¦ 7 ¦ 2 things
CALLS ¦ Find $P(X=2)$, $E[X]$ and $Var(X)$. `find P(X=2)` ¦ 7 ¦ 3 things
CALLS ¦ Find (i) $E[X]$, (ii) $P(X=2)$. `find E[X]` ¦ 7 ¦ 2 things
CALLS ¦ What are $P(X \le 2)$ and $P(X \ge 2)$? `find P(X <= 2)` ¦ 7 ¦ 2 things
CALLS ¦ Berechne $E[X]$ und $P(X=2)$. `find E[X]` ¦ 7 ¦ 2 things
CALLS ¦ Find the mean and variance of $X$. `find E[X]` ¦ 7 ¦ 2 things
CALLS ¦ Find $E[X]$ and the variance of $X$. `find E[X]` ¦ 7 ¦ 2 things
CALLS ¦ Find the chance of no call. Also find the mean. `find E[X]` ¦ 7 ¦ 2 things
vary a: 3 ¦ Show that $x^2 \ge 0$ and $x^2 + {@a@} < 0$. `prove x^2 >= 0` ¦ 7 ¦ 2 things
vary a: 3 ¦ Solve $x + y = {@a@}$ and $x - y = 1$. `find solve([x + y = a, x - y = 2], [x, y])` ¦ 7 ¦ does not meet
vary a: 3 ¦ Solve $x + y = {@a@}$ and $x - y = 1$. `find 2` ¦ 7 ¦ several unknowns
vary a: 30 ¦ A ladder of 5 m makes {@a@}° with the ground. How high is it? `find 5 sin(a)` ¦ 7 ¦ radians
vary a: 3 ¦ A ramp rises {@a@} m in 4 m. Find its angle in degrees. `find atan(a/4)` ¦ 7 ¦ radians
vary a: 4 ¦ Solve $x^2 = {@a@}$ for $x > 0$. `find solve(x^2 = a, x)` ¦ 7 ¦ does not use
vary a: 4 ¦ Solve $x^2 = {@a@}$, where $x > 0$. `find solve(x^2 = a, x)` ¦ 7 ¦ does not use
vary a: 4 ¦ Let $x > 0$. Solve $x^2 = {@a@}$. `find solve(x^2 = a, x)` ¦ 7 ¦ does not use
vary a: 4 ¦ Solve $x^2 = {@a@}$ for $x > 0$. Do not use a calculator. `find solve(x^2 = a, x)` ¦ 7 ¦ does not use
vary a: 4 ¦ Find the maximum of ${@a@} - x^2$ on $[1, 2]$. `find maximise(a - x^2, x)` ¦ 7 ¦ does not use
vary a: 4 ¦ Find the maximum of ${@a@} - x^2$ on $1 \le x \le 2$. `find maximise(a - x^2, x)` ¦ 7 ¦ does not use
vary a: 4 ¦ Solve $x^2 = {@a@}, \quad x > 0$. `find solve(x^2 = a, x)` ¦ 7 ¦ does not use
vary a: 4 ¦ Solve $x^2 = {@a@}$ $(x > 0)$. `find solve(x^2 = a, x)` ¦ 7 ¦ does not use
vary a: 4 ¦ Find the maximum of $x({@a@} - x)$ for $3 \le x \le 4$. `find maximise(x(a - x), x)` ¦ 7 ¦ does not use
vary a: 4 ¦ Solve $x^2={@a@}$ for $x\in\mathbb N$. `find solve(x^2 = a, x)` ¦ 7 ¦ x integer and x >= 0
vary a: 4 ¦ Solve $x^2={@a@}$ in $\mathbb N$. `find solve(x^2 = a, x)` ¦ 7 ¦ does not use
vary a: 4 ¦ Solve $x^2={@a@}, x\in\mathbb{Z}^+$. `find solve(x^2 = a, x)` ¦ 7 ¦ does not use
vary a: 4 ¦ Solve $x^2={@a@}$ for $x\in\mathbb R_{>0}$. `find solve(x^2 = a, x)` ¦ 7 ¦ says x > 0
vary a: 4 ¦ Solve $x^2={@a@}$ for $x\in\mathbb R$, $x>0$. `find solve(x^2 = a, x)` ¦ 7 ¦ says x > 0
vary a: 4 ¦ Solve $x^2={@a@}$ for $x\in\mathbb Z, x<0$. `find solve(x^2 = a, x)` ¦ 7 ¦ x integer and x < 0
vary a: 4 ¦ Solve $2x^2={@a@}x^3$ for $x\in\mathbb Z$. `find solve(2x^2 = a x^3, x)` ¦ 7 ¦ says x integer
vary a: 4 ¦ Solve $x^2=-{@a@}$ for $x\in\mathbb C$. `find solve(x^2 = -a, x)` ¦ 7 ¦ only for real x
vary a: 4 ¦ Solve $x^2={@a@}$ for $x\in\mathbb Z^-$. `find solve(x^2 = a, x)` ¦ 7 ¦ does not use
vary a: 4 ¦ Solve $x^2={@a@}$ for $x\in\mathbb R_{\ge 0}$. `find solve(x^2 = a, x)` ¦ 7 ¦ does not use
vary a: 4 ¦ Solve $2x^2={@a@}$ in $\mathbb Q$. `find solve(2x^2 = a, x)` ¦ 7 ¦ does not use
vary a: 4 ¦ Solve $x^2={@a@}$ for $x\in\{1,2,3\}$. `find solve(x^2 = a, x)` ¦ 7 ¦ does not use
vary a: 4 ¦ Solve $x^2={@a@}$ on $]0;5[$. `find solve(x^2 = a, x)` ¦ 7 ¦ does not use
vary a: 4 ¦ Solve $\lambda^2={@a@}$ for $\lambda\in\mathbb N$. `find solve(lamda^2 = a, lamda)` ¦ 7 ¦ does not use
vary a: 4 ¦ Solve these for $x>0$:⏎⏎1. $x^2={@a@}$ `find solve(x^2 = a, x)` ¦ 9 ¦ does not use
vary a: 100 ¦ Find $\lg {@a@}$. `find lg(a)` ¦ 7 ¦ base 10
vary a: 10 ¦ Find {@a@}% of 50. `find 50a` ¦ 7 ¦ seems to ask about
vary a: 3 ¦ How many halves are in {@a@}? `find a ÷ 1/2` ¦ 7 ¦ whole fraction
vary a: 80 ¦ Increase {@a@} by 15%. `find a + 15%` ¦ 7 ¦ of the amount
vary a: 80;vary p: 5;let b = a - p% ¦ Take {@p@}% off {@a@}. `find b` ¦ 6 ¦ of the amount
vary a: 40;let b = 2a ¦ Increase {@b@} by 15%. `find b + 15%` ¦ 8 ¦ of the amount
vary a: 80;vary p: 15% ¦ Increase {@a@} by {@100p@}%. `find a + p` ¦ 8 ¦ of the amount
vary a: 80;vary p: 15% ¦ Increase {@a@} by {@100p@}% twice. `find a + a*p + p` ¦ 8 ¦ of the amount
vary a: 80;vary p: 15% ¦ Add 10% to {@100p@}% of {@a@}. `find a*p + 10%` ¦ 8 ¦ of the amount
vary a: 80;vary p: 15% ¦ {@100p@}% of it is {@a@}. Add 10% to it. `find a/p + 10%` ¦ 8 ¦ of the amount
vary a: 80;vary p: 15% ¦ {@100p@}% of it is {@a@}. Take that off it. `find a/p - p` ¦ 8 ¦ of the amount
vary a: 80;vary p: 15% ¦ Take {@100p@}% off {@a@}. `find a - p` ¦ 8 ¦ of the amount
vary a: 80;vary p: 15%;let b = a*(1 - p) ¦ Take {@100p@}% off {@a@} twice. `find b - p` ¦ 9 ¦ of the amount
vary a: 80;vary p: 15% ¦ Take {@100p@}% off {@a@} and add 5%. `find a*(1 - p) + 5%` ¦ 8 ¦ of the amount
vary a: 4 ¦ Double {@a@}. `find a x 2` ¦ 7 ¦ for times
vary a: 4;vary b: 3 ¦ Work out {@a@} x {@b@}. `find a x b` ¦ 8 ¦ for times
vary a: 4;let b = 2 x a ¦ Double {@a@}. `find b` ¦ 5 ¦ for times
vary a: 5 ¦ Add 4 to {@a@}. `find a + 4[3]` ¦ 7 ¦ a label
vary a: 5, 25 ¦ It is 1.{@a@} m. Give it in cm. `find 100 + a` ¦ 7 ¦ leading zero
vary a: 5 ¦ It leaves at 9:{@a@}. How long is it to 10:00? `find 60 - a` ¦ 7 ¦ leading zero
vary a: 05 ¦ It is 1.{@a + 1@} m. Give it in cm. `find 101 + a` ¦ 7 ¦ leading zero
vary a: 3;vary b: 0.5 ¦ It is {@a@}.{@b@} m. Double it. `find 2a + b/5` ¦ 8 ¦ among the digits
vary a: 3 ¦ It is $1{@a@}$ m. Double it. `find 2(10 + a)` ¦ 7 ¦ one number
vary a: 3 ¦ It is ${@a@}\frac{1}{2}$ m. Double it. `find 2a + 1` ¦ 7 ¦ mixed number
vary a: 2 ¦ Differentiate $1/{@a@}x$. `find diff(1/(a x), x)` ¦ 7 ¦ divisor
vary a: 2.345 ¦ It is {@a to 1 places@} m. Double it. `find 2a` ¦ 7 ¦ is rounded
vary a: 1.500, 2.500 ¦ It costs {@a@} €. Add 500. `find a + 500` ¦ 4 ¦ thousands
vary a: 30 ¦ A 5 m ladder makes a {@a@}-degree angle. How high is it? `find 5 sin(a)` ¦ 7 ¦ radians
vary a: 30 ¦ A 5 m ladder makes {@a@}º. How high is it? `find 5 sin(a)` ¦ 7 ¦ radians
vary a: 30 ¦ Find $\cos {@a@}º$. `find cos(a)` ¦ 7 ¦ radians
vary a: 30 ¦ At {@a@}° it is {@5 sin(a) to 2 places@} m high. Double the angle. `find 2a` ¦ 7 ¦ radians
vary a: 3 ¦ Give angles in degrees.⏎⏎1. It rises {@a@} in 4. What is twice its angle? `find 2 atan(a/4)` ¦ 9 ¦ radians
vary a: 3 ¦ It is ${@a@}\,\frac{1}{2}\text{ m}$. Double it. `find 2a + 1` ¦ 7 ¦ mixed number
vary a: 2 ¦ Differentiate $1/{@a@}\sqrt{x}$. `find diff(sqrt(x)/a, x)` ¦ 7 ¦ divisor
vary a: 3;let b = a ÷ 1/2 ¦ How many halves are in {@a@}? `find b` ¦ 5 ¦ whole fraction
vary a: 3 ¦ It has {@a ÷ 1/2@} halves. Double {@a@}. `find 2a` ¦ 7 ¦ whole fraction
vary a: +-2, +-3 ¦ Double {@a@}. `find 2a` ¦ 4 ¦ both signs
vary a: 3 ¦ Suppose x⏎> {@a@}. What is the least whole x? `find a + 1` ¦ 8 ¦ quotation
vary a: 3 ¦ It was⏎- {@a@} outside. Double it. `find -2a` ¦ 8 ¦ a list
given P(A) = 0.3 ¦ Suppose $P(A) = 0.4$. Find $P(A')$. `find P(not A)` ¦ 7 ¦ the key has 0.3
given f(x) = x^3 ¦ A curve has $f(x) = x^2$. Find its slope at 2. `find f'(2)` ¦ 7 ¦ f(x) differs
given a(n) = 2a(n-1);given a(0) = 1 ¦ Let $a_0 = 3$ and $a_n = 2a_{n-1}$. Find $a_4$. `find a(4)` ¦ 8 ¦ a_0 differs
vary z: 1 ¦ Solve $x^2 = 4$ for x > 0. `find solve(x^2 = 4, x)` ¦ 7 ¦ does not use
vary z: 1 ¦ Solve $x^2 = 4$ for $x$ > 0. `find solve(x^2 = 4, x)` ¦ 7 ¦ does not use
vary z: 1 ¦ Solve $x^2 = 4$ (x > 0). `find solve(x^2 = 4, x)` ¦ 7 ¦ does not use
vary z: 1 ¦ Solve $x^2 = 4$ for 0 < x < 5. `find solve(x^2 = 4, x)` ¦ 7 ¦ does not use
vary z: 1 ¦ Solve $x^2 = 4$ for x ∈ ℕ. `find solve(x^2 = 4, x)` ¦ 7 ¦ does not use
vary z: 1 ¦ Find the positive root of $x^2 = 4$. `find solve(x^2 = 4, x)` ¦ 7 ¦ does not use
vary z: 1 ¦ Löse $x^2 = 4$ für $x > 0$. `find solve(x^2 = 4, x)` ¦ 7 ¦ does not use
vary z: 1 ¦ Solve $x^2 = 4$ such that $x > 0$. `find solve(x^2 = 4, x)` ¦ 7 ¦ does not use
vary z: 1 ¦ Solve $x^2 = 4$ for $x > 0$ and $x < 5$. `find solve(x^2 = 4, x)` ¦ 7 ¦ does not use
vary z: 1 ¦ Find the maximum of $4 - x^2$ on [1, 2]. `find maximise(4 - x^2, x)` ¦ 7 ¦ does not use
vary a: 1 ¦ Solve $x^2 = 4$ for x > {@a@}. `find solve(x^2 = 4, x)` ¦ 7 ¦ does not use
given x < 0 ¦ Solve $x^2 = 4$ for $x \in \mathbb N$. `find solve(x^2 = 4, x)` ¦ 7 ¦ the key is for x < 0
given x < 0 ¦ Let $x > 0$. Solve $x^2 = 4$. `find solve(x^2 = 4, x)` ¦ 7 ¦ the key is for x < 0
given x < 0 ¦ Simplify $\sqrt{x^2}$ for x > 0. `find sqrt(x^2)` ¦ 7 ¦ the key is for x < 0
given X ~ Normal(100, 15) ¦ IQ has mean 100 and standard deviation 15. Find the chance that it exceeds 120. `find P(X > 120)` ¦ 7 ¦ give its square
vary s: 15;given X ~ Normal(100, s) ¦ IQ has $\mu = 100$ and $\sigma = {@s@}$. Find the chance that it exceeds 120. `find P(X > 120)` ¦ 8 ¦ give its square
given X ~ Normal(100, 15) ¦ Der IQ hat Mittelwert 100 und Standardabweichung 15. Wie oft ist er über 120? `find P(X > 120)` ¦ 7 ¦ give its square
given X ~ Normal(100, 15^2) ¦ IQ has mean 100 and variance 15. Find the chance that it exceeds 120. `find P(X > 120)` ¦ 7 ¦ square of the paper
given X ~ Normal(100, 15) ¦ Let X ~ N(100, 15²). Find $P(X > 120)$. `find P(X > 120)` ¦ 7 ¦ the paper says X
given X ~ Binomial(10, 0.3) ¦ Let X ~ B(12, 0.3). Find $P(X = 2)$. `find P(X = 2)` ¦ 7 ¦ the paper says X
given X ~ Exponential(5) ¦ A bulb's life is exponential with mean 5 years. Find the chance that it lasts over 2. `find P(X > 2)` ¦ 7 ¦ reciprocal
given X ~ Binomial(10, 0.3) ¦ Of 10 seeds each grows with chance 0.4. Find the chance that 2 grow. `find P(X = 2)` ¦ 7 ¦ which the paper lacks
given X ~ Binomial(10, 0.3) ¦ Of 10 seeds each grows with chance 0.3. Find the chance that 3 grow. `find P(X = 2)` ¦ 7 ¦ which the paper lacks
given X ~ Poisson(3) ¦ Calls come at 4 an hour. Find the chance of none in an hour. `find P(X = 0)` ¦ 7 ¦ which the paper lacks
vary a: 2 ¦ How many ways are there to choose 3 of 10? `find C(10, 4)` ¦ 7 ¦ which the paper lacks
given X ~ Binomial(10, 0.3) ¦ Of 10 seeds 30% grow. Find the chance that at least 2 grow. `find P(X > 2)` ¦ 7 ¦ but the key is for P
given X ~ Binomial(10, 0.3) ¦ Of 10 seeds 30% grow. Find the chance that at most 2 grow. `find P(X < 2)` ¦ 7 ¦ but the key is for P
given X ~ Binomial(10, 0.3) ¦ Of 10 seeds 30% grow. Find the chance that more than 2 grow. `find P(X >= 2)` ¦ 7 ¦ but the key is for P
given X ~ Binomial(10, 0.3) ¦ Of 10 seeds 30% grow. Find the chance that fewer than 2 grow. `find P(X <= 2)` ¦ 7 ¦ but the key is for P
given P(A) = 0.3 ¦ Suppose P(A) = 0.4. Find $P(A')$. `find P(not A)` ¦ 7 ¦ the key has 0.3
vary p: 0.1, 0.2 ¦ A coat of £50 is cut by {@p@}%. What is the cut? `find 50p` ¦ 7 ¦ 100 times
vary p: 0.1, 0.2;given X ~ Binomial(5, p) ¦ {@p@}% of seeds fail. Of 5, find the chance that none fail. `find P(X = 0)` ¦ 8 ¦ 100 times
vary a: 2 ¦ Differentiate x^{@a@} + 3x. `find diff(x^a + 2x, x)` ¦ 7 ¦ seems to ask about
vary a: 2 ¦ Find the roots of $x^2 - 5x + 6$. `find solve(x^2 + 5x + 6 = 0, x)` ¦ 7 ¦ seems to ask about
vary a: 2 ¦ Löse $x^2 - 5x + 6 = 0$. `find solve(x^2 + 5x + 6 = 0, x)` ¦ 7 ¦ seems to ask about
vary a: 2 ¦ Find the maximum of $4 - x^2$. `find maximise(5 - x^2, x)` ¦ 7 ¦ seems to ask about
vary a: 2 ¦ Solve 2x + 3 = 7. `find solve(2x + 3 = 9, x)` ¦ 7 ¦ no solution
vary a: 2 ¦ Solve {@a@}x – 1 = 6. `find solve(a x + 1 = 6, x)` ¦ 7 ¦ no solution
vary a: 2 ¦ Work out 7 – {@a@}. `find 7 + a` ¦ 7 ¦ seems to ask about
vary a: 2 ¦ Expand {@a@}(x-4). `find expand(a*(x + 4))` ¦ 7 ¦ but the key is for
vary a: 2 ¦ Expand (x-{@a@})(x-4). `find expand((x-a)*(x + 4))` ¦ 7 ¦ but the key is for
vary a: 2 ¦ Work out {@a@}(3 + 4). `find a*3 + 4` ¦ 7 ¦ but the key is for
vary a: 2 ¦ Work out {@a@} * 7 * 2. `find a*7` ¦ 7 ¦ but the key is for
vary a: 2 ¦ Differentiate sin({@a@}x). `find diff(cos(a x), x)` ¦ 7 ¦ but the key is for
vary a: 2 ¦ Rearrange $y = {@a@}x + 1$ to make $x$ the subject. `find solve(y = a x + 1, y)` ¦ 7 ¦ seems to ask about
vary a: 2 ¦ Solve $|x - {@a@}| = 7$. `find solve(x - a = 7, x)` ¦ 7 ¦ seems to ask about
vary a: 2 ¦ Find the minimum of $x^2 - 4x$. `find maximise(4x - x^2, x)` ¦ 7 ¦ seems to ask about
EVENTS;given P(A and B) = 0.1 ¦ P(A)=0.3, P(B)=0.5, P(A∩B)=0.2. Find $P(A \cup B)$. `find P(A or B)` ¦ 9 ¦ but the key has 0.1
vary a: 20 ¦ Find √{@a@}. `find a^2` ¦ 7 ¦ but the key is for
vary a: 2 ¦ Work out {@a@}³. `find a^2` ¦ 7 ¦ but the key is for
vary a: 2 ¦ Make $x$ the subject of $y = {@a@}x + 1$. `find solve(y = a x + 1, y)` ¦ 7 ¦ seems to ask about
CALLS ¦ Calls come at 3 an hour. Find the chance of at least 2. `find P(X <= 2)` ¦ 7 ¦ 'at least 2'
CALLS ¦ Calls come at 3 an hour. Find the chance of at least 2. `find P(X = 2)` ¦ 7 ¦ 'at least 2'
CALLS ¦ Calls come at 3 an hour. Find the chance of exactly 2. `find P(X <= 2)` ¦ 7 ¦ 'exactly 2'
CALLS ¦ Let $X \sim Po(3)$. Find $E[Y]$. `find E[X]` ¦ 7 ¦ what Y is
CALLS ¦ Let $X \sim Po(3)$. Find $P(Y > 2)$. `find P(X > 2)` ¦ 7 ¦ what Y is
vary a: 0·5, 2·5 ¦ Double {@a@}. `find 2a` ¦ 4 ¦ read as a product
vary a: 3;vary b: 5, 7 ¦ A box is {@a@} by {@b@}. Find its area. `find a*a` ¦ 5 ¦ no key depends
vary n: 8, 9;given X ~ Binomial(8, 0.5) ¦ A coin is tossed {@n@} times. Find the mean number of heads. `find E[X]` ¦ 4 ¦ no key depends
"""
# the block ¦ the text ¦ what is printed
QUIET = r"""
vary a: 6 ¦ Solve 2x = {@a@} – 2 marks are for method. `find solve(2x = a, x)` ¦ 2x = 6
vary a: 2 ¦ Expand xy(x-{@a@}). `find expand(x y (x - a))` ¦ xy(x-2)
vary a: 2 ¦ Factorise t² + {@a@}t³. `find factor(t^2 + a t^3)` ¦ t² + 2t³
vary a: 3 ¦ Expand ${@x+a@}$(x - 1). `find expand((x + a)(x - 1))` ¦ (x + 3)(x - 1)
vary a: 3 ¦ Simplify 10 - ${@x+a@}$. `find 10 - (x + a)` ¦ 10 - (x + 3)
vary a: 3 ¦ A side - ${@x+a@}$ - is doubled. How long is it? `find 2(x + a)` ¦ side - x + 3 - is
vary a: -3 ¦ Work out $\text{{@a@}}^2$. `find a^2` ¦ (−3)^2
vary a: 3 ¦ Simplify 5x - ${@x+a@}$. `find 5x - (x + a)` ¦ 5x - (x + 3)
vary a: 3 ¦ Simplify $5x -$ ${@x+a@}$. `find 5x - (x + a)` ¦ (x + 3)
vary a: 3 ¦ Simplify $5x -$ {@x+a@}. `find 5x - (x + a)` ¦ (x + 3)
vary a: 3 ¦ Expand {@x+a@} $\times 2$. `find expand(2(x + a))` ¦ (x + 3)
vary a: 3 ¦ Expand ${@x+a@}$ (x - 1). `find expand((x + a)(x - 1))` ¦ (x + 3) (x - 1)
vary a: -3 ¦ Work out $5\text{{@a@}}$. `find 5a` ¦ (−3)
vary a: 3 ¦ A <-- {@a@} m --> B. Double it. `find 2a` ¦ <-- 3 m -->
vary a: 3 ¦ Double {@a@}. `find 2a`⏎⏎```json⏎null⏎``` ¦ null
EVENTS;given A, B disjoint ¦ A and B cannot both occur. Find $P(A\cup B)$. `find P(A or B)` ¦ cannot
EVENTS;given A, B independent ¦ They are independent. Find $P(A \cup B)$. `find P(A or B)` ¦ independent
given x > 0 ¦ Solve $x^2 = 4$ for $x > 0$. `find solve(x^2 = 4, x)` ¦ Solve
vary a: 4 ¦ Solve $2x = {@a@}$ for $x > 0$. `find solve(2x = a, x)` ¦ Solve
given x < 0 ¦ Solve $x^2 = 4$ for $x\in\mathbb R^-$. `find solve(x^2 = 4, x)` ¦ Solve
vary a: 4 ¦ Solve $x^2 = {@a@}$ for $x\in[-5, 5]$. `find solve(x^2 = a, x)` ¦ Solve
given x natural ¦ Solve $x^2 = 4$ for $x\in\mathbb N$. `find solve(x^2 = 4, x)` ¦ Solve
vary a: 4 ¦ Solve $x^2 = {@a@}$ for $x\in\mathbb Z$. `find solve(x^2 = a, x)` ¦ Solve
vary a: 4 ¦ Solve $x^2 = {@a@}$ for $x\in\mathbb R$. `find solve(x^2 = a, x)` ¦ Solve
vary a: 4 ¦ Let $n\in\mathbb N$. Solve $x^2 = {@a@}$. `find solve(x^2 = a, x)` ¦ Solve
vary a: 4 ¦ Find all $x$ with $x^2 < {@a@}$. `find solve(x^2 < a, x)` ¦ Find all
vary a: 80 ¦ Increase {@a@} by 15%. `find a * (1 + 15%)` ¦ 80
vary a: 80 ¦ Increase {@a@} by 15%. `find a + 15% * a` ¦ 80
vary a: 80;vary p: 15% ¦ Increase {@a@} by {@100p@}%. `find a + a*p` ¦ 80
vary a: 80;vary p: 15% ¦ Take {@100p@}% off {@a@}. `find a*(1 - p)` ¦ 80
vary a: 80;vary p: 15% ¦ Of {@a@} and one more, {@100p@}% win. How many? `find a*p + p` ¦ 80
vary p: 15% ¦ Add 5% to {@100p@}%. `find p + 5%` ¦ 15
vary p: 15% ¦ Two have {@100p@}% each. What is left? `find 1 - p - p` ¦ 15
vary a: 4;vary b: 3 ¦ Multiply ${@a@}x$ by {@b@}. `find a x b` ¦ Multiply
vary a: 4;vary b: 3 ¦ Multiply {@a@}x by {@b@}. `find a x b` ¦ Multiply
vary a: 3 ¦ Work out $2[{@a@}+1] - 4[3]$. `find 2[a+1] - 4[3]` ¦ Work out
vary a: 20 ¦ Add {@a@}% and 15%. `find a% + 15%` ¦ 20%
vary a: 0.2 ¦ Add {@a@} and 15%. `find a + 15%` ¦ 0.2
vary a: 05 ¦ It costs £1.{@a@}. What do 100 cost? `find 100 + a` ¦ £1.05.
vary a: 05 ¦ Work out $1.{@a@}\times100$. `find 100 + a` ¦ 1.05 × 100
vary a: 07..07 ¦ It leaves at 9:{@a@}, which is {@a@} past. Halve that. `find a/2` ¦ 9:07, which is 7 past
vary a: 050;vary b: 2 ¦ Halve {@b@},{@a@}. `find 500b + a/2` ¦ 2,050
vary a: 3 ¦ Write $0.{@a@}$ as a fraction. `find a/10` ¦ 0.3
vary a: x + 1 ¦ Simplify 2 – {@a@}. `find 2 - a` ¦ 2 – (x + 1)
vary a: x + 1 ¦ Simplify $6 : {@a@}$. `find 6/a` ¦ 6 : (x + 1)
vary a: x + 1 ¦ Differentiate sin {@a@}. `find diff(sin(a), x)` ¦ sin (x + 1)
vary a: x + 1 ¦ Simplify {@a@} (x - 1). `find a(x - 1)` ¦ (x + 1) (x - 1)
vary a: 1 ¦ It lasts ${@a@}yr$. Double it. `find 2a` ¦ 1yr
vary a: 3 ¦ Find $x$ and $y$ if $x + y = {@a@}$ and $x - y = 1$. `find solve([x + y = a, x - y = 1], [x, y])` ¦ x and y
vary a: 3 ¦ Find the sum of $x$ and ${@a@}x$. `find x + a x` ¦ x and 3x
vary a: 3 ¦ Find the gap between the mean and the median of 1, 2, {@a@}. `find 0a` ¦ 1, 2, 3
CALLS ¦ $X$ counts calls. Find $P(X = 1)$, using $P(X = 0)$. `find P(X = 1)` ¦ using
vary a: 30 ¦ A ladder of 5 m makes {@a@}° with the ground. How high is it? `find 5 sin(a°)` ¦ 30°
vary a: 100 ¦ Find $\log_2 {@a@}$. `find log(a, 2)` ¦ 100
vary a: 3 ¦ It costs £{@a@}0. Double it. `find 20a` ¦ £30.
vary a: 3 ¦ Its length is ${@a@}0.$ Double it. `find 20a` ¦ is 30.
vary a: 3 ¦ It costs £2.{@a@}0. Double it. `find 4 + a/5` ¦ £2.30.
vary a: 3 ¦ It holds {@a@}$\frac12$ litres. Double it. `find 2a + 1` ¦ 3 1/2 litres
vary a: 3 ¦ Take $x = \,{@a@}$ and $(1,\,2)$. Double it. `find 2a` ¦ x = 3 and (1, 2)
vary a: 3 ¦ Find $\int_0^1 x/{@a@}dx$. `find integral(x/a, x, 0, 1)` ¦ x/3
vary a: 3 ¦ Add {@a@} to $\cos 45^\circ$. `find a + √2/2` ¦ Add 3
vary a: 3 ¦ It is $({@a@} + \sin t)\,^\circ\mathrm{C}$. What is it at $t = 2$? `find a + sin(2)` ¦ 3 + sin t
vary a: 3 ¦ Let $f(x) = \sin x$ and $g(x) = {@a@}x$. What is $f \circ g$ at 1? `find sin(a)` ¦ 3x
vary a: 3 ¦ It rises {@a@} in 4. Find its angle in degrees. `find atan(a/4)*180/pi` ¦ in degrees
vary a: 3 ¦ Find the derivative of $x^{@a@}$ and evaluate the result at 2. `find a 2^(a-1)` ¦ x^3
vary a: 3 ¦ It has these sides:⏎- {@a@} m, twice⏎⏎Add them. `find 2a` ¦ • 3 m
CALLS ¦ Find $P(X = 2)$. Calculate to 3 decimal places. `find P(X = 2)` ¦ 3 decimal
CALLS ¦ Find $P(X > 0)$. (Hint: first, find $P(X = 0)$.) `find P(X > 0)` ¦ Hint
given P(A) = 0.3 ¦ Suppose $P(A) = \frac{3}{10}$. Find $P(A')$. `find P(not A)` ¦ 3/10
given f(x) = x^3 ¦ A curve has $f(x) = x^3$. Solve $f(x) = x$. `find solve(f(x) = x)` ¦ Solve
given X ~ Binomial(10, 1/6) ¦ In Year 7, a die is rolled 10 times. Find the chance of 3 sixes. `find P(X = 3)` ¦ In
given X ~ Binomial(5, 1/4) ¦ A quiz of 5 questions has 4 choices each and lasts 20 minutes. Find the chance of none right. `find P(X = 0)` ¦ A
given X ~ Poisson(1.5) ¦ Calls come at 3 an hour. Find the chance of none in 30 minutes. `find P(X = 0)` ¦ Calls
given X ~ Poisson(14) ¦ Calls come at 2 a day. Find the chance of none in a week. `find P(X = 0)` ¦ Calls
vary z: 1 ¦ A bag has 4 red, 7 blue and 9 green. Find the chance of red. `find 4/20` ¦ A
vary z: 1 ¦ £2000 grows at 6% a year, monthly, for 3 years. What is it worth? `find 2000*1.005^36` ¦ £2000
vary z: 1 ¦ A cone has diameter 8 and height 9. Find its volume. `find pi*4^2*9/3` ¦ A
vary z: 1 ¦ A fence of 40 m encloses a rectangle. Find the largest area. `find maximise(x(20 - x), x)` ¦ A
given f(x) = x^3 - 12x ¦ Find the stationary points of $f(x) = x^3 - 12x$. `find solve(3x^2 - 12 = 0, x)` ¦ Find
vary z: 1 ¦ Find the stationary points of f(x) = x³ − 27x + 5. `find solve(3x^2 - 27 = 0, x)` ¦ Find
vary z: 1 ¦ Solve x² − 5x + 6 = 0. `find solve(x^2 - 5x + 6 = 0, x)` ¦ Solve
vary z: 1 ¦ Solve $x^2 > 4$. Write your answer like $x > 7$. `find solve(x^2 > 4, x)` ¦ Solve
vary z: 1 ¦ Solve 3xy - x > 0 for x, if y is 1. `find solve(2x > 0, x)` ¦ Solve
given X ~ Normal(100, 15^2) ¦ Let X ~ N(100, 15²). Find P(X > 120). `find P(X > 120)` ¦ Let
given X ~ Normal(50, 4) ¦ Mean 50 and variance 4. Find the chance of being over 2 standard deviations above the mean. `find P(X > 54)` ¦ Mean
given X ~ Normal(50, 4) ¦ The mean of 25 values, with mean 50 and standard deviation 10. Find the chance of being within 4 of it. `find P(46 < X < 54)` ¦ The
given X ~ Exponential(5) ¦ On average 5 calls come an hour. Find the chance of waiting over 2 hours. `find P(X > 2)` ¦ On
given X ~ Binomial(10, 0.7) ¦ Of 10 seeds 30% fail. Find the chance that at most 2 fail. `find P(X >= 8)` ¦ Of
given X ~ Geometric(0.2) ¦ Each try works with chance 0.2. Find the chance of at least 3 failures before it works. `find P(X > 3)` ¦ Each
given X ~ Binomial(4, 0.3) ¦ Of 4 seeds 30% grow. Find the chance that at least 2 fail. `find P(X <= 2)` ¦ Of
given X ~ Binomial(9, 0.3) ¦ Of 9 seeds 30% fail. A tray is lost if more than 2 fail. Find the chance that it is kept. `find P(X <= 2)` ¦ Of
CALLS ¦ Calls come at 3 an hour. We need at least 2. Find the chance of 2. `find P(X = 2)` ¦ Calls
CALLS ¦ Flaws come at 3 a metre. Find the chance that a piece exactly 1 metre long has a flaw. `find P(X >= 1)` ¦ Flaws
CALLS ¦ Calls come at 3 an hour. We can take no more than 2. Find the chance that we are just full. `find P(X = 2)` ¦ Calls
CALLS ¦ Calls come at 3 an hour. Find the chance $P(A)$ that no call comes. `find P(X = 0)` ¦ Calls
CALLS ¦ Calls come at 3 an hour. Find $E(N)$, the expected number. `find E[X]` ¦ Calls
vary a: 2 ¦ Solve $|x - {@a@}| = 7$. `find solve((x - a)^2 = 49, x)` ¦ Solve
vary a: 2 ¦ Solve $\sqrt{x + {@a@}} = 3$. `find solve(x + a = 9, x)` ¦ Solve
vary a: 2 ¦ Expand (x-{@a@})(x-4). `find (x-a)*(x-4)` ¦ Expand
vary a: 30 ¦ Find sin({@a@}). `find sin(a°)` ¦ Find
CALLS ¦ Let $X \sim Po(3)$. Find E(X-3)². `find E[(X-3)^2]` ¦ Let
vary a: 4 ¦ Work out {@a@}×10³ ÷ 2×10². `find 5a` ¦ Work
vary a: 4 ¦ Work out {@a@}² ÷ 1/2. `find 2a^2` ¦ Work
CALLS ¦ Let $Y$ count calls, which come at 3 an hour. Find $E[Y]$. `find E[X]` ¦ Let
given X ~ Exponential(2) ¦ The calls in one hour are Poisson with mean 2. Find the chance that the first comes after 3 hours. `find P(X > 3)` ¦ The
CALLS ¦ Calls come at 3 an hour. Find P(A call comes). `find P(X > 0)` ¦ Calls
CALLS ¦ Calls come at 3 an hour. Find the chance of any call in exactly one hour. `find P(X >= 1)` ¦ Calls
given X ~ Normal(0, 1) ¦ Find $P(Z < 1)$. `find P(X < 1)` ¦ Find
vary z: 1 ¦ Tom solves $2x + 3 = 7$. Ann has 9 on the right. What is her answer? `find solve(2x + 3 = 9, x)` ¦ Tom
vary z: 1 ¦ Solve 2,5x + 1 = 6. `find solve(2.5x + 1 = 6, x)` ¦ Solve
vary z: 1 ¦ Make $x$ the subject of $y = 2x + 1$. `find solve(y = 2x + 1, x)` ¦ Make
vary a: 2, 3;vary r: 4, 5 ¦ Solve ${@a@}x = {@a*r@}$. `find r` ¦ Solve
vary a: 2, 3;vary b: 4, 5 ¦ Find the gradient of $y = {@a@}x + {@b@}$. `find a` ¦ Find
vary z: 1 ¦ It's 3 < 4, a + b, e.g. C++ is 5% > 2%; x -> y, =), <3, ~5 m, x = , ∈. Add 1 and 4. `find 1 + 4` ¦ It's
given P(A) = 0.3;given P(B) = 0.5;given P(A and B) = 0.1 ¦ P(A) = 0.3, P(B) = 0.5 and P(A and B) = 0.1. Find P(A | B). `find P(A | B)` ¦ P(A)
given x integer ¦ Solve $x^2 < 4$. The whole working must be shown. `find solve(x^2 < 4, x)` ¦ x is a whole number
"""


def made(block, text):
    block = block.replace("CALLS", CALLS).replace("EVENTS", EVENTS).replace(";", "\n")
    text = text.replace("⏎", "\n")
    return worksheet(text=f"## Q\n\n```symbolic\n{block}\n```\n\n{text}\n", seed=1)


@pytest.mark.parametrize("row", WARNED.strip().splitlines())
def test_a_doubt_is_a_warning_at_its_line(row, caplog):
    block, text, line, words = row.split(" ¦ ")
    key = made(block, text).key
    assert words in caplog.text and f"Check line {line}" in " ".join(str(key).split())


@pytest.mark.parametrize("row", QUIET.strip().splitlines())
def test_a_paper_that_agrees_has_no_warning(row, caplog):
    block, text, printed = row.split(" ¦ ")
    assert printed in " ".join(str(made(block, text).sheet).split())
    assert not caplog.text


@pytest.mark.parametrize(
    "opening", ["soluton", "hnit", "solution:", "hint 1", "⏎solution", "sol", "my hint"]
)
def test_a_misnamed_solution_is_not_printed_on_the_papers(opening):
    with pytest.raises(InputError, match=r"line 9: .*name it hint or solution"):
        made("vary a: 2", f"Double {{@a@}}. `find 2a`⏎⏎```{opening}⏎It is 4.⏎```")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("::: solution⏎It is 4.⏎:::", "would be printed"),
        ("'''solution⏎It is 4.⏎'''", "would be printed"),
        ("``solution⏎It is 4.⏎``", "would be printed"),
        ("```hint Add it to itself.```", "would be printed"),
        ("<!- It is 4. -->", "would be printed"),
        ("<!— It is 4. —>", "would be printed"),
        ("<solution>It is 4.</solution>", "would be printed"),
        ("<--! It is 4. -->", "would be printed"),
        ("<!-- see <!-- this --> It is 4. -->", "would be printed"),
        ("Then take 2<sup>3</sup> of it.", "printed as it is typed"),
        ("Then take $3 times 2$ of it.", "lost its backslash"),
        (r"Then take $\frac{1}(2)$ of it.", "with braces"),
        ("```⏎Solution⏎It is 4.⏎```", "would be printed"),
        ("`solution⏎It is 4.⏎`", "would be printed"),
        ("<details><summary>Solution</summary>It is 4.</details>", "would be printed"),
        ("<! -- It is 4. -->", "would be printed"),
        ("Go on. <!-- see --> It is 4. -->", "would be printed"),
        ("Then take $6 div 2$ of it.", "lost its backslash"),
        (r"Then take $\frac{1/2}+1$ of it.", "with braces"),
        (r"Then take $\binom(5, 2)$ of it.", "with braces"),
        ("Then take $frac{1}{2}$ of it.", "lost its backslash"),
    ],
)
def test_mistyped_markup_is_not_printed_on_the_papers(text, cause):
    with pytest.raises(InputError, match=f"line 9: .*{cause}"):
        made("vary a: 2", f"Double {{@a@}}. `find 2a`⏎⏎{text}")


def test_a_degree_sign_is_not_printed_twice():
    with pytest.raises(InputError, match=r"line 7: .*already has its degree sign"):
        made("vary a: 30°", "Find sin {@a@}°. `find sin(a)`")
