"""A picture, and a report that holds one, draws the same after a trip to another process."""

import pickle

import pytest

from exact import check_text

COIN = "outcomes h, t\nassume P(h) >= 1/3\n"
PATH = "target N = segment({}, {})\nplot path(construct(N, [1/2]))"
FILES = {
    "cone": COIN + "plot cone(h - t)",
    "set": COIN + "set R = {f : f(h) > 0}\nplot cone(R)",
    "credal set": COIN + 'plot "Beliefs": credal_set(mark: lower(h))',
    "dominance": COIN + "options x = h, y = h - 1\nplot dominance",
    "averages": COIN + "plot averages(periodic([h, t]), h, 1..50, levels: [1/2])",
    "drawn blocks": COIN + "sequence s = blocks(j -> repeat([h, t], j))\nplot averages(s, h, 1..50)",
    "line": COIN + PATH.format("[1/3, 2/3]", "[2/3, 1/3]"),
    "triangle": "outcomes a, b, c\n" + PATH.format("[1/3, 1/3, 1/3]", "[1/2, 1/4, 1/4]"),
    "formula": "outcomes h, t\nparameter e in [0, 1]\nassume P(h) >= e\nplot formula(lower(h), 1/2)",
}


def lines(picture):
    figure = picture.figure()
    return figure.axes[0].get_title(), [line.get_xydata().tolist() for axes in figure.axes for line in axes.lines]


@pytest.mark.parametrize("text", FILES.values(), ids=FILES)
def test_a_report_with_a_picture_pickles(text):
    report = check_text(text)
    [result], [copy] = report.results, pickle.loads(pickle.dumps(report)).results
    assert lines(copy.plot) == lines(result.plot)
    assert lines(copy.plot)[1]
