"""Prove or refute claims in imprecise probability, in exact arithmetic, with certificates.

Each public name is listed by the package that defines it, and is loaded on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

_PACKAGES = (
    "core",
    "models.desirability",
    "models.credal",
    "models.exchangeability",
    "sequences",
    "models.processes",
    "theorems",
    "formats.files",
    "formats.display",
    "language",
    "fixtures",
)

if TYPE_CHECKING:
    from exact.core import *  # noqa: F403
    from exact.fixtures import *  # noqa: F403
    from exact.formats.display import *  # noqa: F403
    from exact.formats.files import *  # noqa: F403
    from exact.language import *  # noqa: F403
    from exact.models.credal import *  # noqa: F403
    from exact.models.desirability import *  # noqa: F403
    from exact.models.exchangeability import *  # noqa: F403
    from exact.models.processes import *  # noqa: F403
    from exact.sequences import *  # noqa: F403
    from exact.theorems import *  # noqa: F403


def __getattr__(name: str) -> Any:
    packages = (import_module(f"exact.{package}") for package in _PACKAGES)
    if name == "__all__":
        return sorted(public for package in packages for public in package.__all__)
    if name in ("checker", "cli", "fixtures", "solver"):
        return import_module(f"exact.{name}")
    if not name.startswith("_"):
        for package in packages:
            if name in package.__all__:
                globals()[name] = getattr(package, name)
                return globals()[name]
    raise AttributeError(f"module 'exact' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__getattr__("__all__"))


def load_ipython_extension(shell: Any) -> None:
    """Serve ``%load_ext exact``."""
    import_module("exact.cli.repl").load_extension(shell)


def unload_ipython_extension(shell: Any) -> None:
    """Serve ``%unload_ext exact``."""
    import_module("exact.cli.repl").unload_extension(shell)
