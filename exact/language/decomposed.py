"""The models of a file whose gambles are expressions in its variables."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from exact.core.variables import Variable
from exact.models.decomposed import DecomposedModel
from exact.models.desirability import Assessment, Model


class FileModel(DecomposedModel):
    """It calls ``require_listed`` where it would list the outcomes, which is for the file to do."""

    def __init__(
        self,
        variables: Sequence[Variable],
        assessments: Sequence[Assessment],
        require_listed: Callable[[str], None],
        largest_bag: int,
    ) -> None:
        self._require_listed, self._largest_bag = require_listed, min(largest_bag, self._largest_bag)
        super().__init__(list(variables), assessments)

    def enumerated(self) -> Model:
        self._require_listed("this")
        return super().enumerated()
