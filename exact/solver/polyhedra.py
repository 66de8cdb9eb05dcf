"""The extreme rays of a polyhedral cone, by the double description method."""

import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from types import FrameType, ModuleType

from exact.core.progress import listener, working
from exact.errors import ExactError
from exact.numbers.rational_functions import current_point
from exact.numbers.vectors import cleared, primitive
from exact.solver.apart import in_own_process
from exact.solver.double_description import generators_in_any_field
from exact.solver.ray_count import most_rays, require_few_rays

Vectors = list[tuple[int, ...]]
Constraints = Iterable[Sequence[int]]

_FEW_RAYS, _MANY_RAYS = 20_000, 10_000_000

_importing = threading.Lock()


def extreme_rays(
    width: int, inequalities: Constraints, equalities: Constraints = (), *, is_counted: bool = False
) -> tuple[Vectors, Vectors]:
    """The ``(rays, lines)`` that generate ``{x : a . x >= 0, e . x == 0}``, with none to spare.

    The entries of ``x`` may have any sign. Inequalities are inserted in the order given.
    The entries of each generator have no common factor. Both lists are sorted, unless they hold parameters.
    Too many rays raise ``LimitError``, unless the caller has seen to that and says that the cone ``is_counted``.

    >>> extreme_rays(2, [(1, 0), (-1, 2)])
    ([(0, 1), (2, 1)], [])
    """
    generators = _with_cdd if sys.platform == "win32" else _with_ppl
    rows, equations = list(map(tuple, inequalities)), list(map(tuple, equalities))
    if current_point() and not all(set(map(type, row)) <= {int} for row in rows + equations):
        both_ways = [side for row in equations for side in (row, tuple(-entry for entry in row))]
        return generators_in_any_field(width, both_ways + rows)
    if not is_counted:
        require_few_rays(width, rows, equations)
    # Both libraries hold the GIL. No progress would show, and a Dask worker would miss its heartbeats and be dropped.
    most, in_main = most_rays(width, len(rows)), threading.current_thread() is threading.main_thread()
    if (most > _FEW_RAYS and not in_main) or (most > _MANY_RAYS and listener.get()):
        with working("Listing vertices or facets"):
            rays, lines = in_own_process(generators, width, rows, equations)
    else:
        rays, lines = generators(width, rows, equations)
    return sorted(rays), sorted(lines)


def _with_ppl(width: int, inequalities: Constraints, equalities: Constraints) -> tuple[Vectors, Vectors]:
    """PPL sorts the rows in lowest terms. To keep their order, each starts with its rank, on a variable that is 0."""
    ppl = _import_quietly("ppl")
    cone = ppl.C_Polyhedron(width + 1, "universe")
    cone.add_constraint(ppl.Variable(0) == 0)
    for row in equalities:
        cone.add_constraint(ppl.Linear_Expression([0, *row], 0) == 0)
    for rank, row in enumerate(inequalities, 1):
        cone.add_constraint(ppl.Linear_Expression([rank, *primitive(row)], 0) >= 0)
    with _interruptible():
        generators = cone.minimized_generators()
    rays = [tuple(map(int, g.coefficients()[1:])) for g in generators if g.is_ray()]
    return rays, [tuple(map(int, g.coefficients()[1:])) for g in generators if g.is_line()]


def _with_cdd(width: int, inequalities: Constraints, equalities: Constraints) -> tuple[Vectors, Vectors]:
    rows, equations = list(inequalities), list(equalities)
    try:
        return _by_cdd(width, rows, equations)
    except ValueError:  # pycddlib passes long integers as text, which Python limits to 4,300 digits
        return in_own_process(_by_cdd, width, rows, equations)


def _by_cdd(width: int, inequalities: Constraints, equalities: Constraints) -> tuple[Vectors, Vectors]:
    try:
        cdd, gmp = import_module("cdd"), import_module("cdd.gmp")
    except ImportError:
        raise ExactError(
            "on Windows, listing vertices or facets needs pycddlib, which comes ready-built up to Python 3.13"
        ) from None
    equations = [[0, *row] for row in equalities]
    rows = [[0] * (width + 1), *equations, *([0, *row] for row in inequalities)]
    matrix = gmp.matrix_from_array(rows, lin_set=range(1, len(equations) + 1), rep_type=cdd.RepType.INEQUALITY)
    generators = gmp.copy_generators(gmp.polyhedron_from_matrix(matrix, row_order=cdd.RowOrderType.MIN_INDEX))
    rays: Vectors = []
    lines: Vectors = []
    linear = generators.lin_set
    for i, (is_point, *entries) in enumerate(generators.array):
        if not is_point:
            (lines if i in linear else rays).append(primitive(cleared(entries)[0]))
    return rays, lines


@cache
def _import_quietly(name: str) -> ModuleType:
    """Import a module without running ``cysignals/__init__.py``, as PPL's modules would.

    That file takes over the signal handlers of the whole process, and fails outside the main thread.
    """
    with _importing:
        spec = None if "cysignals" in sys.modules else find_spec("cysignals")
        if spec is None:
            return import_module(name)
        sys.modules["cysignals"] = module_from_spec(spec)
        try:
            return import_module(name)
        finally:
            # Its submodules go too. Left here, they would be missing from the package when the host imports it.
            for loaded in [each for each in list(sys.modules) if each.partition(".")[0] == "cysignals"]:
                del sys.modules[loaded]


@cache
def _interrupt_handlers() -> tuple[Callable[[int, FrameType | None], object] | int | None, object]:
    """The Python and system handlers with which cysignals stops PPL. All handlers are left as they were."""
    handlers = _import_quietly("cysignals.pysignals")
    before = {s: handlers.getossignal(s) for s in signal.Signals if s.name not in ("SIGKILL", "SIGSTOP")}
    previous = _import_quietly("cysignals.signals").init_cysignals()
    system_handler = handlers.getossignal(signal.SIGINT)
    python_handler = signal.signal(signal.SIGINT, previous)
    for number, handler in before.items():
        handlers.setossignal(number, handler)
    return python_handler, system_handler


@contextmanager
def _interruptible() -> Iterator[None]:
    """Let Ctrl-C stop PPL, unless this is a side thread or the host program handles Ctrl-C itself."""
    in_main = threading.current_thread() is threading.main_thread()
    if not in_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    _import_quietly("cysignals.pysignals").setsignal(signal.SIGINT, *_interrupt_handlers())
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
