"""Models whose gambles and bounds hold parameters."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import Any, NoReturn, Self

from exact.core.certificates import Json
from exact.core.gambles import Event, Gamble
from exact.core.interface import AnyModel, Query
from exact.core.spaces import GambleLike
from exact.core.tables import Table
from exact.errors import InputError, ParameterError
from exact.models.desirability import coherence, inclusion, losses, membership
from exact.models.desirability.assessments import Assessment, flattened
from exact.models.desirability.frames import Frame
from exact.models.desirability.model import Model
from exact.models.desirability.subject import Subject
from exact.theorems.cones import subject_at
from exact.theorems.formulas import Formula, Statement, formula, total
from exact.theorems.gambles import entry, formulas_in
from exact.theorems.points import Undecidable, Workspace
from exact.theorems.questions import Question, Solution, consistent, prevision, solution
from exact.theorems.ranges import Parameters, declared
from exact.theorems.tightness import coherent


class _NoCone:
    """Stands for the cone of a model that has one only at each value of its parameters."""

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("__"):  # as when pickle looks for a hook
            raise AttributeError(name)
        raise ParameterError("this needs a model with numbers only, but the assessments hold a parameter")


def stated(model: Model) -> Subject:
    """The model with the text of a formula for each bound, as certificates state it."""
    written = tuple(replace(each, bound=formula(each.bound).code) for each in model.assessments)
    return replace(model.subject, assessments=written)


def _formulas(assessments: Iterable[Assessment]) -> list[Formula]:
    return [found for each in assessments for found in formulas_in(each.gamble, each.bound)]


class Parametric(Model):
    """Goes before any class of model. A question in which no parameter occurs is answered as by that class."""

    parameters: Parameters
    plain: type[Model]

    def _assess(self, frame: Frame, assessments: Iterable[Any]) -> None:
        resolved = tuple(replace(each, bound=entry(each.bound)) for each in map(frame.resolved, flattened(assessments)))
        if not (found := _formulas(resolved)):
            return super()._assess(frame, resolved)
        self.subject = Subject(resolved, _NoCone(), frame, frame)  # type: ignore[arg-type]
        return self._require_defined(found)

    def _require_defined(self, formulas: list[Formula]) -> None:
        from exact.theorems.problems import require_defined

        self.parameters.require(name for each in formulas for name in each.names)
        require_defined(
            total({each.code: each for each in formulas if each.may_be_undefined}.values()), self.parameters
        )

    def _viewed(self, frame: Frame) -> Self:
        view = super()._viewed(frame)
        view.parameters = self.parameters
        return view

    @cached_property
    def names(self) -> frozenset[str]:
        """The parameters in the assessments."""
        return frozenset(name for each in _formulas(self.assessments) for name in each.names)

    @cached_property
    def stated(self) -> Subject:
        return stated(self)

    def _asked(self, words: str, kind: str, query: Json, names: Iterable[str], solve: Callable[..., Solution]) -> Any:
        """The formula or the statement that is the answer to one question."""
        problem = {"kind": f"model.{kind}", "model": self.stated.statement, **query}
        self.parameters.require(names := {*self.names, *names})
        question = Question(words, problem, names, partial(self._solved, solve))
        return (Formula if kind in ("lower", "upper") else Statement)([question], self.parameters)

    def _solved(self, solve: Callable[[Subject], Solution], workspace: Workspace) -> Solution:
        return solve(subject_at(workspace, self.stated))

    def _previsions(self, gambles: Sequence[GambleLike], query: Query) -> list[Any]:
        side, given, rule = query.side, query.given, query.rule
        found, condition = list(map(self.subject.frame.gamble, gambles)), self.subject.frame.condition(given)
        if not (self.names or formulas_in(*found)):
            return super()._previsions(found, query)
        self.subject.frame.weight(condition)  # refuses a condition that the update makes empty
        return [self._prevision(side, gamble, condition, rule) for gamble in found]

    def _prevision(self, side: str, gamble: Gamble, given: Event | None, rule: str) -> Any:
        words = f"{'regular_' * (rule == 'regular')}{side}({gamble}{'' if given is None else f' | {given}'})"
        query = self.subject.query(gamble, given) | {"rule": rule}
        solve = partial(prevision, side=side, gamble=gamble, given=given, rule=rule)
        return self._asked(words, side, query, _names(gamble), solve)

    def _avoids(self, loss: str) -> Any:
        if not self.names:
            return losses.avoids(self.subject, loss)
        self._require_prior(f"avoids_{loss}")
        return self._asked(f"avoids_{loss}", f"avoids_{loss}", {}, (), partial(_avoidance, loss))

    def _require_prior(self, word: str) -> None:
        if self.subject.is_updated:
            raise InputError(f"with parameters, ask '{word}' of the model from before the update")

    def avoids_sure_loss(self) -> Any:
        return self._avoids("sure_loss")

    def avoids_partial_loss(self) -> Any:
        return self._avoids("partial_loss")

    def avoids_nonpositivity(self) -> Any:
        return self._avoids("nonpositivity")

    def is_coherent(self) -> Any:
        if not self.names:
            return super().is_coherent()
        self._require_prior("coherent")
        return self._asked("coherent", "coherent", {}, (), coherent)

    def _is(self, quality: str, values: GambleLike, decide: Callable[[Subject, Gamble], Any]) -> Any:
        gamble = self.subject.frame.gamble(values)
        if not (self.names or _names(gamble)):
            return decide(self.subject, gamble)
        solve = partial(_membership, decide, gamble)
        return self._asked(f"{quality}({gamble})", quality, self.subject.query(gamble), _names(gamble), solve)

    def is_desirable(self, gamble: GambleLike) -> Any:
        return self._is("desirable", gamble, membership.is_desirable)

    def is_weakly_desirable(self, gamble: GambleLike) -> Any:
        return self._is("weakly_desirable", gamble, membership.is_weakly_desirable)

    def is_marginally_desirable(self, gamble: GambleLike) -> Any:
        lower = self.lower(gamble)
        return lower == 0 if isinstance(lower, Formula) else super().is_marginally_desirable(gamble)

    def is_almost_desirable(self, gamble: GambleLike) -> Any:
        lower = self.lower(gamble)
        return lower >= 0 if isinstance(lower, Formula) else super().is_almost_desirable(gamble)

    def _compared(self, kind: str, other: AnyModel) -> Any:
        names = self.names | getattr(other, "names", frozenset())
        if not names or not isinstance(other, Model) or self.subject.frame != other.subject.frame:
            return getattr(super(), kind)(other)
        second = stated(other)
        solve = partial(_comparison, kind, self.stated, second)
        problem = {"kind": f"model.{kind}", "model": self.stated.statement, "other": second.statement}
        question = Question(f"the first model {kind} the second", problem, names, solve)
        return Statement([question], self.parameters.joined(getattr(other, "parameters", self.parameters)))

    def implies(self, other: AnyModel) -> Any:
        return self._compared("implies", other)

    def equals(self, other: AnyModel) -> Any:
        return self._compared("equals", other)

    def corrected(self) -> Self:
        corrected = coherence.corrected(self.subject)
        return _rebuilt(self.plain, self.parameters, self.subject.prior, corrected, self.subject.frame)  # type: ignore[return-value]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Model):
            return NotImplemented
        same_range = not self.names or self.parameters == getattr(other, "parameters", None)
        return same_range and self.stated.statement == stated(other).statement

    def __hash__(self) -> int:
        return hash(self.subject.frame) if self.names else super().__hash__()

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, (self.plain, self.parameters, self.subject.prior, self.assessments, self.subject.frame)

    def _table(self) -> Table:
        table = super()._table()
        return replace(table, title=f"{table.title}, for {self.parameters}")


def _avoidance(loss: str, at: Subject) -> Solution:
    return solution(losses.avoids(at, loss))


def _membership(decide: Callable[[Subject, Gamble], Any], gamble: Gamble, at: Subject) -> Solution:
    if decide is membership.is_weakly_desirable and at.is_updated:
        raise Undecidable("weak desirability in an updated model is decided only without parameters")
    return solution(decide(consistent(at), gamble))


def _comparison(kind: str, first: Subject, second: Subject, workspace: Workspace) -> Solution:
    if second.is_updated:
        raise Undecidable("updated models are compared only without parameters")
    own = consistent(subject_at(workspace, first))
    return solution(getattr(inclusion, kind)(own, consistent(subject_at(workspace, second), other=True)))


def _names(gamble: Gamble) -> set[str]:
    return {name for each in formulas_in(gamble) for name in each.names}


@cache
def _with_parameters(plain: type[Model]) -> type[Parametric]:
    bases = (Parametric,) if plain is Model else (Parametric, plain)
    return type(f"Parametric{plain.__name__}", bases, {"plain": plain})


def parametric_model(plain: Any, parameters: Any, *arguments: Any, **options: Any) -> Parametric:
    """An empty model of a class that takes parameters. Python goes on to call the ``__init__`` of the plain one."""
    model = object.__new__(_with_parameters(getattr(plain, "plain", plain)))
    model.parameters = declared(parameters)
    return model


def _rebuilt(plain: type[Model], parameters: Parameters, prior: Frame, assessments: Any, frame: Frame) -> Parametric:
    model = parametric_model(plain, parameters)
    model._assess(prior, assessments)
    return model if frame is prior else model._viewed(frame)
