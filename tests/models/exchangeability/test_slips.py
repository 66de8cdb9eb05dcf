"""What people pass by mistake must not be read as something else."""

import pytest

from exact import ClaimFileError, Exchangeable, ImpreciseDirichlet, InputError, P, Space, Variables, check_text

BIT = Space([0, 1])
ONE = BIT.event([1])
FAIR = Exchangeable(BIT, 5, [P(ONE) == "1/2"])


@pytest.mark.parametrize("model", [FAIR, ImpreciseDirichlet(BIT, 2)])
@pytest.mark.parametrize("slip", [ONE, BIT.gamble([1, 1]), BIT.measure([0, 1])])
def test_the_values_of_an_event_are_no_sample_and_no_counts(model, slip):
    for keys in ({"sample": slip}, {"counts": slip}):
        with pytest.raises(InputError, match=r"write given\(B\)"):
            model.observe(**keys)


def test_counts_in_place_of_a_sample():
    with pytest.raises(InputError, match=r"counts=\{1: 2\}"):
        FAIR.observe({1: 2})


def test_an_event_is_not_observed_in_a_claim_file():
    with pytest.raises(ClaimFileError, match="model given"):
        check_text("exchangeable X[1..3] in {h, t}\nshow observe(X[3] = h).lower(X[2] = h)")


def test_a_numeric_variable_is_a_gamble():
    X = FAIR.variables
    assert FAIR.lower(X[2] + 3 * X[5]) == 2
    with pytest.raises(InputError, match="at least 1"):
        X[0]


def test_an_event_on_one_variable_prints_as_a_condition():
    X = Variables(Space("rgb"), 3)
    assert str(~X[2]["b"]) == "{X[2] in {r, g}}"


def test_variables_with_labels_compare():
    model = Exchangeable(Space("ht"), 4)
    X = model.variables
    assert X[1].compare("!=", "t") == X[1]["h"]
    assert model.lower(X[1].compare("==", X[4])) == "1/3"  # two heads and two tails
    with pytest.raises(InputError, match="compare by"):
        X[1].compare("<", "h")
