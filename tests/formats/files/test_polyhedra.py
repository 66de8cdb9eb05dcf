import shutil
import subprocess
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exact import CredalSet, ExactError, InputError, Model, P, Space, read_credal_set, write_credal_set
from tests.models.desirability.campaign import random_assessments

space = Space("abc")
CLEAN = "H-representation\nlinearity 1 2\nbegin\n2 4 rational\n-1/4 1 0 0\n0 0 1 -1\nend\n"
SEGMENT = {(1, 0, 0), (Fraction(1, 4), Fraction(3, 8), Fraction(3, 8))}
POINTS = "V-representation\nbegin\n2 4 rational\n1 1 0 0\n1 1/4 3/8 3/8\nend\n"


def corners(credal_set):
    return {tuple(vertex) for vertex in credal_set.vertices()}


def read(folder, content):
    (folder / "set.ine").write_bytes(content.encode())
    return read_credal_set(folder / "set.ine", space)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        POINTS,
        "\ufeff" + CLEAN.upper().replace("\n", "\r\n\r\n").replace(" ", "\t"),
        "Linearity in my project, to begin with\n" + CLEAN.replace("H-representation\n", ""),
        "* V-representation\n* linearity 1 1\n*** begin\n" + CLEAN + "* project 1 1\nmaximize 0 1 0 0\nincidence\n",
        CLEAN.replace("linearity 1 2\n", "") + "equality 1\n2\n",
        CLEAN.replace("-1/4 1", "-2.5E-01\n+1").replace("rational", "integer"),
        CLEAN.replace("begin", "nonnegative\nbegin").replace("0 0\n", "0 0 * a comment\n"),
        POINTS.replace("2 4", "***** 4").replace("1 1/4 3/8 3/8", "*a remark\n8 2 3 3"),
        POINTS.replace("V-representation\n", "") + "hull\n",
    ],
)
def test_files_as_people_write_them(tmp_path, content):
    assert corners(read(tmp_path, content)) == SEGMENT


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no 'begin'"),
        (CLEAN.replace("end", ""), ":6: the file stops"),
        (CLEAN.replace("2 4", "3 4"), ":4: .* 3 rows of 4 numbers, but 8"),
        (CLEAN.replace("2 4", "1 4"), ":4: .* 1 rows"),
        (CLEAN.replace("2 4", "2 0"), "columns"),
        (CLEAN.replace("-1/4", "-0,25"), ":5: '-0,25' is not a number"),
        (CLEAN.replace("-1/4", "1e99999999"), ":5: .* digits"),
        (CLEAN.replace("1 2", "1 3"), ":2: there is no row 3"),
        (CLEAN.replace("1 2", "2 2"), ":2: 'linearity' needs a count"),
        (CLEAN + "project 2 1 2", ":8: the option 'project'"),
        (CLEAN + POINTS, "second matrix"),
        (CLEAN + "hull", "both"),
        (CLEAN.replace("2 4", "4 2"), "1 coordinates"),
        (POINTS.replace("1 1 0 0", "0 1 0 0"), ":4: this row is a ray"),
        (POINTS.replace("1 1 0 0", "1 1 1 0"), ":4: the masses sum to 2"),
    ],
)
def test_errors_name_the_line_and_the_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


@pytest.mark.parametrize("name", ["set.ine", "set.EXT"])
def test_what_is_written_reads_back(tmp_path, name):
    model = Model(space, [P([0, 1, 1]) <= "3/4", P([0, 1, 0], given=["b", "c"]) == "1/2"])
    for source in (model, CredalSet(space, SEGMENT)):
        write_credal_set(tmp_path / name, source)
        assert corners(read_credal_set(tmp_path / name, space)) == SEGMENT
    write_credal_set(tmp_path / name, Model(space, [P([1, 0, 0]) >= 2]))
    assert read_credal_set(tmp_path / name, space).is_empty()


@given(st.lists(st.tuples(st.integers(0, 17), st.sampled_from([*CLEAN.split(), "", "*", "*****", "9" * 30, "\n"]))))
def test_damaged_files_give_a_set_or_a_clear_error(tmp_path_factory, edits):
    words = CLEAN.replace("\n", "\n ").split(" ")
    for place, word in edits[:3]:
        words[place] = word
    try:
        assert read(tmp_path_factory.mktemp("fuzz"), " ".join(words)).space == space
    except ExactError as error:
        assert "set.ine" in str(error)


@pytest.mark.parametrize("program", ["lrs", "scdd_gmp"])
@pytest.mark.parametrize("seed", range(10))
def test_the_real_programs_convert_our_files(tmp_path, program, seed):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    five = Space(range(5))
    ours = Model(five, random_assessments(Random(seed), five, 4, scaled=False)[0]).credal_set()
    for source, target in [("ine", "ext"), ("ext", "ine")][: 1 if ours.is_empty() else 2]:
        folder = tmp_path / source
        folder.mkdir()
        write_credal_set(folder / f"set.{source}", ours)
        command = [program, f"set.{source}", *([f"set.{target}"] if program == "lrs" else [])]
        subprocess.run(command, cwd=folder, capture_output=True, check=True, timeout=60)
        [written] = folder.glob(f"*.{target}")
        assert corners(read_credal_set(written, five)) == corners(ours)
