"""Statements about every coherent model."""

from collections.abc import Callable

from ....reading import Json, Verified, array, boolean
from .coherence import require_proved
from .counterexamples import require_counterexample
from .laws import Law
from .linear import claim, described

__all__ = ["KINDS", "described"]


def _law(problem: Json, answer: Json, proof: Json) -> Verified:
    law = Law(problem)
    if boolean(answer):
        for statement, tree in zip(law.claims, array(proof, len(law.claims))):
            require_proved(law, statement, tree)
    else:
        require_counterexample(law, proof)
    return Verified(f"it is {'true' if answer else 'false'} that {law}")


KINDS: dict[str, Callable[..., Verified]] = {"claim": claim, "law": _law}
