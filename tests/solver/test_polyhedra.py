"""Extreme rays, against their definition."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations, product
from math import gcd
from random import Random

import pytest

from exact import CredalSet, InternalError, P, Space, verify
from exact.solver import polyhedra
from exact.solver.apart import in_own_process
from exact.solver.polyhedra import extreme_rays


def by_cross_products(rows):
    """In three dimensions, the rays of a pointed cone are its vectors on which two independent rows vanish."""
    rays = set()
    for ((a, b, c), (d, e, f)), sign in product(combinations(rows, 2), (1, -1)):
        ray = (b * f - c * e, c * d - a * f, a * e - b * d)
        if any(ray) and all(sign * sum(x * y for x, y in zip(row, ray)) >= 0 for row in rows):
            rays.add(tuple(sign * x // gcd(*ray) for x in ray))
    return sorted(rays)


@pytest.fixture(params=["ppl", "cdd"])
def enumerate_rays(request):
    if request.param == "cdd":
        pytest.importorskip("cdd.gmp")
    return getattr(polyhedra, f"_with_{request.param}")


def test_random_cones(enumerate_rays):
    rng = Random(1)
    for count in range(20):
        rows = [(1, 0, 0), (0, 1, 0), (0, 0, 1)] + [[rng.randint(-4, 9) for _ in range(3)] for _ in range(count)]
        rays, lines = enumerate_rays(3, rows, ())
        assert (sorted(rays), lines) == (by_cross_products(rows), [])


def test_lines_and_equalities_from_another_thread():
    with ThreadPoolExecutor(1) as pool:
        rays, lines = pool.submit(extreme_rays, 3, [(1, 0, 0)], [(10**30, -1, 0)]).result()
    assert rays == [(1, 10**30, 0)]
    assert lines in ([(0, 0, 1)], [(0, 0, -1)])


def test_long_integers_in_the_rows_or_only_in_the_rays(enumerate_rays):
    long, half = 10**5000, 10**3000
    assert sorted(enumerate_rays(2, [(1, 0), (-long, 1)], ())[0]) == [(0, 1), (1, long)]
    assert enumerate_rays(3, [(1, 0, 0)], [(half, -1, 0), (0, half, -1)]) == ([(1, half, half**2)], [])


def test_vertices_and_facets_with_either_library(enumerate_rays, monkeypatch):
    for name in ("_with_ppl", "_with_cdd"):
        monkeypatch.setattr(polyhedra, name, enumerate_rays)
    space = Space("abcd")
    segment = CredalSet(space, [P([1, -2, 0, 0]) == 0, P([0, 1, 1, -1]) == 0, P([3, 1, 2, 0]) >= 0])
    vertices = segment.vertices()
    assert sorted(map(list, vertices)) == [[0, 0, "1/2", "1/2"], ["1/2", "1/4", 0, "1/4"]]
    facets = CredalSet(space, vertices).facets()
    assert len(facets) == 2 and verify(facets.certificate).status != "refuted"


def test_a_long_enumeration_in_a_side_thread_runs_in_another_process(monkeypatch):
    calls = []
    monkeypatch.setattr(polyhedra, "in_own_process", lambda *call: calls.append(call) or in_own_process(*call))
    cube = [(1, *(sign * (i == j) for j in range(12))) for i in range(12) for sign in (1, -1)]
    with ThreadPoolExecutor(1) as pool:
        rays, _ = pool.submit(extreme_rays, 13, cube).result()
    assert len(calls) == 1 and rays == [(1, *corner) for corner in product((-1, 1), repeat=12)]


def test_the_death_of_that_process_is_an_internal_error():
    with pytest.raises(InternalError, match="status 3"):
        in_own_process(sys.exit, 3)


@pytest.mark.skipif(sys.platform == "win32", reason="PPL is not used there")
def test_the_host_can_still_use_cysignals():
    script = """if True:
        import signal
        from exact.solver.polyhedra import extreme_rays
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts out ignoring it
        extreme_rays(1, [(1,)])
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
        import cysignals.pysignals, cysignals.signals
        assert signal.getsignal(signal.SIGINT) is cysignals.signals.python_check_interrupt
        assert cysignals.pysignals.getossignal(signal.SIGINT)
        assert extreme_rays(1, [(-1,)]) == ([(-1,)], [])
    """
    subprocess.run([sys.executable, "-c", script], check=True)
