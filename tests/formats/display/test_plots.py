"""What each picture shows, read back from its figure."""

from fractions import Fraction
from math import sqrt

import pytest

import exact
from exact import ClaimFileError, GambleSet, Model, P, Parameters, Space, Target, check_text, desirable
from exact.formats.display.averages import extreme_averages
from exact.formats.display.dominance import covers

COIN, MATCH = Space("ht"), Space(["win", "draw", "$x^$"])
FOOTBALL = Model(MATCH, [P([1, 0, 0]) <= "1/2", P([1, -1, 0]) >= 0, P([0, 1, -1]) >= 0])


def key(picture):
    legend = picture.figure().axes[0].get_legend()
    return {text.get_text(): handle for text, handle in zip(legend.get_texts(), legend.legend_handles)}


def test_an_open_border_is_dashed_and_a_gamble_on_it_is_not_desirable():
    shown = key(exact.plot_cone(Model(COIN, [desirable([2, -1]), P([1, 0]) <= "2/3"]), {"g": [-1, 2]}))
    assert list(shown) == ["open along [-1, 2]", "closed along [2, -1]", "not desirable"]
    assert [line.is_dashed() for line in shown.values()][:2] == [True, False]


def test_a_lexicographic_set_has_half_of_its_border():
    shown = key(exact.plot_cone(GambleSet.lexicographic(COIN, [["1/2", "1/2"], [1, 0]])))
    assert list(shown) == ["open along [-1, 1]", "closed along [1, -1]"]


def test_the_credal_set_has_its_vertices_and_the_refuting_measure():
    picture = exact.plot_credal_set(FOOTBALL, FOOTBALL.is_desirable(["3/2", "-1/2", "-3/2"]))
    [polygon] = picture.figure().axes[0].patches
    corners = sorted({(round(x, 9), round(y / sqrt(3) * 2, 9)) for x, y in polygon.get_xy()})
    assert corners == [(0.375, 0.25), (0.5, 0), (0.5, 0.333333333)]
    assert "refuting measure (1/3, 1/3, 1/3)" in key(picture)
    assert picture.image().startswith(b"\x89PNG")  # the label with dollar signs is no broken formula


def test_an_empty_credal_set_says_so():
    assert list(key(exact.plot_credal_set(Model(MATCH, [P([1, 1, 1]) >= 2])))) == ["credal set (empty)"]


def test_more_outcomes_are_seen_through_three_events():
    model = Model(Space("abcd"), [P([1, 1, 0, 0]) >= "1/2"])
    axes = exact.plot_credal_set(model, events=[["a", "b"], ["c"], ["d"]]).figure().axes[0]
    assert {text.get_text() for text in axes.texts} == {"{a, b}", "c", "d", "(1/2, 1/2, 0)", "(1/2, 0, 1/2)"}


def test_a_narrow_spike_is_kept_among_a_googol_of_terms():
    n = 10**60 + 7
    s = COIN.sequence("ht") * n + COIN.sequence("h") * 5 + COIN.sequence("t") * 5 + COIN.sequence("th") * 10**100
    points = dict(extreme_averages(s, COIN.event(["h"]), 1, s.length))
    assert points[2 * n + 5] == Fraction(n + 5, 2 * n + 5)
    assert len(points) < 1000


def test_an_index_past_the_range_of_floats_is_drawn():
    axes = exact.plot_averages(COIN.sequence("ht") * 10**999, [1, 0]).figure().axes[0]
    assert axes.get_xlim() == (0, pytest.approx(999.30103))


def test_the_path_stays_in_its_tube():
    built = exact.construct(Target.hull(MATCH, [["1/2", "1/4", "1/4"]]), ["1/16"])
    axes = exact.plot_path(built).figure().axes[0]
    [tube] = (patch for patch in axes.patches if hasattr(patch, "radius"))
    assert tube.radius == pytest.approx(1 / 8 / sqrt(2))
    assert all(abs(complex(*place) - complex(*tube.center)) <= tube.radius for place in axes.lines[-2].get_xydata())


def test_a_jump_shows_as_a_dot_and_a_ring():
    ranges = Parameters({"e": "[0, 1]"})
    model = Model(Space("abc"), [P([1, -1, 0]) == 0, P([0, 0, 1]) <= 1 - ranges["e"]], parameters=ranges)
    lines = exact.plot_formula(model.lower([1, 0, 0], given=["a", "b"])).figure().axes[0].lines
    dots = {(*line.get_xydata()[0], line.get_mfc() != "white") for line in lines if line.get_marker() == "o"}
    assert dots == {(0, 0, True), (0, 0.5, False), (1, 0.5, True)}


def test_dominance_counts_a_desirable_difference_and_leaves_out_implied_arrows():
    options = list(map(COIN.gamble, [[2, 2], [1, 0], [0, 1], [0, 0]]))
    assert covers(Model(COIN, [desirable([1, -1])]), options) == [(0, 1), (1, 2), (2, 3)]
    assert covers(Model(COIN, [P([1, -1]) >= 0]), options) == [(0, 1), (0, 2), (1, 3), (2, 3)]


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: exact.plot_cone(FOOTBALL), "two outcomes"),
        (lambda: exact.plot_cone(GambleSet.unknown(COIN)["h"] > 1), "only cones"),
        (lambda: exact.plot_credal_set(Model(Space("abcd"))), "three events"),
        (lambda: exact.plot_credal_set(FOOTBALL, events=[["win"], ["win", "draw"]]), "exactly one"),
        (lambda: exact.plot_credal_set(FOOTBALL, FOOTBALL.is_coherent()), "no measure"),
        (lambda: exact.plot_averages(exact.periodic(COIN.sequence("ht")), [1, 0]), "as stop"),
        (lambda: exact.plot_formula(FOOTBALL.lower([1, 0, 0])), "one parameter"),
        (lambda: exact.plot_cone(Model(COIN)).save("cone.txt"), "saved as png"),
    ],
)
def test_what_cannot_be_drawn_is_refused(draw, message):
    with pytest.raises(exact.ExactError, match=message):
        draw()


CLAIM_FILES = [
    ("outcomes h, t\nlet f = [1, -1]\nplot cone(f, [2, 1])", "not desirable"),
    ("outcomes h, t\nset R = {f : f(h) > 0}\nplot cone(R)", "open along [0, 1]"),
    ("outcomes a, b, c\nassume P(a) >= 1/4\nplot credal_set(mark: upper(b))", "3/4 is attained at (1/4, 3/4, 0)"),
    ("outcomes a, b, c\nmodel m:\n  assume P(a) = 0\nplot credal_set(m, mark: {[1, 0, 0]})", "m"),
    ("outcomes h, t\noptions bet = h, cash = [2, 2]\nplot dominance", "dominates"),
    ("outcomes h, t\nlet c = construct(segment([1/3, 2/3], [2/3, 1/3]), [1/8])\nplot path(c)", "target"),
    ("outcomes a, b\nparameter e in [0, 2]\nassume P(a) >= e\nplot formula(lower(a), e/2)", "inconsistent"),
]


@pytest.mark.parametrize(("text", "entry"), CLAIM_FILES)
def test_a_claim_file_asks_for_a_picture(text, entry):
    assert entry in key(check_text(text).results[-1].plot)


def test_a_label_is_the_title_and_a_range_limits_the_averages():
    [result] = check_text('outcomes h, t\nplot "Ours": averages(periodic([h, t]), h, 10..10^9, levels: 1/2)').results
    figure = result.plot.figure()
    assert (figure.axes[0].get_title(), figure.axes[0].get_xlim()) == ("Ours", (1, 9))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("plot credal", "Did you mean 'credal_set'"),
        ("plot path", r"It is written path\(construction\)"),
        ("plot cone(size: 3)", "do not fit"),
    ],
)
def test_a_wrong_plot_line_is_refused(line, message):
    with pytest.raises(ClaimFileError, match=message):
        check_text(f"outcomes h, t\n{line}")


def test_a_small_set_is_enlarged_on_the_users_axes_with_its_labels_apart():
    from itertools import combinations

    from matplotlib.figure import Figure

    from exact import Model, P, Space, plot_credal_set

    small = Model(Space("abc"), [P([1, 0, 0]).between("0.45", "0.47"), P([0, 1, 0]).between("0.3", "0.301")])
    near, far = Figure().subplots(1, 2)
    plot_credal_set(small, ax=near)
    plot_credal_set(small, ax=far, zoom=False)
    assert near.get_xlim()[1] - near.get_xlim()[0] < 0.1 < far.get_xlim()[1] - far.get_xlim()[0]
    boxes = [text.get_window_extent() for text in far.texts if text.get_text().startswith("(")]
    assert len(boxes) == 4
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))
