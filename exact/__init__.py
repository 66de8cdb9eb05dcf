"""Prove or refute claims in imprecise probability, in exact arithmetic, with certificates.

Most work needs only these names:

    Outcomes       Space, Gamble, Event, Measure
    Assessments    P, desirable, Model
    Other models   CredalSet, Exchangeable, InfinitelyExchangeable, ImpreciseDirichlet, CountSpace,
                   IID, IIDEnvelope, LocallyImprecise, Adaptive. Each is an UncertaintyModel
    Products       strong_product, independent_natural_extension, markov_chain, credal_network
    Decisions      maximal, e_admissible, gamma_maximin, interval_dominance
    Answers        Value, Bounds, Verdict, Certificate, verify
    Claim files    check_file, check_text
    Pictures       plot_credal_set
    Errors         ExactError, InputError, InconsistentError

``exact.topics()`` lists every public name by topic, and ``help()`` on a name gives its definition and an example.

>>> from exact import Model, P, Space
>>> print(Model(Space("ab"), [P([1, 0]) >= "1/3"]).upper([0, 1]))
2/3

PYTEST_DONT_REWRITE: pytest is to leave this package as it is, although it comes with a plugin.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

# A public name is in the __all__ of one of these packages, and is loaded on first use.
_TOPICS = {
    "core": "Outcomes, gambles and answers",
    "models.desirability": "Assessments",
    "models.desirability.sets": "Sets of gambles",
    "models.credal": "Credal sets, products, set functions and decisions",
    "models.exchangeability": "Exchangeability and other symmetries",
    "sequences": "Sequences",
    "models.processes": "Data models and estimation",
    "models.chains": "Markov chains",
    "models.decomposed": "Models of many variables",
    "models.networks": "Credal networks",
    "theorems": "Parameters and theorems",
    "formats.files": "Files",
    "formats.uai": "Files of networks",
    "formats.lean": "Theorems for Lean",
    "formats.display": "Plots, HTML and LaTeX",
    "language": "Claim files",
    "fixtures": "Test cases",
}


def topics() -> dict[str, list[str]]:
    """Every public name, by topic.

    >>> import exact
    >>> "maximal" in exact.topics()["Credal sets, products, set functions and decisions"]
    True
    """
    return {title: list(import_module(f"exact.{package}").__all__) for package, title in _TOPICS.items()}


if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

    from exact import checker as checker
    from exact import cli as cli
    from exact import fixtures as fixtures
    from exact import solver as solver
    from exact.core import *  # noqa: F403
    from exact.fixtures import *  # noqa: F403
    from exact.formats.display import *  # noqa: F403
    from exact.formats.files import *  # noqa: F403
    from exact.formats.lean import *  # noqa: F403
    from exact.formats.uai import *  # noqa: F403
    from exact.language import *  # noqa: F403
    from exact.models.chains import *  # noqa: F403
    from exact.models.credal import *  # noqa: F403
    from exact.models.decomposed import *  # noqa: F403
    from exact.models.desirability import *  # noqa: F403
    from exact.models.desirability.sets import *  # noqa: F403
    from exact.models.exchangeability import *  # noqa: F403
    from exact.models.networks import *  # noqa: F403
    from exact.models.processes import *  # noqa: F403
    from exact.sequences import *  # noqa: F403
    from exact.theorems import *  # noqa: F403
else:  # a type checker that saw __getattr__ would accept any name

    def __getattr__(name):
        if name == "__all__":
            return sorted(public for names in topics().values() for public in names)
        if name in ("checker", "cli", "fixtures", "solver"):
            return import_module(f"exact.{name}")
        if not name.startswith("_"):
            order = ("core", "models.desirability", "language", *_TOPICS)  # a claim file loads its own topics
            for package in (import_module(f"exact.{package}") for package in order):
                if name in package.__all__:
                    globals()[name] = getattr(package, name)
                    return globals()[name]
        raise AttributeError(f"module 'exact' has no attribute {name!r}")

    def __dir__():
        return [*__getattr__("__all__"), "topics"]


def load_ipython_extension(shell: InteractiveShell) -> None:
    """Serve ``%load_ext exact``."""
    import_module("exact.cli.repl").load_extension(shell)


def unload_ipython_extension(shell: InteractiveShell) -> None:
    """Serve ``%unload_ext exact``."""
    import_module("exact.cli.repl").unload_extension(shell)
