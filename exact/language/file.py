"""What the lines of a claim file share."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from exact.language.lines import Line
from exact.language.stated import Stated
from exact.language.truths import Trail
from exact.language.world import World

if TYPE_CHECKING:
    from exact.language.scope import Scope


@dataclass
class File:
    """The state of one claim file. A topic may replace ``world`` and ``decide``, and keep its own in ``topics``.

    ``decide(scope, line)`` says whether the statement of a claim with no ``always`` or ``sometimes`` is true.
    ``model_options`` are passed on to ``world.model``. ``stated`` holds the file's own assumptions, then each block's.
    """

    name: str
    folder: Path
    only_always: bool = False
    world: World = field(default_factory=World)
    decide: Callable[[Scope, Line], Any] = lambda scope, line: scope.truth(line.node)
    model_options: dict[str, Any] = field(default_factory=dict)
    topics: dict[str, Any] = field(default_factory=dict)
    stated: list[Stated] = field(default_factory=lambda: [Stated()])
    line: Line = field(default_factory=lambda: Line(0, "", ""))
    trail: Trail = field(default_factory=Trail)
    first_use: int = 0  # the first line that relies on the outcomes in a way that cannot be carried over
    named_model: str = ""  # the first model, table or set that is declared, and is not made from the file's own
    abandoned: str = ""  # why the values on the current line are not to be computed

    @property
    def first_question(self) -> int:
        """The first line that asks about any of the file's models, or 0."""
        return min((stated.asked_on for stated in self.stated if stated.asked_on), default=0)

    def use_outcomes(self) -> None:
        """Note that the current line may rely on which outcomes there are, so that they may no longer change."""
        if self.world.is_declared:
            self.first_use = self.first_use or self.line.number

    @contextmanager
    def fresh_trail(self) -> Iterator[Trail]:
        """Keep apart what is met inside."""
        outer, self.trail = self.trail, Trail()
        try:
            yield self.trail
        finally:
            outer.about |= self.trail.about
            self.trail = outer
