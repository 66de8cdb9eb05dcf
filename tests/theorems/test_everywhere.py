"""A parameter wherever a number may stand, against the same call with numbers."""

import pickle
from fractions import Fraction as Q

import pytest

import exact
from exact import CredalSet, ExactError, InconsistentError, Model, P, Parameters, SetFunction, Space, maximum
from tests.certificates import wholly_accepted

e = Parameters({"e": "[0, 1]"})["e"]
coin, three = Space("ht"), Space("abc")
biased, skewed = coin.measure(["3/5", "2/5"]), three.measure(["1/2", "1/3", "1/6"])
same = (coin**2).event([("h", "h"), ("t", "t")])
CRITERIA = [exact.maximal, exact.e_admissible, exact.gamma_maximin, exact.gamma_maximax, exact.interval_dominance]


def vague(x):
    return exact.contaminated(biased, x)


def points(x):
    return CredalSet(three, [[x, 1 - x, 0], ["1/2", "1/4", "1/4"], [0, x * x, 1 - x * x]])


def masses(x):
    return SetFunction(three, {("a",): x / 2, ("b", "c"): x - Q(1, 3), ("a", "b", "c"): Q(4, 3) - 3 * x / 2}, default=0)


def table(x):
    return exact.ProbabilityTable(three, lower={("a",): x / 2, ("b",): "1/4", ("a", "b"): x}, upper={("a",): 1 - x * x})


def options(x):
    return {"first": [1, 0, x], "second": [0, 1, 1], "cash": ["2/5"] * 3, "like the first": [1, 0, "1/2"]}


def bounded(x):
    return Model(three, [P([1, 0, 0]) >= x, P([0, 1, 0], given=["b", "c"]) >= x / 2, P([0, 0, 1]) >= "1/4"])


CALLS = {
    "contamination": lambda x: exact.contaminated(skewed, x).upper([3, 1, 0], given=["a", "c"]),
    "its centre": lambda x: exact.contaminated(coin.measure([x, 1 - x]), "1/5").lower([2, -1]),
    "intervals": lambda x: exact.probability_intervals(three, [x / 2, 0, "1/4"], [x, 1 - x, 1]).upper([1, 2, 0]),
    "p-box": lambda x: exact.p_box(three, [0, x / 2, 1], [x * x, x, 1]).lower([1, 2, 3]),
    "belief": lambda x: exact.belief_function(three, {("a",): x / 2, ("a", "b"): x / 2, ("b", "c"): 1 - x}).lower(
        [2, 3, 1]
    ),
    "points": lambda x: points(x).upper([1, x, 0]),
    "points, given": lambda x: points(x).lower([1, 0, 3], given=["a", "c"]),
    "points, regular": lambda x: points(x).upper([1, 0, 3], given=["a", "b"], rule="regular"),
    "points, desirable": lambda x: points(x).is_desirable([1, -1, "1/2"]),
    "points, weakly": lambda x: points(x).is_weakly_desirable([1, 0, x - 1]),
    "member": lambda x: points(x).contains(["1/4", "1/2", "1/4"]),
    "varying member": lambda x: points(Q(1, 2)).contains([x / 2, (1 - x) / 2, "1/2"]),
    "inclusion": lambda x: exact.contaminated(skewed, x).credal_set().includes(points(Q(1, 2))),
    "in a hull": lambda x: points(Q(1, 2)).includes(
        exact.contaminated(three.measure(["1/3", "1/3", "1/3"]), x).credal_set()
    ),
    "equal sets": lambda x: vague(x).credal_set().equals(CredalSet(coin, [["3/10", "7/10"], ["4/5", "1/5"]])),
    "empty": lambda x: bounded(x).credal_set().is_empty(),
    "set of a model": lambda x: bounded(x).credal_set().lower([0, 1, 2]),
    "update": lambda x: bounded(x).given(["a", "b"]).credal_set().upper([0, 1, 2]),
    "corrected": lambda x: bounded(x / 2).corrected().is_coherent(),
    "choquet": lambda x: masses(x).moebius_inverse().choquet([3, x, "1/2"]),
    "conjugate": lambda x: masses(x).moebius_inverse().conjugate().value(["b"]),
    "monotone": lambda x: masses(x).moebius_inverse().is_n_monotone(2),
    "equal functions": lambda x: masses(x).equals(masses(Q(1, 2))),
    "axioms": lambda x: table(x).satisfies(),
    "coherent table": lambda x: table(x).is_coherent(),
    "coherent update": lambda x: bounded(x).given(["a", "b"]).is_coherent(),
    "moebius": lambda x: exact.lower_probabilities(points(x)).moebius().value(["a", "b"]),
    "strong": lambda x: exact.strong_product(vague(x), vague(x / 2)).lower(same),
    "marginal": lambda x: exact.strong_product(points(x), biased).marginal(0).lower([1, 2, 0]),
    "independent": lambda x: exact.independent_natural_extension(vague(x), vague(x).credal_set()).lower(same),
    "extension": lambda x: exact.marginal_extension(vague(x), {"h": vague(1 - x), "t": coin.measure([x, 1 - x])}).upper(
        same
    ),
    "dirichlet": lambda x: exact.ImpreciseDirichlet(three, 1 + x, [1, 0, 2]).lower([2, x, "1/2"], given=["b", "c"]),
    "dirichlet, desirable": lambda x: exact.ImpreciseDirichlet(three, 1 + 3 * x, [1, 0, 2]).is_desirable([1, -1, 0]),
    "in a gamble": lambda x: bounded(x).upper(three.gamble([1, 0, 2]) * bounded(x / 2).lower([1, 1, 0]) - x),
    "in a bound": lambda x: Model(coin, [P([1, 0]) >= 2 * vague(x).lower([1, 0])]).lower([1, -1]),
    "hurwicz": lambda x: exact.hurwicz(points(Q(1, 3)), options(Q(1, 4)), optimism=x),
    "data model": lambda x: exact.maximal(exact.IIDEnvelope([coin.measure([x, 1 - x]), biased]), [[1, 0], [0, 1]]),
    **{f"{rule.__name__}, model": lambda x, rule=rule: rule(bounded(x), options(x)) for rule in CRITERIA},
    **{f"{rule.__name__}, points": lambda x, rule=rule: rule(points(x), options(x)) for rule in CRITERIA},
}


def with_numbers(call, x):
    try:
        answer = call(x)
    except InconsistentError:
        return "inconsistent"
    return list(answer) if isinstance(answer, tuple) else answer


@pytest.mark.parametrize("name", CALLS)
def test_the_formula_is_the_answer_with_numbers(name):
    asked = CALLS[name](e)
    answer = wholly_accepted(asked.solved())
    breakpoints = [x for x in answer.breakpoints if isinstance(x, Q)]
    for x in [*breakpoints, *(Q(k, 7) for k in range(8))]:
        [value] = [value for where, value in answer.pieces if where.holds([x])]
        assert with_numbers(CALLS[name], x) == (value if isinstance(value, str) else asked.at(e=x))


def test_the_answers_of_the_textbook_example():
    choice = exact.maximal(vague(e), {"heads": [1, 0], "tails": [0, 1], "cash": ["2/5", "2/5"]})
    kept = choice.contains("cash")
    assert wholly_accepted((kept.implies(e >= "1/3") & (e >= "1/3").implies(kept)).for_all())
    assert wholly_accepted((choice == ["heads"]).for_all()).point == {"e": 1}
    assert wholly_accepted((vague(e).lower(coin.event(["h"]) - vague(e).lower([1, 0])) == 0).for_all())
    hull = CredalSet(coin, [[e, 1 - e], ["1/2", "1/2"]])
    assert wholly_accepted((hull.upper([1, 0]) == maximum(e, "1/2")).for_all())
    assert str(pickle.loads(pickle.dumps(hull.upper([1, 0])))) == "max(1/2, e)"


def test_a_list_that_changes_later_does_not_change_the_question():
    values = [1, 0]
    lower = vague(e).lower(values)
    values.reverse()
    assert lower.at(e=0) == "3/5"


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: vague(2 * e), "between 0 and 1, not 2\\*e, at e = 1"),
        (lambda: exact.p_box(three, [e, "1/2", 1], [1, 1, 1]), "never fall.*at e = 1"),
        (lambda: exact.belief_function(coin, {("h",): e, ("t",): "1/2"}), "not to 1, at e = 0"),
        (lambda: exact.contaminated(coin.measure([2 * e, 1 - 2 * e]), 0), "negative somewhere .* at e = 1"),
        (lambda: CredalSet(coin, [[e, e]]).lower([1, 0]).solved(), "does not sum to 1 at e = 0"),
        (lambda: exact.ImpreciseDirichlet(coin, e), "must be positive, not e, at e = 0"),
        (lambda: list(exact.maximal(vague(e), [[1, 0], [0, 1]])), "depends on a parameter"),
    ],
)
def test_bad_input_names_the_value(attempt, message):
    with pytest.raises(ExactError, match=message):
        attempt()
