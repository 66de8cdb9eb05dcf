"""Reading and writing networks."""

import random
import re
from fractions import Fraction as Q

import pytest

from exact import InputError, credal_network, plot_network, read_network, write_network
from tests.certificates import wholly_accepted
from tests.formats.files.fuzzing_networks import PRECISE, SIDES, VERTICES, fuzz
from tests.models.networks import brute


@pytest.fixture
def read(tmp_path):
    def from_text(text, **options):
        (tmp_path / "net.uai").write_bytes(text.encode())
        return read_network(tmp_path / "net.uai", **options)

    return from_text


@pytest.mark.parametrize(("text", "upper"), [(VERTICES, Q(9, 13)), (SIDES, Q(9, 13)), (PRECISE, Q(8, 17))])
def test_each_format(read, text, upper):
    net = read(text)
    ill, plus = net.variables[0][0], net.variables[1][0]
    assert [wholly_accepted(ask(ill, plus)) for ask in (net.lower, net.upper)] == [Q(8, 17), upper]
    assert read("\ufeff" + text.replace("\n", " \r\n").replace("0.1 ", "1.0E-1\t")) == net


def test_the_order_of_the_rows(read):
    """Worked out by hand from F[L.index(F[k])], for parents with 2 and 3 states."""
    head = "3  2 3 2  3  1 0  1 1  3 0 1 2  2 0.5 0.5  3 0.5 0.25 0.25"
    masses = [f"{Q(k, 10)} {1 - Q(k, 10)}" for k in range(6)]
    orders = {
        f"V-CREDAL {head} 2 {' 2 '.join(masses)}": [(0, 0), (1, 1), (1, 0), (0, 2), (0, 1), (1, 2)],
        f"BAYES {head} 12 {' '.join(masses)}": [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2)],
    }
    for text, order in orders.items():
        rows = read(text).graph().nodes[2]["local"]
        assert [rows[values].lower([10, 0]) for values in order] == list(range(6))


def test_the_tables_of_a_bayes_file_follow_its_families(read):
    assert read("BAYES 2  2 2  2  2 0 1  1 0  4 0.8 0.2 0.1 0.9  2 0.1 0.9") == read(PRECISE)


def test_rounded_masses(read):
    text = "BAYES 1 3 1 1 0 3 0.333 0.333 0.333"
    with pytest.raises(InputError, match=r"sum to 999/1000, not to 1\. If they were rounded"):
        read(text)
    assert read(text, normalize=True).lower([1, 0, 0]) == Q(1, 3)


@pytest.mark.parametrize("seed", range(5))
def test_what_is_written_is_read_back(tmp_path, seed):
    net = credal_network(brute.random_graph(random.Random(seed), 6, zeros=0.2))
    write_network(tmp_path / "net.uai", net)
    assert read_network(tmp_path / "net.uai") == net


def test_decimals_are_written_as_such(read, tmp_path):
    write_network(tmp_path / "out.uai", read(VERTICES.replace("0.2 0.8", "0.00625 0.99375")))
    assert (tmp_path / "out.uai").read_text().split() == VERTICES.replace("0.2 0.8", "0.00625 0.99375").split()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", ":1: the file ends before its type"),
        (VERTICES.replace("V-CREDAL", "MARKOV"), ":1: a network starts with V-CREDAL, H-CREDAL or BAYES"),
        (VERTICES.replace("2 2", "2 0"), ":3: the number of states of node 1 must be"),
        (VERTICES.replace("1 0\n", "2 1 0\n"), ":6: X1 is its own ancestor, on the cycle"),
        (VERTICES.replace("2 0 1", "2 1 0"), ":6: X0 already has a table, on line 5"),
        (VERTICES.replace("2 0 1", "2 1 1"), ":6: the table of X1 names a node twice"),
        (VERTICES.replace("2 0 1", "2 2 1"), ":6: a node must be a whole number from 0 to 1"),
        (VERTICES.removesuffix("2\n0.1 0.9\n"), ":14: the file ends before the count of numbers for X1 given X0 = 1"),
        (VERTICES.removesuffix("0.9\n"), ":15: the file ends before the 2 numbers for X1 given X0 = 1"),
        (VERTICES.replace("0.9 0.1", "0.9 0.2"), ":14: the masses of a vertex for X1 given X0 = 0 sum to 11/10"),
        (VERTICES.replace("0.9 0.1", "1.1 -0.1"), ":14: a vertex for X1 given X0 = 0 has the negative mass -1/10"),
        (VERTICES.replace("0.9 0.1", "0,9 0,1"), ":14: for X1 given X0 = 0, "),
        (VERTICES.replace("0.9 0.1", "NaN 1"), ":14: for X1 given X0 = 0, "),
        (VERTICES.replace("\n4\n0.1", "\n3\n0.1"), ":8: the count of numbers for X0 must be a multiple of 2"),
        (VERTICES + "2\n0.5 0.5", ":17: the last table has ended, but '2' follows"),
        (PRECISE.replace("\n4\n", "\n2\n"), ":11: the count of numbers for X1 must be 4"),
        (SIDES.replace("0 1 0 0", "0 1 1 0"), ":16: an inequality ties X1 given X0 = 0 to X1 given X0 = 1"),
        (SIDES.replace("0.1 0.9", "0.1 0.8"), ":18: in the row for X1 given X0 = 1, no measure respects"),
    ],
)
def test_a_fault_is_placed(read, text, message):
    with pytest.raises(InputError, match=re.escape(f"net.uai{message}")):
        read(text)


def test_a_short_file_cannot_ask_for_much(read):
    families = "".join(f"1 {node} " for node in range(19)) + f"20 {' '.join(map(str, range(20)))}"
    for kind in ("V-CREDAL", "BAYES"):
        with pytest.raises(InputError, match="the file is too short for the 524,288 rows of X19"):
            read(f"{kind} 20 {'2 ' * 20} 20 {families} {'2 0.5 0.5 ' * 19}")


def test_damaged_files_give_a_network_or_name_a_line():
    assert 10 < fuzz(600, 16)["read"] < 300


def test_the_picture_has_each_node_and_edge(read):
    [axes] = plot_network(read(VERTICES)).figure().axes
    parent, child, arrow = axes.texts
    assert (parent.get_text(), child.get_text()) == ("0", "1")
    assert (arrow.xyann, arrow.xy) == (parent.get_position(), child.get_position())
