"""A number may be a formula, a pair of bounds that meet, or a closed form. Each is used, or refused with its reason."""

from fractions import Fraction

import pytest

from exact import (
    IID,
    Adaptive,
    CredalSet,
    ExactError,
    ImpreciseDirichlet,
    InfinitelyExchangeable,
    Invariant,
    P,
    Parameters,
    Space,
    Variables,
    check_text,
    contaminated,
    maximal,
    plot_cone,
    plot_credal_set,
    plot_dominance,
    verify,
    write_credal_set,
)

COIN = Space("ht")
THREE = "exchangeable X[1..3] in {h, t}\nparameter e in (0, 1)\n"
TWO = "outcomes h, t\nparameter e in [0, 1]\n"
# By de Finetti, P(X[1] = X[2]) = E(p^2 + (1 - p)^2), which is least at p = 1/2.
ENDLESS = "exchangeable X[1..] in {h, t}\nparameter e in [0, 1]\nassume P(X[1] = h) = 1/2\nlet v = lower(X[1] = X[2])\n"


@pytest.mark.parametrize(
    ("start", "true", "false"),
    [
        (THREE, "count_vector(h, t, h) = [2, 1]", "count_vector([h, t, h]) = [1, 2]"),
        ("variable X[1..2] in 0..2\n", "count_vector(2, 2) = [0, 0, 2]", "count_vector(0, 1) = [1, 0, 1]"),
        (THREE, "atom_size([2, 1, 3]) = 60", "atom_size({h: 2, t: 1}) = 6"),
        (THREE, "bernstein(X[1] = X[3]).coefficients = [1, 0, 1]", "bernstein(X[2] = h, 2).coefficients = [0, 1, 1]"),
        (THREE, "muhy(e*(X[1] = X[2])) = [e, e/3, e/3, e]", "muhy(e*(X[1] = h) | [2, 1]) = e/3"),
        (THREE, "bernstein(e*(X[1] = h), 2).coefficients = [0, e/2, e]", "lower(on_sequences([e, 1, 1, 1])) = 1"),
        (ENDLESS, "(v >= e) = (e <= 1/2)", "v*e = e"),
        (ENDLESS, "lower((X[1] = X[2]) - v) = 0", "lower(v*(X[1] = h)) = 1/2"),
        (ENDLESS, "sqrt(2*v) = 1", "sqrt(v) < 7/10"),
        (ENDLESS, "dirichlet(v, {h: 1}).lower(X[1] = h) = 2/3", "dirichlet(2*v).upper(X[1] = h) < 1"),
        (THREE, "ex(e*(X[1] = h)) = e*count(h)/3", "e*count(h) = count(h)/2"),
        (TWO, "everywhere(e*h = h/2) = (e = 1/2)", "e*h != h/2"),
        (TWO, "everywhere(h + t/2 > e) = (e < 1/2)", "everywhere(e*h <= [1/2, 0])"),
        (TWO, "somewhere(h/2 = e) = (e = 0 or e = 1/2)", "everywhere(e < h + t/2)"),
        (TWO, "everywhere(h/2 != e) = (e > 0 and e != 1/2)", "everywhere([e, 1] >= 1*h)"),
        (TWO, "somewhere(h/2 <= e - 1/2) = (e >= 1/2)", "somewhere(h/2 >= e)"),
        (THREE, "e*(X[1] = h) != e*(X[2] = h)", "everywhere(e*(X[1] = h) <= (X[3] = h))"),
        ("", "-inf < log(2) < sqrt(2) < inf", "sqrt(2) = inf"),
        ("outcomes h, t\ncredal K = {[1, 0], [0, 1]}\n", "size(K.equalities) = 0", "size(K.equalities) = 1"),
        (
            "outcomes a, b, c\ninvariant (a, b)\nassume P(c) >= 1/2\n",
            "adaptive(model).upper(X[1] = a and X[2] = b) = 1/16",
            "iid_envelope(model).upper(a) = 1/2",
        ),
    ],
)
def test_both_verdicts_have_whole_certificates(start, true, false):
    results = check_text(f"{start}claim {true}\nclaim {false}").results
    assert [each.status for each in results] == ["holds", "refuted"]
    assert [verify(each.certificate).status for each in results] == ["holds", "holds"]


def test_a_claim_about_a_parameter_proves_the_prevision_in_it():
    [result] = check_text(ENDLESS + "claim v >= e/2").results
    assert "exchangeability.lower" in result.certificate.to_json()


def test_a_refutation_shows_what_two_gambles_pay():
    [result] = check_text(TWO + "claim 5*e*h = 5*h").results
    assert "At e = 0, (5*e = 5)" in result.explain()


def test_a_choice_with_a_parameter_has_a_certificate():
    choice = maximal(contaminated(COIN.measure([1, 0]), Parameters({"e": "[0, 1]"})["e"]), {"h": [1, 0], "t": [0, 1]})
    assert verify(choice.certificate) and "1/2" in choice.explain()


def test_a_data_model_keeps_the_ranges_for_its_gambles():
    e = pytest.importorskip("sympy").Symbol("e")
    assert IID(COIN.measure(["1/3", "2/3"]), parameters={e: "[0, 1]"}).lower([e, 0]).at(e=1) == Fraction(1, 3)


def test_bounds_are_a_number_only_if_they_meet():
    same = (COIN**2).event(lambda x: x[0] == x[1])
    half = InfinitelyExchangeable(COIN, [P([1, 0]) == "1/2"]).lower(same)
    assert ImpreciseDirichlet(COIN, half, {"h": 1}).lower([1, 0]) == Fraction(2, 3)
    irrational = InfinitelyExchangeable(COIN, [P((COIN**2).event([("h", "h")])) <= "1/2"]).upper([1, 0])  # sqrt(1/2)
    with pytest.raises(ExactError, match="only between bounds"):
        COIN.gamble([irrational, 0])


def test_a_data_model_on_orbits_has_a_certificate():
    orbits = Invariant(Space("abc"), [{"a": "b", "b": "a"}], [P([0, 0, 1]) >= "1/2"]).credal_set()
    value = Adaptive(orbits).upper([1, 0])
    assert value == Fraction(1, 2) and verify(value.certificate)


def test_pictures_and_files_need_one_value_of_a_parameter(tmp_path):
    e, plain = Parameters({"e": "[0, 1]"})["e"], CredalSet(COIN, [["1/2", "1/2"]])
    varying = contaminated(COIN.measure([1, 0]), e)
    for refused in (
        lambda: plot_cone(varying),
        lambda: plot_cone(plain, {"f": [e, 1]}),
        lambda: plot_credal_set(varying),
        lambda: plot_credal_set(plain, [e, 1 - e]),
        lambda: plot_credal_set(plain, plain.lower([e, 1])),
        lambda: plot_dominance(varying, {"f": [0, 1]}),
        lambda: plot_dominance(plain, {"f": [e, 1]}),
        lambda: write_credal_set(tmp_path / "set.ine", varying),
        lambda: write_credal_set(tmp_path / "set.ine", CredalSet(COIN, [[e, 1 - e]])),
    ):
        with pytest.raises(ExactError, match="for one value of"):
            refused()
    assert not list(tmp_path.iterdir())


def test_a_function_of_a_count_prints_as_written():
    heads = Variables(COIN).count("h", stop=3)
    assert [str(each) for each in (heads**2, heads.map(lambda k: Fraction(k % 2, 2)))] == [
        "count({h}, X[1..3])^2",
        "map(count({h}, X[1..3]), {0: 0, 1: 1/2, 2: 0, 3: 1/2})",
    ]
    assert str(abs(heads - 1)) == f"abs({heads - 1})"
