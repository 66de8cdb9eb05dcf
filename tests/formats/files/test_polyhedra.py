import shutil
import subprocess
from fractions import Fraction
from random import Random

import pytest

from exact import CredalSet, InputError, Model, P, Space, read_credal_set, write_credal_set
from tests.formats.files.fuzzing import fuzz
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


def test_valid_files_read_back_and_damaged_ones_give_a_set_or_a_clear_error():
    results = fuzz(300)
    assert results["read"] > 30 and results["refused"] > 30


OUTPUT = "*lrs:lrslib\n{}\n" + POINTS.replace("2 4", "***** 4") + "{}\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("*maxoutput  2", "*Maximum number of output lines = 2\n*Totals: vertices=2 rays=0 bases=2"),
        ("*maxoutput  2", ""),
        ("", "*Maximum number of output lines = 2"),
        ("", "*Tree truncated at depth 1"),
        ("", "*Tree truncated at each new vertex"),
        ("*countonly", ""),
        ("*mindepth  2", ""),
        ("", "*maxcobases = 2"),
        ("*Lower bound on objective function: 2", ""),
        ("", "*Totals: vertices=3 rays=0 bases=3"),
    ],
)
def test_output_that_lrs_cut_short_is_refused(tmp_path, before, after):
    with pytest.raises(InputError, match=r"set.ine:\d+: lrs (may have stopped early|counted 3 rows)"):
        read(tmp_path, OUTPUT.format(before, after))


def test_a_limit_that_was_not_reached_or_only_asked_for_does_no_harm(tmp_path):
    assert corners(read(tmp_path, OUTPUT.format("*maxoutput  3", "*Totals: vertices=2 rays=0"))) == SEGMENT
    assert corners(read(tmp_path, CLEAN + "maxoutput 1\ncountonly\n*maxdepth 1\n")) == SEGMENT


@pytest.mark.skipif(not shutil.which("lrs"), reason="lrs is not installed")
@pytest.mark.parametrize("source", ["set.ine", "set.ext"])
@pytest.mark.parametrize(
    "option", ["maxoutput 2", "maxdepth 1", "mindepth 2", "maxcobases 2", "countonly", "incidence"]
)
def test_what_the_real_lrs_writes_is_whole_or_refused(tmp_path, source, option):
    four = Space("abcd")
    box = Model(four, [P(four.event([x])).between("1/10", "9/20") for x in four]).credal_set()
    write_credal_set(tmp_path / source, box)
    with (tmp_path / source).open("a") as file:
        file.write(f"{option}\n")
    subprocess.run(["lrs", source, "output"], cwd=tmp_path, capture_output=True, check=True, timeout=60)
    if option == "incidence":
        assert corners(read_credal_set(tmp_path / "output", four)) == corners(box)
    else:
        with pytest.raises(InputError, match="stopped early"):
            read_credal_set(tmp_path / "output", four)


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
