"""The assumptions of a model as a claim file states them."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import groupby
from typing import TYPE_CHECKING, Any

from exact.core.answers import Bounds, Value
from exact.core.tables import label, listed
from exact.errors import InputError
from exact.language.errors import Undecided, Unfounded

if TYPE_CHECKING:
    from exact.language.scope import Scope
    from exact.language.truths import Trail


@dataclass(frozen=True)
class Term:
    """``factor * side(gamble | given)``, where the side is ``P``, ``lower`` or ``upper``."""

    factor: Any
    side: str
    gamble: Any
    given: Any = None


@dataclass(frozen=True)
class Prevision:
    """A sum of terms and a constant, as one side of an assumption."""

    terms: tuple[Term, ...]
    constant: Any = 0


@dataclass(frozen=True)
class Constraint:
    """``prevision >= 0``, where that is no assessment, as ``lower(f) <= c`` is not. Only ``always`` claims use it."""

    prevision: Prevision
    name: str = ""


def _attains(value: Bounds, bound: Any) -> bool:
    """Natural extension never loosens a bound, so one that equals the far end of the value's bounds is tight."""
    return bool(bound.bound == (value.upper if bound.kind == "lower" else value.lower))


@dataclass
class Stated:
    """The file's own assumptions, or those of a ``model`` block.

    ``tight`` has the assessments written ``lower(f) = c`` or ``upper(f) = c``, each of which is in ``assessments`` too.
    """

    name: str = ""
    assessments: list[Any] = field(default_factory=list)
    tight: list[Any] = field(default_factory=list)
    constraints: list[Constraint] = field(default_factory=list)
    lines: dict[int, None] = field(default_factory=dict)
    asked_on: int = 0
    _model: Any = None
    _about: str = ""
    _loose: list[Unfounded] | None = None

    def close(self, scope: Scope) -> None:
        """Note that the current line is about these assumptions, so that no more may follow."""
        self.asked_on = self.asked_on or scope.file.line.number

    def model(self, scope: Scope, *, as_stated: bool = False) -> Any:
        """The model. Unless it is wanted ``as_stated``, each bound that is said to be tight must be."""
        file = scope.file
        self.close(scope)
        if self.constraints:
            raise InputError(f"{self.constraints[0].name} is no assessment, so only 'always' claims can use it")
        if self._model is None:
            self._model, self._about = (
                file.world.model(self.assessments, **file.model_options),
                self.about(file.world.extension),
            )
        scope.about(self._about)
        if self.tight and not as_stated:
            if self._loose is None:
                self._loose = [failure for bound in self.tight if (failure := self._raised(scope, bound))]
            if self._loose:
                raise self._loose[0].with_traceback(None)
        return self._model

    def _raised(self, scope: Scope, bound: Any) -> Unfounded | None:
        value = getattr(self._model, bound.kind)(bound.gamble, bound.given)
        loose = f"{bound} is stated with = but is not tight"
        if isinstance(value, Bounds):
            if (is_tight := scope.operate("=", value, bound.bound).holds) is None and not _attains(value, bound):
                raise Undecided(f"{bound} is stated with =, and it is not known to be tight: {value.reason}")
            return Unfounded(f"{loose}: {value.reason}", value) if is_tight is False else None
        if not isinstance(value, Value):  # a formula, which must meet the bound at every value of the parameters
            verdict = (value == bound.bound).for_all()
            return None if scope.as_truth(verdict).decided() else Unfounded(f"{loose}: {verdict.reason}", verdict)
        change = f"{label(bound.bound)} {'rises' if bound.kind == 'lower' else 'falls'} to {label(value)}"
        return None if value == bound.bound else Unfounded(f"{loose}: {change}", value, bound)

    def is_in(self, trail: Trail) -> bool:
        """Whether what the trail has met is about the model of these assumptions."""
        return bool(self._about) and any(self._about in about for about in trail.about)

    def about(self, extension: str = "natural extension") -> str:
        """Such as "the natural extension of lines 3 to 5"."""
        what = f"the {extension} of {self.spelled_lines() if self.lines else 'no assumptions'}"
        return f"{self.name}, {what}" if self.name else what

    def spelled_lines(self) -> str:
        runs = [[line for _, line in run] for _, run in groupby(enumerate(sorted(self.lines)), lambda x: x[1] - x[0])]
        parts = [part for run in runs for part in ([f"{run[0]} to {run[-1]}"] if len(run) > 2 else map(str, run))]
        spelled = " and ".join(filter(None, (listed(parts[:-1], len(parts) - 1), parts[-1])))
        return f"line{'s' * (len(self.lines) > 1)} {spelled}"
