"""Standard results about every n, each with a near miss. The list is model-written, and was fixed before the search.

An entry has its declarations, the true statement, the false one, and the least values at which that fails.
"""

# ruff: noqa: E501

N = "parameter n in 1.."
N0 = "parameter n in 0.."
CHANCE = "parameter n in 1..\nparameter p in [0, 1]"
COIN = "parameter N in 2..\nexchangeable X[1..N] in {h, t}"
DIRICHLET = "outcomes h, t\nparameter n in 0.., m in 0..\nparameter s in (0, inf)"
COINS = "outcomes h, t\nparameter n in 1..\ndata coins = {}({{[1/4, 3/4], [2/3, 1/3]}})"
CHAIN = """parameter n in 1..
variable X[1..] in {a, b}
model chain = markov_chain(X, [1, 0], {a: {[1/2, 1/2], [3/4, 1/4]}, b: {[1/4, 3/4], [1/3, 2/3]}})"""

LAWS = [
    (N, "sum(k^2 for k in 1..n) = n*(n + 1)*(2*n + 1)/6", "sum(k^2 for k in 1..n) = n*(n + 1)*(n + 2)/6", "n = 2"),
    (N, "sum(k^3 for k in 1..n) = sum(k for k in 1..n)^2", "sum(k^3 for k in 1..n) = sum(k^2 for k in 1..n)^2", "n = 2"),
    (N, "sum(1/(k*(k + 1)) for k in 1..n) < 1", "sum(1/(k*(k + 1)) for k in 1..n) < 99/100", "n = 99"),
    (N, "sum(1/k^2 for k in 1..n) <= 2 - 1/n", "sum(1/k^2 for k in 1..n) <= 3/2", "n = 7"),
    (N, "sum(1/k^2 for k in 1..n) < 2", "sum(1/k for k in 1..n) < 4", "n = 31"),
    (N, "sum(k/2^k for k in 1..n) = 2 - (n + 2)/2^n", "sum(k/2^k for k in 1..n) = 2 - 3/2^n", "n = 2"),
    (N, "sum(k*factorial(k) for k in 1..n) = factorial(n + 1) - 1", "factorial(n) <= 3^n", "n = 7"),
    (N, "sum(1/k for k in n + 1..2*n) >= 1/2", "sum(1/k for k in n + 1..2*n) > 1/2", "n = 1"),
    (N, "sum((-1)^k*k for k in 1..2*n) = n", "sum((-1)^k*k for k in 1..n) <= 3", "n = 8"),
    (N, "sum(sum(j for j in 1..k) for k in 1..n) = binomial(n + 2, 3)", "sum(binomial(k, 2) for k in 1..n) = binomial(n, 3)", "n = 2"),
    (N, "product(1 + 1/k for k in 1..n) = n + 1", "product(1 + 1/k^2 for k in 1..n) < 3", "n = 5"),
    (N, "product(1 - 1/k^2 for k in 2..n) > 1/2", "product(1 - 1/k^2 for k in 2..n) > 51/100", "n = 50"),
    (N, "product((2*k - 1)/(2*k) for k in 1..n)^2 <= 1/(3*n + 1)", "product((2*k - 1)/(2*k) for k in 1..n)^2 <= 1/(4*n)", "n = 2"),
    (N, "factorial(n) >= 2^(n - 1)", "factorial(n) >= 2^n", "n = 1"),
    ("parameter n in 4..", "2^n >= n^2", "2^n >= n^3", "n = 4"),
    (N, "3^n >= n^3", "3^n > n^3", "n = 3"),
    (N0, "binomial(2*n, n) >= 4^n/(2*n + 1)", "binomial(2*n, n) >= 4^n/3", "n = 3"),
    (N0, "floor(n/2) + ceil(n/2) = n", "floor(n/2)*ceil(n/2) = n^2/4", "n = 1"),
    (N0, "mod(n^3 - n, 6) = 0", "mod(n^2, 4) = mod(n, 4)", "n = 2"),
    (N0, "(2*n - 7)^2 >= 1", "n^2 - 79*n + 1560 > 0", "n = 39"),
    ("parameter n in 0.., m in 0..", "(n - m)^2 >= n - m", "2*n != 3*m + 1", "n = 2, m = 1"),
    ("parameter n in 0..\nparameter k in 0..n", "binomial(n, k) + binomial(n, k + 1) = binomial(n + 1, k + 1)", "binomial(n, k) <= n^2 + 1", "n = 8, k = 4"),
    ("parameter n in 0..\nparameter x in [-1, inf)", "(1 + x)^n >= 1 + n*x", "(1 + x)^n <= 1 + n*x", "n = 2"),
    (CHANCE, "1 - (1 - p)^n <= n*p", "1 - (1 - p)^n <= p", "n = 2"),
    (CHANCE, "sum(p*(1 - p)^(k - 1) for k in 1..n) = 1 - (1 - p)^n", "sum(p*(1 - p)^k for k in 1..n) = 1 - (1 - p)^n", "n = 1"),
    (CHANCE, "p^(n + 1) <= p^n", "p^(n + 1) < p^n", "n = 1"),
    (CHANCE, "p^n + (1 - p)^n <= 1", "p^n + (1 - p)^n >= 1/4", "n = 4"),
    (CHANCE, "sum(binomial(n, k)*p^k*(1 - p)^(n - k) for k in 0..n) = 1", "sum(binomial(n, k)*p^k*(1 - p)^(n - k) for k in 1..n) = 1", "n = 1"),
    (DIRICHLET, "dirichlet(s, {h: n, t: m}).upper(h) - dirichlet(s, {h: n, t: m}).lower(h) = s/(n + m + s)", "dirichlet(s, {h: n, t: m}).upper(h) = (n + 1)/(n + m + s)", "n = 0, m = 0"),
    (DIRICHLET, "dirichlet(s, {h: n + 1, t: m}).lower(h) > dirichlet(s, {h: n, t: m}).lower(h)", "dirichlet(s, {h: n, t: m + 1}).lower(h) < dirichlet(s, {h: n, t: m}).lower(h)", "n = 0, m = 0"),
    (DIRICHLET, "product(dirichlet(1, {h: k}).lower(h) for k in 1..n) = 1/(n + 1)", "product(dirichlet(2, {h: k}).lower(h) for k in 1..n) = 1/(2*n + 1)", "n = 2"),
    (COIN, "model.upper(X[1] = h and X[2] = t) = floor(N^2/4)/(N*(N - 1))", "model.upper(X[1] = h and X[2] = t) = N/(4*(N - 1))", "N = 3"),
    (COIN, "model.upper(X[1] != X[2]) > 1/2", "model.upper(X[1] != X[2]) > 11/20", "N = 11"),
    ("parameter N in 2..\nexchangeable X[1..N] in {a, b, c}", "model.lower(X[1] = X[2]) >= (N - 3)/(3*(N - 1))", "model.lower(X[1] = X[2]) <= 1/4", "N = 10"),
    (COIN + "\nassume P(X[1] = h) = 1/2", "model.lower(X[1] = h and X[2] = h) >= (N - 2)/(4*(N - 1))", "model.lower(X[1] = h and X[2] = h) = (N - 2)/(4*(N - 1))", "N = 3"),
    (COIN + "\nassume P(X[1] = h) >= 3/4", "model.lower(X[1] = h and X[2] = h) < 9/16", "model.lower(X[1] = h and X[2] = h) <= 11/20", "N = 19"),
    (COINS.format("adaptive"), "coins.upper(count(h, X[1..n]) >= 1) = 1 - (1/3)^n", "coins.lower(count(h, X[1..n]) >= 1) < 9/10", "n = 9"),
    (COINS.format("iid_envelope"), "coins.lower(count(h, X[1..n])/n) = 1/4", "coins.upper(count(h, X[1..n])) <= n - 1", "n = 1"),
    (COINS.format("locally_imprecise"), "coins.upper(all(X[i] = h for i in 1..n)) = (2/3)^n", "coins.upper(all(X[i] = h for i in 1..n)) > 1/100", "n = 12"),
    (CHAIN, "chain.lower(X[n + 1] = a) < chain.lower(X[n] = a)", "chain.lower(X[n] = a) > 334/1000", "n = 6"),
]  # fmt: skip
