"""Comparisons, keys and tuples that could be about whole values or about single outcomes."""

import networkx as nx
import pytest

from exact import (
    IID,
    DecomposedModel,
    Exchangeable,
    ImpreciseDirichlet,
    P,
    Space,
    Variables,
    check_text,
    credal_network,
    markov_chain,
    read_assessments,
    read_gambles,
    read_sequence,
)
from exact.errors import InputError
from tests.language.support import statuses

ABC = "outcomes a, b, c\nlet f = [1, 1, 1], g = [2, 2, 2]\n"
TURNED = "variable X, Y in {0, 1}\nmodel M = contaminated([1/10, 2/10, 3/10, 4/10], 0, on: [Y, X])\n"
MIXED = "variable X in {h, t}\nvariable Y in {0, 1}\nmodel M = contaminated([1/10, 2/10, 3/10, 4/10], 0, on: [Y, X])\n"
GAP = "outcomes a, b, c\nimpossible b\n"
PAIR = "variable X[1..2] in {h, t}\n"
CHAINS = """variable A, B, Z in {0, 1}
model stays = markov_chain([A, B], [1, 0], {0: [1, 0], 1: [0, 1]})
model falls = markov_chain([A, B], [1, 0], {0: [1, 0], 1: [1, 0]})
"""
BET = "variable A, B in {0, 1}\nmodel m:\n    assume desirable(A - 1/4)\n"
NETWORK = f"{BET}network N:\n    assume P(A = 1) >= 1/4, P(B = 1) = 1\n"
TABLE = "outcomes a, b\ntable T:\n    lower({b}) = 1/2, upper({a}) = 1 - lower({b})\n"
STEPS = "variable X[1..] in {a, b}\n"
BACKWARDS = "outcomes h, t\nlet p[3 - k] = [1/k, 1 - 1/k] for k in 1..2\n"
GROUPS = "exchangeable T[1..2], C[1..2] in {h, t}\nlet coin = iid([1/3, 2/3])\n"


@pytest.mark.parametrize(
    ("head", "claim", "cause"),
    [
        (ABC, "lower(cases(A <= {a}, f, g)) = 2 for A in {{a, b}}", "compares events"),
        (ABC, "lower(cases(A = {} or A = everything, f, g)) >= 1 for A in subsets", "compares events"),
        (ABC, "lower((x = a) * f) = 0 for x in {b}", "a statement is not a number"),
        (TURNED, "M.lower({(0, 1)}) = 1/5", "a tuple has two readings"),
        (TURNED, "M.lower(X | {(0, 1), (0, 0)}) = 2/3", "a tuple has two readings"),
        (TURNED, "M.lower({(0, 0): 0, (0, 1): 1, (1, 0): 0, (1, 1): 0}) = 1/5", "a tuple has two readings"),
        (TURNED, "M.lower_probabilities({(0, 1)}) = 1/5", "a tuple has two readings"),
        (TURNED, "(M given {(0, 1)}).lower(X) = 1", "a tuple has two readings"),
        (TURNED, "markov_chain({Y, X}, [1, 0], x -> [0, 1]).lower(X) = 1", "a set has no order"),
        ("outcomes 1..3\n", "(outcome >= 2).max = 3", "two readings"),
        (GAP, "size({[1, 5, 2], [1, 2]}) = 1", "differ only at impossible outcomes"),
        (GAP, "size({[1, 5, 2], [1, 6, 2]}) = 1", "differ only at impossible outcomes"),
        (STEPS, "size(X[3] = a) = 1", "has no size"),
        (PAIR, "permuted(X[1] = h, (1, 2)) = (X[2] = h)", "a cycle or the new order"),
        (NETWORK, "N implies m", "says more than its credal set"),
        (TABLE, "T.model.upper(a) = 1/2", "an entry of this table"),
        (STEPS, "markov_chain(X, [1, 0], x -> {a: [9/10, 1]}).lower(X[2] = a) = 9/10", "the rest of the mass"),
        ("outcomes 2, 3\nparameter x in [0, 1]\n", "max(cases(x > 1/2, {2}, {2, 3})) >= 2", "two readings"),
        (GROUPS, "coin.lower(T[1] = h | C[1] = h) = 1/3", "variables of one name"),
        (GROUPS, "coin.given(C[1] = t).lower(T[1] = h) = 1/3", "variables of one name"),
    ],
)
def test_what_would_be_misread_is_refused(head, claim, cause):
    with pytest.raises(InputError, match=cause):
        check_text(f"{head}claim {claim}")


@pytest.mark.parametrize(
    ("head", "claim"),
    [
        (ABC, "[lower(cases(x = a, f, g)) for x in outcomes] = [1, 2, 2]"),
        (ABC, "[cases(x != a, 1, 0) for x in outcomes] = [0, 1, 1] and any(x = b for x in outcomes)"),
        (ABC, "lower(A) = cases(everywhere(A = everything), 1, 0) for A in subsets"),
        (ABC, "cases(1*a = {b}, f, g) = [2, 2, 1]"),
        (ABC, "gamma_maximin({a: b, b: g}) = {b} and a not in gamma_maximin({a: b, b: a + 2})"),
        (ABC, "gamma_maximin({1: g, 2: f}) = {1} and gamma_maximin({a: f, b: g}) = {g}"),
        (TURNED, "M.lower((Y, X) = (0, 1)) = 1/5 and M.marginal(X, Y).lower({(0, 1)}) = 3/10"),
        (MIXED, "M.lower({(t, 0)}) = 1/5"),
        (GAP, "size({[1, 5, 2], [2, 5, 2], [1, 5, 2]}) = 2"),
        (PAIR, "permuted(X[1] = h, (2, 1)) = (X[2] = h) and permuted(X[1] = h, [1, 2]) = (X[1] = h)"),
        (PAIR, "permuted(X[1] = h, s) = (X[s[1]] = h) for s in permutations(1..2)"),
        (PAIR, "[count_vector(x)[1] for x in outcomes] = [2, 1, 1, 0]"),
        (NETWORK, "N implies m.credal_set and not N.desirable(A - 1/4)"),
        (CHAINS, "stays != falls and stays.credal_set = falls.credal_set"),
        (CHAINS, "(stays on V).lower(B | A = 1) = 1 for V in [[A, B], [B, A]]"),
        (CHAINS.replace(", Z", ""), "(stays on [A, B]).lower(B | A = 1) = 1"),
        (BET, "((m on V) on A).model.desirable(A - 1/4) for V in [[A], [B, A]]"),
        (TABLE.replace("- lower", "- model.upper(a)/2 + model.lower"), "T.model.upper(a) = 1/2"),
        (STEPS, "markov_chain(X, [1, 0], x -> {a: [9/10, 1], b: [0, 1]}).lower(X[2] = a) = 9/10"),
        (BACKWARDS, "p = [[1/2, 1/2], [1, 0]] and locally_precise(p).lower(X[1] = h) = 1/2"),
        ("variable X[2], X[1] in {h, t}\n", "(X = (h, t)) = {(t, h)}"),
        ("variable X[2], X[1] in {h, t}\n", "markov_chain(X, [1, 0], x -> [0, 1]).lower(X[1] = h) = 1"),
        (GROUPS, "coin.lower(C[2] = h | C[1] = h) = 1/3"),
    ],
)
def test_what_has_one_reading_holds(head, claim):
    assert check_text(f"{head}claim {claim}").status == "holds"


def test_a_data_model_does_not_take_two_runs_for_one():
    coin = Space("ht")
    first, second = Variables(coin), Variables(coin, name="Y")
    with pytest.raises(InputError, match="variables of one name"):
        IID(coin.measure(["1/3", "2/3"])).lower(first[1]["h"], given=second[1]["h"])


@pytest.mark.parametrize("heading", ["condition", "If", "given that"])
def test_conditions_under_another_heading_are_not_taken_for_names(tmp_path, heading):
    (path := tmp_path / "bets.csv").write_text(f"{heading},event,lower\n,c,1/4\na or b,a,1/2\n")
    with pytest.raises(InputError, match="could hold names or conditions"):
        read_assessments(path, Space("abc"))


@pytest.mark.parametrize(
    "table", ["bet,event,lower\nmine,a,1/2", "bet,a,b,c,lower\na,1,0,0,1/2", "name,event,lower\nb,a,1/2"]
)
def test_names_are_still_read(tmp_path, table):
    (path := tmp_path / "bets.csv").write_text(table)
    [found] = read_assessments(path, Space("abc"))
    assert (list(found.gamble), found.given, found.bound) == ([1, 0, 0], None, "1/2")


def test_the_measures_of_a_chain_keep_its_variables():
    chains = """
        let c = markov_chain([A, B], [1, 0], x -> [1/4, 3/4]), d = markov_chain([B, A], [1, 0], x -> [1/4, 3/4])
    """
    listable, endless = (f"variable A, B, Z[1..{others}] in {{y, n}}{chains}" for others in (11, 30))
    assert check_text(f"{listable}claim d.credal_set.lower(A = y) = 1/4").status == "holds"
    for part in ("credal_set", "vertices", "lower_probabilities"):
        assert check_text(f"{endless}claim c.{part} = d.{part}").status == "undecided"


@pytest.mark.parametrize("seen", [["h", "h"], ("h", "t"), ["h", "t", "h"]])
def test_a_sample_is_not_taken_for_an_event_about_one_step(seen):
    coin = Space("ht")
    fair = coin.measure(["1/2", "1/2"])
    chain = markov_chain(fair, {"h": [1, 0], "t": [0, 1]}, 2)
    for model in (IID(fair), Exchangeable(coin, 4), ImpreciseDirichlet(coin, 2), chain):
        assert model.lower([1, 0], given={"h"}) == 1
        with pytest.raises(InputError, match="two readings"):
            model.lower([1, 0], given=seen)
        with pytest.raises(InputError, match="two readings"):
            model.given(seen)


def test_the_heading_that_pandas_gives_a_series_is_no_outcome(tmp_path):
    (path := tmp_path / "tosses.csv").write_text(",0\n0,1\n1,1\n")
    assert list(read_sequence(path, Space([0, 1]), column="0")) == [1, 1]
    with pytest.raises(InputError, match="could hold headings"):
        read_sequence(path, Space([0, 1]), column=2)


def test_gambles_on_variables_are_equal_if_they_pay_the_same():
    X = Variables(Space([0, 1]), 3)
    assert X.count(1, stop=2) == X[1] + X[2] != X[1] + X[3]
    assert X[1] + X[2] - X[2] == X[1] != X[2]
    assert 0 * X[1] == 0 * X[2] != 0 * X[3] + 1
    assert X[1] != Variables(Space([0, 2]), 3)[1]


def test_models_whose_variables_stand_in_another_order_are_not_compared_by_place():
    def network(*names):
        graph = nx.DiGraph()
        graph.add_node(names[0], states=["y", "n"], local=["1/4", "3/4"])
        graph.add_node(names[1], states=["y", "n"], local=["1/3", "2/3"])
        return credal_network(graph)

    def decomposed(*names):
        first, second = (Variables(Space("yn"), 1, name) for name in names)
        return DecomposedModel([first, second], [P(first[1]["y"]) >= "1/2"])

    for make in (network, decomposed):
        assert make("A", "B").equals(make("A", "B"))
        for ask in (make("A", "B").equals, make("A", "B").implies):
            with pytest.raises(InputError, match="in different places"):
                ask(make("B", "A"))


def test_arithmetic_on_an_algebraic_number_is_undecided():
    head = "outcomes h, t\nlet M = iid_envelope(credal_set({[0, 1], [1, 0]})), n = count(h, X[1..3])\n"
    assert check_text(f"{head}claim M.upper((n = 1) + 3*(n = 2)).algebraic + 1 > 2").status == "undecided"


@pytest.mark.parametrize(
    "claim",
    [
        "[recursion((k, u, v) -> u + v, [0, 1], n) for n in 0..6] = [0, 1, 1, 2, 3, 5, 8]",
        "recursion((k, u, v) -> u, [3, 4], 2) = 3 and recursion((k, u) -> u + k, [0], 3000) = 3000*3001/2",
        "likelihood({h: 1, t: 1} | {h: 2, t: 2}) = 2/3 and likelihood({h: 3} | {h: 2, t: 2}) = 0",
    ],
)
def test_words_for_formulas_need_no_parameter(claim):
    assert check_text(f"{PAIR}claim {claim}").status == "holds"


def test_odd_arguments_are_no_internal_error():
    assert check_text("outcomes h, t\nparameter n in 1..\nclaim dirichlet(n).consistent").status == "undecided"
    head = "outcomes h, t\nlet M = adaptive({[1, 0], [0, 1]}), policy = M.upper(count(t, X[1..2])).choice\n"
    assert check_text(f"{head}claim M.sample(2, seed: 1, choice: policy) = [t, t]").status == "holds"
    for argument in ("policy", "eventually(h)"):
        with pytest.raises(InputError, match="measures in a list"):
            check_text(f"{head}show locally_precise({argument})")


def test_a_gamble_is_not_taken_for_the_headings(tmp_path):
    path, space = tmp_path / "bets.csv", Space([0, 1])
    for top in ("f,1,0", "name,x0,x1\nf,0,1"):
        path.write_text(f"{top}\ng,3,4\n")
        with pytest.raises(InputError, match="headings or a gamble"):
            read_gambles(path, space)
    for top, values in (("Bets\nbet,0,1", [3, 4]), ("name,1,0", [4, 3])):
        path.write_text(f"{top}\ng,3,4\n")
        assert read_gambles(path, space) == {"g": values}


def test_a_total_is_not_taken_for_an_outcome(tmp_path):
    (path := tmp_path / "tosses.csv").write_text("round,toss\n1,1\n2,0\nTotal,1\n")
    with pytest.raises(InputError, match="summary of the rows above"):
        read_sequence(path, Space([0, 1]), column="toss")
    path.write_text("round,toss,stake\n1,1,2\n2,0,3\nTotal,,5\n")
    assert list(read_sequence(path, Space([0, 1]), column="toss")) == [1, 0]


def test_a_choice_with_a_parameter_has_a_size():
    head = "outcomes h, t\nparameter e in [0, 1]\nassume P(h) >= e\n"
    assert statuses(f"{head}claim size(maximal({{h, t}})) = cases(e > 1/2, 1, 2)") == ["holds"]
    assert statuses(f"{head}claim size(maximal({{h}})) = 1\nclaim size(maximal({{h, t}})) = 2") == ["holds", "refuted"]
