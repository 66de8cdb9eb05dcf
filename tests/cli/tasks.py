"""Work for the tests to send to other processes."""

import os
from pathlib import Path


def square_after_one_death(item):
    """The first process to get the number 3 dies."""
    number, marker = item
    if number == 3 and not Path(marker).exists():
        Path(marker).touch()
        os._exit(1)
    return number * number


def die(_):
    os._exit(1)


def corners_of_cube(size):
    from exact.solver.polyhedra import extreme_rays

    rows = [(1, *(sign * (i == j) for j in range(size))) for i in range(size) for sign in (1, -1)]
    return len(extreme_rays(size + 1, rows)[0])
