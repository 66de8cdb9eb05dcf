"""Each kind of model against each question, from Python and from a claim file.

Every model gives an event ``H`` a probability from 1/3 to 2/3, which fixes the answers. Where a question is refused,
``REFUSED`` has words from the reason. Every other pair must give the answer, with a whole certificate.
"""

import re
from fractions import Fraction as Q

import networkx as nx
import pytest

import exact
from exact import CredalSet, ExactError, Model, P, Space, Variables, check_text, verify

COIN = Space("ht")
HEADS = COIN.event(["h"])
COINS = CredalSet(COIN, [["1/3", "2/3"], ["2/3", "1/3"]])
BOUNDS = [P(HEADS).between("1/3", "2/3")]
X, TWO, FORTY = Variables(COIN), Variables(COIN, 2), Variables(COIN, 40)


def network():
    graph = nx.DiGraph(["AB"])
    graph.add_node("A", states=COIN, local=COINS)
    graph.add_node("B", states=COIN, local={"h": COINS, "t": COINS})
    made = exact.credal_network(graph)
    return made, made.variables["B"]["h"], made.variables["A"]["h"]


def invariant():
    space = Space("abc")
    return exact.Invariant(space, [{"a": "b", "b": "a"}], [P([1, 0, 0]).between("1/6", "1/3")]), space.event(["a", "b"])


def many(variables):
    last = variables[variables.length]["h"]
    return exact.DecomposedModel(variables, [P(last).between("1/3", "2/3")]), last


def chain(length):
    return exact.markov_chain(COINS, {"h": COINS, "t": COINS}, length)


IN_PYTHON = {
    "plain": lambda: (Model(COIN, BOUNDS), HEADS),
    "updated": lambda: (Model(COIN, BOUNDS).given(["h", "t"]), HEADS),
    "set": lambda: (COINS, HEADS),
    "invariant": invariant,
    "exchangeable": lambda: (exact.Exchangeable(COIN, 2, BOUNDS), TWO[2]["h"]),
    "infinite": lambda: (exact.InfinitelyExchangeable(COIN, BOUNDS), X[2]["h"]),
    "dirichlet": lambda: (exact.ImpreciseDirichlet(COIN, 1, [1, 1]), HEADS),
    "draws": lambda: (exact.ImpreciseDirichlet(COIN, 1, [1, 1]), X[2]["h"]),
    "step": lambda: (exact.Adaptive(COINS), HEADS),
    "adaptive": lambda: (exact.Adaptive(COINS), X[2]["h"]),
    "locally": lambda: (exact.LocallyImprecise(COINS), X[2]["h"]),
    "envelope": lambda: (exact.IIDEnvelope(COINS.points), X[2]["h"]),
    "hull": lambda: (exact.IIDEnvelope(COINS), X[2]["h"]),
    "later": lambda: (exact.Adaptive(COINS).given(X[1]["h"]), X[2]["h"]),
    "chain": lambda: (chain(2), TWO[2]["h"]),
    "long_chain": lambda: (chain(40), FORTY[40]["h"]),
    "endless_chain": lambda: (chain(None), X[2]["h"]),
    "network": lambda: network()[:2],
    "evidence": lambda: (lambda made, b, a: (made.given(a), b))(*network()),
    "many": lambda: many(TWO),
    "forty": lambda: many(FORTY),
}

ROWS = "{h: {[1/3, 2/3], [2/3, 1/3]}, t: {[1/3, 2/3], [2/3, 1/3]}}"
STEPS = "outcomes h, t\ncredal K = {[1/3, 2/3], [2/3, 1/3]}\n"
PAIR = "variable A in {h, t}\nvariable B in {h, t}\n"
ASSUMED = "assume P({0}) >= 1/3, P({0}) <= 2/3\nlet M = {1}\nlet H = ({0})"
NETWORK = f"""{PAIR}network N:
    assume P(A = h) = 1/2
    assume P(B = h | A = h) >= 1/3, P(B = h | A = h) <= 2/3, P(B = h | A = t) >= 1/3, P(B = h | A = t) <= 2/3
"""
IN_FILES = {
    "plain": PAIR + ASSUMED.format("B = h", "model"),
    "set": PAIR + ASSUMED.format("B = h", "credal_set"),
    "marginal": PAIR + ASSUMED.format("B = h", "marginal(B)"),
    "on": PAIR + ASSUMED.format("B = h", "model on B"),
    "invariant": PAIR + "invariant ((h, t), (t, h))\n" + ASSUMED.format("B = h", "model"),
    "exchangeable": "exchangeable X[1..2] in {h, t}\n" + ASSUMED.format("X[2] = h", "model"),
    "infinite": "exchangeable X[1..] in {h, t}\n" + ASSUMED.format("X[2] = h", "model"),
    "draws": "exchangeable X[1..] in {h, t}\nlet M = dirichlet(1, [1, 1])\nlet H = (X[2] = h)",
    "adaptive": STEPS + "data M = adaptive(K)\nlet H = (X[2] = h)",
    "hull": STEPS + "data M = iid_envelope(K)\nlet H = (X[2] = h)",
    "chain": STEPS + f"process X\nmodel M = markov_chain(X[1..2], K, {ROWS})\nlet H = (X[2] = h)",
    "long_chain": f"variable X[1..40] in {{h, t}}\nmodel M = markov_chain(X, [1, 0], {ROWS})\nlet H = (X[40] = h)",
    "network": NETWORK + "let M = N\nlet H = (B = h)",
    "evidence": NETWORK + "let M = N given A = h\nlet H = (B = h)",
    "forty": "variable X[1..40] in {h, t}\n" + ASSUMED.format("X[40] = h", "model"),
}


def options(event):
    return {"heads": 1 * event, "tails": 1 - event, "cash": 0 * event + Q(2, 5), "little": 0 * event + Q(1, 4)}


def choosing(criterion, chosen, **keys):
    written = "".join(f"({key}: {value})" for key, value in keys.items())
    claim = f"M.{criterion.__name__}{written} = {{{', '.join(chosen)}}}"
    return lambda model, event: criterion(model, options(event), **keys), chosen, claim


THREE = ["heads", "tails", "cash"]
# Each question in Python, its answer, and the same as a claim.
QUESTIONS = {
    "lower": (lambda m, h: m.lower(4 * h - 1), Q(1, 3), "M.lower(4*H - 1) = 1/3"),
    "upper": (lambda m, h: m.upper(4 * h - 1, ~h), -1, "M.upper(4*H - 1 | not H) = -1"),
    "desirable": (lambda m, h: m.is_desirable(4 * h - 1), True, "M.desirable(4*H - 1)"),
    "almost": (lambda m, h: m.is_almost_desirable(3 * h - 1), True, "M.almost_desirable(3*H - 1)"),
    "marginal": (lambda m, h: m.is_marginally_desirable(3 * h - 1), True, "M.marginally_desirable(3*H - 1)"),
    "weakly": (lambda m, h: m.is_weakly_desirable(2 * h - 1), False, "not M.weakly_desirable(2*H - 1)"),
    "consistent": (lambda m, h: m.avoids_nonpositivity(), True, "M.consistent and M.avoids_sure_loss"),
    "coherent": (lambda m, h: m.is_coherent(), True, "M.coherent"),
    "corrected": (lambda m, h: m.corrected().lower(h), Q(1, 3), "M.corrected.lower(H) = 1/3"),
    "implies": (lambda m, h: m.implies(m), True, "M implies M"),
    "given": (lambda m, h: m.given(~h).upper(h), 0, "(M given (not H)).upper(H) = 0"),
    "lower_variance": (exact.lower_variance, Q(2, 9), "M.lower_variance(H) = 2/9"),
    "upper_variance": (exact.upper_variance, Q(1, 4), "M.upper_variance(H) = 1/4"),
    "variance_given": (lambda m, h: exact.upper_variance(m, h, ~h), 0, "M.upper_variance(H | (not H)) = 0"),
    "maximal": choosing(exact.maximal, THREE),
    "e_admissible": choosing(exact.e_admissible, ["heads", "tails"]),
    "gamma_maximin": choosing(exact.gamma_maximin, ["cash"]),
    "gamma_maximax": choosing(exact.gamma_maximax, ["heads", "tails"]),
    "hurwicz": choosing(exact.hurwicz, ["cash"], optimism="1/10"),
    "interval_dominance": choosing(exact.interval_dominance, THREE),
    "entry": (None, None, "M.lower_probabilities(H) = 1/3"),
    "table": (lambda m, h: exact.lower_probabilities(m).is_n_monotone(1), True, None),
    "strong": (lambda m, h: exact.strong_product(m, COINS).marginal(len(factors(m))).lower(HEADS), Q(1, 3), None),
    "mixture": (lambda m, h: exact.mixture([m, m], ["1/2", "1/2"]).equals(m.credal_set()), True, None),
    "irrelevance": (lambda m, h: exact.marginal_extension(COINS, {"h": m, "t": m}).avoids_sure_loss(), True, None),
    "independence": (lambda m, h: exact.independent_natural_extension(m, COINS).avoids_sure_loss(), True, None),
    "plot_set": (lambda m, h: exact.plot_credal_set(m, events=[h, ~h]) is not None, True, None),
    "plot_dominance": (lambda m, h: exact.plot_dominance(m, list(options(h).values())) is not None, True, None),
}


def factors(model):
    return getattr(model.space, "factors", [model.space])


DATA = "step adaptive locally envelope hull later"
MEASURES = f"set marginal dirichlet draws {DATA} network evidence"
LONG = {"long_chain": "needs a list of the", "forty": "needs a list of all"}
UNLISTED = LONG | {"endless_chain": "have no end"}
NO_SET = UNLISTED | {"infinite": "may form a curved set"}
NO_FACTOR = NO_SET | {"updated invariant exchangeable": "cannot be a factor as it is"}
NO_SQUARES = {"forty": "needs a list of all"}
NO_BOUNDS = {MEASURES: "no assessed bounds", "infinite": "a limit over all lengths"}
REFUSED = {
    "coherent": NO_BOUNDS | {"long_chain endless_chain": "list of the chain's paths"},
    "corrected": NO_BOUNDS,
    "implies": UNLISTED | {f"infinite dirichlet draws {DATA}": "sequences of every length"},
    **dict.fromkeys(["lower_variance", "upper_variance", "variance_given"], NO_SQUARES),
    "plot_set": LONG | {"infinite draws hull": "their set is curved"},
    **dict.fromkeys(["table", "strong", "mixture"], NO_SET),
    **dict.fromkeys(["irrelevance", "independence"], NO_FACTOR),
}


def refusal(question, kind):
    return next((words for kinds, words in REFUSED.get(question, {}).items() if kind in kinds.split()), None)


@pytest.mark.parametrize("kind", IN_PYTHON)
def test_in_python(kind):
    model, event = IN_PYTHON[kind]()
    for question, (ask, expected, _) in QUESTIONS.items():
        if words := ask and refusal(question, kind):
            with pytest.raises(ExactError, match=words):
                ask(model, event)
        elif ask:
            answer = ask(model, event)
            assert (bool(answer) if type(expected) is bool else answer) == expected, question
            assert answer is True or verify(answer.certificate).status == "holds", question


@pytest.mark.parametrize("kind", IN_FILES)
def test_in_a_file(kind):
    head = IN_FILES[kind] + "\noptions heads = 1*H, tails = 1 - H, cash = 0*H + 2/5, little = 0*H + 1/4\n"
    claims = {question: f"claim {claim}\n" for question, (*_, claim) in QUESTIONS.items() if claim}
    answered = [line for question, line in claims.items() if not refusal(question, kind)]
    for result in check_text(head + "".join(answered)).claims:
        assert result.status == "holds", (result.line, result.reason)
        assert verify(result.certificate).status == "holds", result.line
    for question, line in claims.items():
        if words := refusal(question, kind):
            try:
                [result] = check_text(head + line).claims
                reason = result.reason if result.status == "undecided" else ""
            except ExactError as error:
                reason = str(error)
            assert re.search(words, reason), (question, reason)


@pytest.mark.parametrize("kind", ["marginal", "on", "invariant", "exchangeable", "adaptive", "network"])
def test_pictures_in_a_file(kind):
    lines = "\nplot credal_set(M, events: [H, not H])\nplot dominance(M, 1*H, 1 - H)"
    assert [result.status for result in check_text(IN_FILES[kind] + lines).results] == ["shown", "shown"]


def test_a_picture_of_events_on_variables_has_their_probabilities():
    model, event = IN_PYTHON["exchangeable"]()
    written = {text.get_text() for text in exact.plot_credal_set(model, events=[event, ~event]).figure().axes[0].texts}
    assert {"(1/3, 2/3)", "(2/3, 1/3)"} <= written
    with pytest.raises(ExactError, match="exactly one"):
        exact.plot_credal_set(model, events=[TWO[1]["h"], TWO[2]["t"]])  # though their probabilities sum to 1


@pytest.mark.parametrize(
    ("thing", "advice"),
    [
        (COIN.measure([1, 0]), r"CredalSet\(space, \[measure\]\)"),
        (exact.lower_probabilities(COINS), "lower or upper probabilities or masses"),
        (exact.ProbabilityTable(COIN, lower={"h": "1/3"}), r"table.model\(\)"),
    ],
)
def test_what_is_no_model_says_how_to_make_one(thing, advice):
    for ask in (lambda: exact.maximal(thing, [HEADS]), lambda: exact.plot_credal_set(thing)):
        with pytest.raises(ExactError, match=advice):
            ask()


def test_the_marginals_of_an_invariant_model_are_on_single_outcomes():
    # The symmetry swaps A and B, so they have one marginal, and (h, t) shares its mass with (t, h).
    head = IN_FILES["invariant"] + "\n"
    claims = "claim marginal(A).lower(A = h) = 1/3 and (M on A).upper(A = h) = 2/3\n"
    claims += "claim marginal(A, B).upper(A = h and B = t) = 1/2\nclaim M.regular_given(A != B).lower(H) = 1/2"
    with pytest.raises(ExactError, match="no event on its credal set"):
        check_text(head + claims)
    assert check_text(head + claims.replace("A != B).lower(H) = 1/2", "A = h).upper(H) = 1")).status == "holds"
    for line in ("M.credal_set.lower(H)", "(M given A = h).marginal(B)"):
        with pytest.raises(ExactError, match="groups of outcomes that the symmetry moves"):
            check_text(f"{head}show {line}")


def test_an_invariant_model_that_is_inconsistent_has_no_marginal():
    # The gamble and its image sum to 0, but without the symmetry a measure may expect 0 from it.
    head = PAIR + "invariant ((h, t), (t, h))\nassume desirable([0, 1, -1, 0])\n"
    [result] = check_text(head + "claim marginal(A).lower(A = h) = 0").claims
    assert (result.status, result.reason.split(":")[0]) == ("refuted", "the assumptions are inconsistent")


def test_only_models_of_the_same_variables_imply_each_other():
    head = PAIR + "let wide = contaminated([1/2, 1/2], 1/2, on: A)\nlet thin = contaminated([1/2, 1/2], 1/4, on: {})\n"
    head = head.replace("{h, t}", "{{h, t}}")
    assert check_text(head.format("A") + "claim thin implies wide\nrefute wide implies thin").status == "holds"
    with pytest.raises(ExactError, match="the same variables"):
        check_text(head.format("B") + "claim thin implies wide")
