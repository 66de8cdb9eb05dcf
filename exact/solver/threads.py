"""Keep BLAS on one thread while the solver works.

A search makes thousands of small products. More threads gain little on those, and waiting for them is many times
slower than the product when the cores are busy.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import current_thread, main_thread

import numpy  # noqa: F401  # loads BLAS, so that the controller finds it
from threadpoolctl import ThreadpoolController

_libraries = ThreadpoolController().select(user_api="blas").lib_controllers


@contextmanager
def one_thread() -> Iterator[None]:
    """The setting belongs to the whole process, so only the main thread changes it, and puts it back."""
    counts = [(each, each.num_threads) for each in _libraries] if current_thread() is main_thread() else []
    changed = [(library, count) for library, count in counts if count and count > 1]
    try:
        for library, _ in changed:
            library.set_num_threads(1)
        yield
    finally:
        for library, count in changed:
            library.set_num_threads(count)
