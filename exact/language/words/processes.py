"""Data models, the questions that they answer, and ready-made events about their steps."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import Annotated, cast

from exact.core.answers import Bounds, Value
from exact.core.gambles import Event, Gamble
from exact.core.interface import UncertaintyModel
from exact.core.measures import Measure
from exact.core.tables import label
from exact.core.terms import Apply, Sort, Term, number
from exact.core.variables import VariableGamble
from exact.errors import InputError, UndecidedError
from exact.language import comparisons, rules
from exact.language.file import File
from exact.language.lines import Line
from exact.language.resolution import Function
from exact.language.scope import Scope
from exact.language.signatures import Scalar, items, whole
from exact.language.signatures import vocabulary as words
from exact.language.values import Members, declare, describe, sort_of
from exact.language.words.models import PREVISIONS
from exact.language.words.targets import AsTarget
from exact.language.words.variables import declare_process
from exact.language.world import World
from exact.models import processes
from exact.models.processes import DataModel
from exact.models.processes.adaptive import Policy
from exact.models.processes.imprecise import extreme_path
from exact.models.processes.paths import base_of
from exact.models.processes.windows import Window as WindowLike
from exact.numbers.algebraic import Algebraic
from exact.sequences import Target

declare(DataModel, Sort.MODEL, "a data model")
declare(Algebraic, Sort.NUMBER, "an algebraic number")

_SHOWN_STEPS = 40
_IN_TURN = (Sort.LIST, Sort.TUPLE, Sort.MEASURE, Sort.SEQUENCE, Sort.FUNCTION, Sort.OBJECT)  # such as a listing


def _measure(file: File, value: object) -> Measure:
    """A measure on the file's outcomes, or on those of one of its variables if they all have the same."""
    if isinstance(value, Measure):
        return value
    space = file.world.space
    is_of_one = isinstance(value, list | dict) and len(value) == base_of(space).size != space.size
    return file.world.measure(value, base_of(space) if is_of_one else space)


def _measure_set(file: File, value: object) -> object:
    """Measures in braces are a finite set. A credal set or a model is convex."""
    if isinstance(value, Measure):
        return [value]
    if isinstance(value, Target):
        raise InputError("a data model chooses from measures in braces or from a credal set, and this is a target")
    if isinstance(value, UncertaintyModel):
        return value
    if not isinstance(value, list | tuple):
        raise InputError(f"measures in braces, a credal set or a model are needed here, not {describe(value)}")
    return [_measure(file, item) for item in value]


def in_turn(file: File, value: object) -> object:
    """Measures in their order: a sequence, a list, or a function of the step."""
    if isinstance(value, Members):
        raise InputError("a set has no order. Give the measures as a list, [p, q], or as a sequence")
    if sort_of(value) not in _IN_TURN or (sort_of(value) is Sort.OBJECT and callable(value)):
        raise InputError(f"measures in a list, a sequence or a function are needed here, not {describe(value)}")
    if type(value) is list and value and all(sort_of(mass) is Sort.NUMBER for mass in value):
        return _measure(file, value)
    if isinstance(value, Function):
        return lambda step: _measure(file, value(step))
    return [_measure(file, item) for item in value] if isinstance(value, list | tuple) else value


Window = Annotated[WindowLike, lambda file, value: value]
OfOneStep = Annotated[Measure, _measure]
MeasureSet = Annotated[list[Measure], _measure_set]
InTurn = Annotated[list[Measure] | Callable[[int], Measure], in_turn]


@words.statement("process")
def _process(scope: Scope, line: Line) -> None:
    """Names the steps of the data models, in place of ``X``."""
    if len(line.entries) != 1 or line.entries[0].kind != "name" or scope.file.process:
        raise InputError("name the process once, before any 'data' line, as in 'process Y'")
    declare_process(scope, line.entries[0].word)


@words.definition("data")
def _data(model: object) -> DataModel:
    """Names a data model, which says how a measure is chosen for each step."""
    if not isinstance(model, DataModel):
        raise InputError(f"'data' names a data model, such as locally_imprecise({{p, q}}), not {describe(model)}")
    return model


@words.function(
    "iid locally_precise iid_envelope locally_imprecise adaptive frequentist_contamination subjective_contamination "
    "ellsberg_one_urn ellsberg_many_urns"
)
def _data_model(scope: Scope, word: str, *terms: Term, cluster: Term | None = None) -> Term:
    """``iid`` is the data model with the same measure at each step.
    ``locally_precise`` is the data model with a given measure for each step.
    ``iid_envelope`` is the data model in which one measure of the set is chosen for all steps.
    ``locally_imprecise`` is the data model in which a measure is chosen for each step in advance.
    ``adaptive`` is the data model in which a measure is chosen for each step, knowing the past.
    ``frequentist_contamination`` is the precise data model in which a share of the steps has the outlier's measure.
    ``subjective_contamination`` is the locally imprecise model over all contaminations of a measure.
    ``ellsberg_one_urn`` is the iid envelope in which the first outcome has a share between two bounds.
    ``ellsberg_many_urns`` is the locally imprecise model in which the first outcome has a share between two bounds.

    The first data model brings the name X for the steps, unless that is taken or another was given.
    """
    if not scope.file.process and not scope.binding("X"):
        declare_process(scope, "X")
    keys = {} if cluster is None else {"cluster": cluster}
    return rules.applied(scope, words.function_named(f"<{word}>"), f"<{word}>", terms, keys)


@words.function("<iid>")
def _iid(measure: OfOneStep) -> DataModel:
    return processes.IID(measure)


@words.function("<locally_precise>")
def _locally_precise(world: World, measures: InTurn) -> DataModel:
    return _by_step(world, processes.LocallyPrecise(measures), may_count_from_0=isinstance(measures, list))


def _by_step(world: World, model: DataModel, *, may_count_from_0: bool = False) -> DataModel:
    """A model whose steps differ. If those are the file's variables, their indices must agree with their places."""
    if len(world.variables) > 1 and model.space in {variable.space for variable in world.variables}:
        first = 0 if may_count_from_0 and world.variables[0].name.endswith("[0]") else 1
        for step, variable in enumerate(world.variables, first):
            if (index := variable.name.partition("[")[2].rstrip("]")).isdigit() and int(index) != step:
                raise InputError(
                    f"{variable} has two readings, since by its place among the variables it is step {step}. "
                    "Declare the steps first, and number them from 1"
                )
    return model


@words.function("<iid_envelope> <adaptive>")
def _from_set(word: str, measures: MeasureSet) -> DataModel:
    return processes.Adaptive(measures) if word == "<adaptive>" else processes.IIDEnvelope(measures)


@words.function("<locally_imprecise>")
def _locally_imprecise(measures: MeasureSet, *, cluster: AsTarget | None = None) -> DataModel:
    return processes.LocallyImprecise(measures, cluster=cluster)


@words.function("<frequentist_contamination>")
def _frequentist(world: World, clean: OfOneStep, outlier: OfOneStep, share: Scalar) -> DataModel:
    return _by_step(world, processes.frequentist_contamination(clean, outlier, share))


@words.function("<subjective_contamination>")
def _subjective(clean: OfOneStep, share: Scalar) -> DataModel:
    return processes.subjective_contamination(clean, share)


@words.function("<ellsberg_one_urn> <ellsberg_many_urns>")
def _ellsberg(world: World, word: str, low: Scalar, high: Scalar) -> DataModel:
    return processes.ellsberg(low, high, world.space)[word == "<ellsberg_many_urns>"]


@words.method(f"{PREVISIONS} typicality", DataModel)
def _prevision(
    file: File,
    word: str,
    model: DataModel,
    gamble: Gamble,
    *,
    given: Gamble | None = None,
    width: Fraction | None = None,
    budget: int | None = None,
) -> Value | Bounds:
    """``lower`` or ``upper`` is the least or the greatest expectation over the data model's choices.
    ``regular_lower`` or ``regular_upper`` is that expectation over the choices under which the condition can happen.
    ``typicality`` is the upper probability that the event fails, which is 0 for a typical event.
    """
    file.about(str(model))
    if word == "typicality":
        return model.typicality(gamble, given, width=width, budget=budget)
    ask, rule = model.lower if word.endswith("lower") else model.upper, "regular" if "regular" in word else "natural"
    return ask(gamble, given, rule=rule, width=width, budget=budget)


@words.method("favourability typicality_distance", DataModel)
def _of_events(
    file: File, word: str, model: DataModel, *events: Gamble, width: Fraction | None = None, budget: int | None = None
) -> Value | Bounds:
    """``favourability`` is the lower probability that the event fails, divided by that of the event.
    ``typicality_distance`` is the upper probability that exactly one of two events happens.
    """
    if len(events) != (2 if word == "typicality_distance" else 1):
        raise InputError(f"'{word}' takes {'one event' if word == 'favourability' else 'two events'}")
    file.about(str(model))
    if word == "favourability":
        return model.favourability(events[0], width=width, budget=budget)
    return model.typicality_distance(events[0], events[1], width=width, budget=budget)


@words.method("sample", DataModel)
def _sample(file: File, model: DataModel, n: int, *, seed: int, choice: object = None) -> object:
    """A random sequence of ``n`` outcomes, under a choice of the data model's measures.

    A function is of the step. A policy, which knows the past, comes from an answer's ``choice``.
    """
    if isinstance(choice, Function):
        choice = [choice(step) for step in range(1, file.repeated(n) + 1)]
    return model.sample(n, seed, choice if isinstance(choice, Policy) else cast("InTurn", in_turn(file, choice)))


@words.function("<everywhere>")
def _on_every_path(scope: Scope, text: str, event: Term) -> Term:
    """That no path is outside the event, by the least value of its indicator, which has a certificate."""
    least = rules.quoted(scope, Apply("infimum", [event], Sort.NUMBER), f"min({text})")
    found, value = scope.value(event), scope.value(least)
    if isinstance(found, VariableGamble) and isinstance(value, Value) and not value and found.length <= _SHOWN_STEPS:
        scope.file.note(f"{text} is false for the outcomes {', '.join(map(label, extreme_path(found, value)))}")
    return comparisons.compare(scope, "=", least, number(1))


@words.operator("+ - * / ^ abs floor ceil", Algebraic)
def _on_algebraic(word: str, *operands: object) -> Fraction:
    raise UndecidedError(f"'{word}' is not worked out for an algebraic number. Compare it as it is")


@words.function("rectangle")
def _rectangle(file: File, sides: object) -> Event:
    """The event that the first outcome is in the first event, the second in the second, and so on."""
    if isinstance(sides, Members):
        raise InputError("a set has no order. Give one event for each step in a list, such as [h, {h, t}, h]")
    return processes.rectangle(list(map(file.world.event, items(file, sides)))).as_event()


@words.function("shift")
def _shift(world: World, gamble: Gamble, steps: int) -> Gamble | Event:
    """The same gamble, on the outcomes that come so many steps later."""
    return processes.shift(gamble, steps, world.space)


@words.function("estimate_within")
def _estimate_within(
    gamble: Gamble, n: int, *, target: Fraction, within: Fraction, window: Window = None, side: str = "lower"
) -> Event:
    """The event that the Walley-Fine estimate after ``n`` steps is near the target."""
    return processes.estimate_within(gamble, n, target, within, window=window, side=side).as_event()


@words.function("apparent_convergence apparent_divergence")
def _apparent(world: World, word: str, *values: object, start: int, within: Fraction) -> Event:
    """``apparent_convergence`` is the event that the averages from the start to step ``n`` stay near the last one.
    ``apparent_divergence`` is the event that some average from the start to step ``n`` is far from the last one.
    """
    if len(values) not in (1, 2):
        raise InputError(f"write {word}(A, n, start: k, within: e), and leave out A for all events at once")
    make = processes.apparent_convergence if word == "apparent_convergence" else processes.apparent_divergence
    return make(
        world.gamble(values[0]) if len(values) == 2 else world.space, whole(values[-1]), start, within
    ).as_event()


@words.function("weak_law")
def _weak_law(measures: MeasureSet, n: int, *, within: Fraction) -> Event:
    """The event that each relative frequency after ``n`` steps is near its range under the measures."""
    return processes.weak_law(measures, n, within).as_event()
