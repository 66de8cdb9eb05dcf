"""FLINT's precision belongs to the whole process."""

from concurrent.futures import ThreadPoolExecutor
from time import sleep

from flint import ctx

from exact.numbers.enclosures import ball, enclose


def test_threads_leave_the_precision_as_it_was():
    def root(places):
        def compute():
            sleep(places / 10_000)  # the first to start ends first, and would restore the precision under the other
            return ball(2).sqrt()

        return enclose(compute, places)

    before = ctx.prec
    with ThreadPoolExecutor(2) as pool:
        found = list(pool.map(root, [100, 300]))
    assert ctx.prec == before
    assert all(low**2 < 2 < high**2 for low, high in found)
