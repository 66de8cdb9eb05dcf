"""One list of questions, put to every kind of model. Each model below says that heads has a chance from 1/3 to 2/3."""

import inspect
import pickle
import random
from fractions import Fraction as Q

import networkx as nx
import pytest

import exact
from exact import (
    IID,
    Adaptive,
    Bounds,
    CountSpace,
    CredalSet,
    Exchangeable,
    IIDEnvelope,
    ImpreciseDirichlet,
    InfinitelyExchangeable,
    InputError,
    LimitError,
    LocallyImprecise,
    LocallyPrecise,
    Model,
    NotApplicableError,
    P,
    Space,
    UncertaintyModel,
    e_admissible,
    gamma_maximax,
    gamma_maximin,
    hurwicz,
    interval_dominance,
    maximal,
)
from tests.certificates import wholly_accepted

COIN, ABC = Space("ht"), Space("abc")
HEADS = COIN.event(["h"])
SAME = (COIN**2).event(lambda x: x[0] == x[1])
BOUNDS = [P(HEADS).between("1/3", "2/3")]
COINS = [COIN.measure(["1/3", "2/3"]), COIN.measure(["2/3", "1/3"])]
ONE_NODE = nx.DiGraph()
ONE_NODE.add_node("coin", states=COIN, local=COINS)

ASSESSED = {
    "plain": Model(COIN, BOUNDS),
    "updated": Model(COIN, BOUNDS).given(["h", "t"]),
    "exchangeable": Exchangeable(COIN, 3, BOUNDS),
}
ENVELOPES = {
    "points": CredalSet(COIN, COINS),
    "constraints": CredalSet(COIN, BOUNDS),
    "dirichlet": ImpreciseDirichlet(COIN, 1, [1, 1]),
    "iid envelope": IIDEnvelope(COINS),
    "convex iid envelope": IIDEnvelope(CredalSet(COIN, COINS)),
    "locally imprecise": LocallyImprecise(COINS),
    "adaptive": Adaptive(COINS),
}
ENDLESS = InfinitelyExchangeable(COIN, BOUNDS)
EXACT = ASSESSED | ENVELOPES
EVERY = EXACT | {"infinite": ENDLESS, "network": exact.credal_network(ONE_NODE)}
QUESTIONS = [name for name, member in vars(UncertaintyModel).items() if callable(member) and not name.startswith("_")]
# Their previsions run over [1/3, 2/3], [1/3, 2/3], 2/5, 1/4 and [7/30, 17/30].
OPTIONS = {"heads": [1, 0], "tails": [0, 1], "cash": ["2/5", "2/5"], "little": ["1/4", "1/4"], "fee": ["9/10", "-1/10"]}


def each(models):
    return pytest.mark.parametrize("model", models.values(), ids=models)


def shape(method):
    return [(p.name, p.kind, p.default) for p in inspect.signature(method).parameters.values()]


@each(EVERY)
def test_the_signatures_are_the_same(model):
    for name in QUESTIONS:
        common = shape(getattr(UncertaintyModel, name))
        assert shape(getattr(type(model), name))[: len(common)] == common, name


@each(EVERY)
def test_previsions(model):
    answers = [
        model.lower([3, -1], width="1/100", budget=1000),
        model.upper([3, -1]),
        *model.lower_many([HEADS, [0, 3]]),
        *model.upper_many([HEADS]),
        model.lower([3, -1], given=["h"]),
    ]
    assert [wholly_accepted(answer) for answer in answers] == [Q(1, 3), Q(5, 3), Q(1, 3), 1, Q(2, 3), 3]


@each(EVERY)
@pytest.mark.parametrize(
    ("gamble", "expected"), [([3, -1], [True, True, True, False]), ([1, -1], [False, False, False, False])]
)
def test_desirability_away_from_the_border(model, gamble, expected):
    questions = model.is_desirable, model.is_weakly_desirable, model.is_almost_desirable, model.is_marginally_desirable
    assert [bool(wholly_accepted(ask(gamble))) for ask in questions] == expected


@each(EXACT)
@pytest.mark.parametrize("gamble", [[2, -1], [0, 0]])
def test_a_marginal_gamble_is_almost_desirable_but_not_desirable(model, gamble):
    questions = model.is_desirable, model.is_almost_desirable, model.is_marginally_desirable
    assert [bool(wholly_accepted(ask(gamble))) for ask in questions] == [False, True, True]


@pytest.mark.parametrize("model", [CredalSet(COIN, [[0, 1]]), ImpreciseDirichlet(COIN, 1), IID(COIN.measure([0, 1]))])
def test_a_gain_is_desirable_even_where_it_is_not_expected(model):
    assert model.lower(HEADS) == 0
    assert wholly_accepted(model.is_desirable(HEADS))
    assert wholly_accepted(model.is_weakly_desirable([0, 0]))


def test_what_is_desirable_at_one_length_is_so_in_an_endless_sequence():
    model = InfinitelyExchangeable(COIN, [exact.desirable([2, -1])])
    assert wholly_accepted(model.is_desirable([2, -1]))
    assert wholly_accepted(maximal(model, {"bet": [2, 0], "other": [0, 1]})) == ["bet"]


def test_what_a_lower_prevision_does_not_settle_is_undecided():
    assert ENDLESS.is_desirable([2, -1]).status == "undecided"
    assert LocallyPrecise(COINS).is_weakly_desirable([2, -1]).status == "undecided"  # no later measure is stated


@each(EVERY)
def test_no_loss(model):
    for ask in (model.avoids_sure_loss, model.avoids_partial_loss, model.avoids_nonpositivity):
        assert wholly_accepted(ask())


def test_an_empty_credal_set_and_an_impossible_sequence_lose():
    for model in (CredalSet(COIN, [P(HEADS) >= 2]), InfinitelyExchangeable(COIN, [P(SAME) <= "1/4"])):
        for ask in (model.avoids_sure_loss, model.avoids_partial_loss, model.avoids_nonpositivity):
            assert not wholly_accepted(ask())


@each(EVERY)
def test_any_other_question_is_answered_or_refused_with_the_reason(model):
    arguments = {"given": [["h"]], "observe": [["h"]], "implies": [model], "equals": [model]}
    refusals = []
    for name in ("is_coherent", "corrected", "generators", "credal_set", *arguments):
        try:
            assert getattr(model, name)(*arguments.get(name, [])) is not None
        except NotApplicableError as error:
            refusals.append((name, str(error)))
    assert all(message.startswith(f"'{name}' does not apply to ") and ": " in message for name, message in refusals)


@each(EVERY)
def test_bad_arguments_get_the_same_errors(model):
    for options, message in [({"rule": "bayes"}, "the rule"), ({"width": -1}, "width"), ({"budget": "a"}, "'a'")]:
        with pytest.raises(InputError, match=message):
            model.lower(HEADS, **options)
    with pytest.raises(InputError, match="as a list"):
        model.lower_many(HEADS)


@each(EVERY)
def test_decisions(model):
    choices = [
        gamma_maximin(model, OPTIONS),
        hurwicz(model, OPTIONS, optimism="1/10"),
        interval_dominance(model, OPTIONS),
        maximal(model, OPTIONS),
        maximal(model, OPTIONS, dominance="positive"),
        gamma_maximax(model, OPTIONS),
    ]
    three = ["heads", "tails", "cash"]
    expected = [["cash"], ["cash"], [*three, "fee"], three, three, ["heads", "tails"]]
    assert [wholly_accepted(choice) for choice in choices] == expected


@each(EXACT)
def test_e_admissibility(model):
    assert wholly_accepted(e_admissible(model, OPTIONS)) == ["heads", "tails"]


@each(ENVELOPES)
def test_tables_and_products(model):
    assert list(wholly_accepted(exact.lower_probabilities(model))) == [0, Q(1, 3), Q(1, 3), 1]
    assert wholly_accepted(exact.strong_product(model, model).lower(SAME)) == Q(4, 9)
    assert exact.independent_natural_extension(model, model).lower(SAME) == Q(1, 3)
    assert exact.markov_chain(model, {"h": model, "t": model}, 2).lower(SAME) == Q(1, 3)


@pytest.mark.parametrize("name", ["dirichlet", "adaptive"])
def test_plots(name, tmp_path):
    model = ENVELOPES[name]
    plots = exact.plot_credal_set(model), exact.plot_cone(model), exact.plot_dominance(model, OPTIONS)
    for plot in plots:
        pickle.loads(pickle.dumps(plot)).save(tmp_path / "plot.svg")
        assert "<svg" in (tmp_path / "plot.svg").read_text(encoding="utf-8")


# The lower probability that two tosses agree is 5/9, 1/2, 4/9 and 1/3, and the upper is 5/9 or, if adaptive, 2/3.
@pytest.mark.parametrize(
    ("name", "best", "unbeaten"),
    [
        ("iid envelope", ["same"], ["same"]),
        ("convex iid envelope", ["same"], ["same"]),
        ("locally imprecise", ["cash"], ["same", "cash"]),
        ("adaptive", ["cash"], ["same", "cash"]),
    ],
)
def test_options_on_several_steps(name, best, unbeaten):
    model, options = ENVELOPES[name], {"same": SAME, "cash": ["12/25", "12/25"], "nothing": [0, 0]}
    assert wholly_accepted(gamma_maximin(model, options)) == best
    assert wholly_accepted(maximal(model, options)) == wholly_accepted(interval_dominance(model, options)) == unbeaten
    assert wholly_accepted(e_admissible(model, options)) == unbeaten  # of two options, one that is maximal is so


def test_options_of_different_lengths_in_a_process_that_changes():
    model = LocallyPrecise(COINS * 2)  # heads has the chances 1/3, 2/3, 1/3, so 4/3 are expected in three tosses
    options = {"first": HEADS, "count": CountSpace(COIN, 3).count("h"), "same": 3 * SAME}
    assert wholly_accepted(maximal(model, options)) == wholly_accepted(gamma_maximin(model, options))
    assert maximal(model, options) == ["count", "same"]


def test_bounds_that_overlap_choose_nothing():
    endless = InfinitelyExchangeable(COIN)
    cubic = (COIN**3).gamble(lambda x: (x == ("h", "h", "h")) - (x[0] == "h"))  # at least -2/sqrt(27) = -0.3849...
    assert isinstance(endless.lower(cubic), Bounds)
    for criterion in (gamma_maximin, maximal):
        with pytest.raises(LimitError, match="undecided"):
            criterion(endless, {"cubic": cubic, "cash": ["-0.385", "-0.385"]})


def updates():
    model = Model(ABC, [P([1, 0, 0]) >= "1/4", P([0, 1, 0]) >= "1/4"])
    sets = [model.credal_set(), CredalSet(ABC, model.credal_set().vertices()), ImpreciseDirichlet(ABC, 2, [1, 1, 0])]
    updated = [each.given(["a", "b"], rule=rule) for each in sets for rule in ("natural", "regular")]
    return [model.given(["a", "b"]), model.given(["a", "b"]).credal_set(), updated[0].image(str, ABC), *updated]


@pytest.mark.parametrize("model", updates())
def test_payoffs_do_not_count_where_an_update_rules_them_out(model):
    assert wholly_accepted(maximal(model, {"x": [1, 0, 0], "y": [1, 0, 5]})) == ["x", "y"]
    assert not wholly_accepted(model.is_desirable([0, 0, 5]))


def test_a_product_keeps_what_an_update_ruled_out():
    joint = exact.strong_product(updates()[3], COINS[0])
    assert wholly_accepted(maximal(joint, [[0] * 6, [0, 0, 0, 0, 1, 1]])) == [0, 1]


def test_options_whose_names_print_alike_stay_apart():
    space = Space(range(20))
    gambles = [space.gamble([0] * 19 + [last]) for last in (1, 2)]
    assert str(gambles[0]) == str(gambles[1])
    assert wholly_accepted(maximal(Model(space), {gamble: gamble for gamble in gambles})) == [gambles[1]]
    assert wholly_accepted(gamma_maximin(Model(COIN), {1: [0, 0], "1": [1, 1]})) == ["1"]


@pytest.mark.parametrize("kind", ["model", "constraints", "points", "dirichlet"])
def test_the_witness_of_a_conditional_prevision_is_a_prior(kind):
    model = Model(ABC, [P(ABC.event([outcome])) >= "1/4" for outcome in ABC])
    credal = model.credal_set()
    asked = {"model": model, "constraints": credal, "points": CredalSet(ABC, credal.vertices())}
    value = asked.get(kind, ImpreciseDirichlet(ABC, 1, [1, 1, 1])).lower([1, 0, 0], given=["a", "b"])
    assert (value, value.measure) == (Q(1, 3), ABC.measure(["1/4", "1/2", "1/4"]))
    assert value.reason.endswith("(a: 1/4, b: 1/2, c: 1/4), conditioned on {a, b}")


def test_a_vacuous_answer_names_the_member_that_gives_the_condition_probability_zero():
    value = CredalSet(ABC, [[0, 0, 1], ["1/2", "1/2", 0]]).lower([1, 0, 0], given=["a", "b"])
    assert (value, value.layers) == (0, (ABC.measure([0, 0, 1]), ABC.measure([0, 1, 0])))


def test_options_may_be_the_rows_of_a_table():
    pd = pytest.importorskip("pandas")
    table = pd.DataFrame({"t": [0, 1], "h": [4, 1]}, index=["bet", "cash"])
    assert gamma_maximin(CredalSet(COIN, [["1/3", "2/3"]]), table).values == {"bet": Q(4, 3), "cash": 1}


def random_measure(rng):
    weights = [rng.randrange(3) for _ in ABC]
    weights[rng.randrange(3)] += 1
    return ABC.measure([Q(weight, sum(weights)) for weight in weights])


@pytest.mark.parametrize("seed", range(25))
def test_decisions_agree_whichever_way_the_beliefs_arrive(seed):
    """One program on the credal set, previsions of a process, and the cone of a model are three separate methods."""
    rng = random.Random(seed)
    points = [random_measure(rng) for _ in range(rng.randint(1, 3))]
    options = [ABC.gamble([rng.randrange(3) for _ in ABC]) for _ in range(5)]
    credal, later = CredalSet(ABC, points), [exact.shift(option, 1) for option in options]
    for choose in (maximal, gamma_maximin, gamma_maximax, interval_dominance):
        assert wholly_accepted(choose(Adaptive(points), later)) == choose(credal, options)
        seen = rng.sample(list(ABC), 2)
        assert wholly_accepted(choose(credal.given(seen), options)) == choose(credal.model().given(seen), options)
    for gain in (options[0] - options[1], options[2]):
        assert credal.is_desirable(gain) == credal.model().is_desirable(gain)
        marginal = gain - credal.lower(gain)
        assert wholly_accepted(credal.is_weakly_desirable(marginal)) == credal.model().is_weakly_desirable(marginal)


def test_a_marginal_gamble_is_weakly_desirable_if_every_measure_that_attains_it_is_positive():
    assert wholly_accepted(ENVELOPES["dirichlet"].is_weakly_desirable([2, -1]))
    edge = CredalSet(ABC, [["1/2", "1/2", 0]])
    verdict = wholly_accepted(edge.is_weakly_desirable([1, -1, 0]))
    assert not verdict
    assert edge.is_desirable(verdict.addend)
    assert not edge.is_desirable(verdict.addend + ABC.gamble([1, -1, 0]))
    assert wholly_accepted(edge.given(["a", "b"]).is_weakly_desirable([1, -1, 0]))


def test_a_data_model_with_a_parameter_has_the_default_verdicts():
    e = exact.Parameters({"e": "[0, 1/2]"})["e"]
    model = Adaptive([COIN.measure([e, 1 - e]), COINS[1]])  # the lower prevision of [3, -1] is 4 e - 1
    desirable = model.is_desirable([3, -1])
    assert wholly_accepted((desirable.implies(e > "1/4") & (e > "1/4").implies(desirable)).for_all())
    assert wholly_accepted(model.avoids_sure_loss().for_all())
