"""What a caller may rely on besides the values."""

import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from benchmarks import workloads
from exact import InputError
from exact.solver import LinearProgram, Row, plain_pivoting
from tests.solver.problems import assert_proved


def events(width, height, count):
    assessments, costs = workloads.events(width, height, count)
    return [Row((1,) * width, 1, True), *(Row(*assessment) for assessment in assessments)], costs


def imported_by(code):
    report = "import sys; print(*{'flint', 'highspy', 'numpy', 'ppl'} & set(sys.modules))"
    return subprocess.run([sys.executable, "-c", f"{code}\n{report}"], capture_output=True, check=True).stdout.split()


def test_tiny_models_import_no_library():
    code = """if True:
        from exact import Model, P, Space
        space = Space(range(6))
        model = Model(space, [P(space.event([i])).between("1/10", "1/4") for i in range(6)])
        assert model.is_coherent() and model.lower([1, 2, 3, 4, 5, 6], space.event([0, 1])).certificate
    """
    assert imported_by(code) == []


def test_plain_pivoting_imports_no_library():
    code = """if True:
        from exact.solver import LinearProgram, Row, plain_pivoting
        with plain_pivoting():
            LinearProgram(40, [Row(range(i, i + 40), 1) for i in range(40)]).minimise_many([[1] * 40] * 9)
    """
    assert imported_by(code) == []


def test_plain_pivoting_does_not_depend_on_earlier_queries():
    rows, costs = events(20, 20, 10)
    used = LinearProgram(20, rows)
    used.minimise_many(costs)
    with plain_pivoting():
        batch = used.minimise_many(costs)
        for i, cost in enumerate(costs):
            fresh = LinearProgram(20, rows).minimise(cost)
            assert (fresh.point, fresh.multipliers) == (batch.optimum(i).point, batch.optimum(i).multipliers)


@pytest.mark.parametrize("width", [10, 50])
def test_threads_share_a_program(width):
    rows, costs = events(width, width, 60)
    with ThreadPoolExecutor(4) as pool:
        for cost, result in zip(costs, pool.map(LinearProgram(width, rows).minimise, costs)):
            assert_proved(rows, cost, result)


def test_the_number_of_blas_threads_is_put_back():
    rows, costs = events(30, 30, 12)
    with threadpool_limits(3, user_api="blas"), ThreadPoolExecutor(4) as pool:
        list(pool.map(LinearProgram(30, rows).minimise, costs))
        LinearProgram(30, rows).minimise_many(costs)
        assert all(each["num_threads"] == 3 for each in threadpool_info() if each["user_api"] == "blas")


def test_a_used_program_pickles():
    rows, [cost] = events(50, 50, 1)
    program = LinearProgram(50, rows)
    assert program.minimise(cost).value == pickle.loads(pickle.dumps(program)).minimise(cost).value


def test_results_hold_only_python_numbers():
    rows, costs = events(30, 30, 10)
    best = LinearProgram(30, rows).minimise_many(costs).optimum(3)
    for index, value in [*best.point.items(), *best.multipliers.items()]:
        assert type(index) is type(value.numerator) is type(value.denominator) is int


@pytest.mark.parametrize("width", [2, 4000])
def test_only_integers_of_the_right_length_are_taken(width):
    program = LinearProgram(width, [Row((1,) * width, 1, True)])
    for kind in (object, np.uint64):
        assert program.minimise(np.full(width, 2**63, kind)).value == 2**63
    for number in (Fraction(1, 2), 0.5):
        with pytest.raises(TypeError):
            program.minimise([number] * width)
        with pytest.raises(TypeError):
            LinearProgram(width, [Row([number] * width, 1)]).feasible_point()
    with pytest.raises(InputError, match=f"needs {width} entries"):
        program.minimise_many([[1] * (width - 1), [1] * (width + 1)])
