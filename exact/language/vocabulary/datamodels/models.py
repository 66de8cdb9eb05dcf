"""Data models, and the questions that they answer."""

from __future__ import annotations

from functools import partial
from typing import Any

from exact.core.measures import Measure
from exact.errors import InputError
from exact.language.scope import Scope
from exact.language.values import Family, Function, Members, Span, describe, is_number
from exact.language.vocabulary.credal.sets import founded
from exact.language.vocabulary.datamodels.steps import declare_process, is_path, on_paths
from exact.language.vocabulary.sequences.targets import target
from exact.language.words import Words, checked_call

words = Words()


def _measure(scope: Scope, value: Any) -> Any:
    """A measure on the file's outcomes, or on those of one of its variables if they all have the same."""
    from exact.models.processes.paths import base_of

    if isinstance(value, Measure):
        return value
    step = base_of(scope.space)
    if not isinstance(value, list | dict):
        raise InputError(f"a measure is needed here, not {describe(value)}")
    return step.measure(value) if len(value) == step.size != scope.space.size else scope.measure(value)


def measure_set(scope: Scope, value: Any) -> Any:
    """Measures in braces are a finite set. A credal set or a model is convex."""
    if isinstance(value, Measure):
        return [value]
    if hasattr(value, "is_attainable"):
        raise InputError("a data model chooses from measures in braces or from a credal set, and this is a target")
    if hasattr(value, "vertices") or hasattr(value, "credal_set"):
        return founded(value)
    if not isinstance(value, list | tuple | Family):
        raise InputError(f"measures in braces, a credal set or a model are needed here, not {describe(value)}")
    return [_measure(scope, item) for item in scope.items(value)]


def in_turn(scope: Scope, value: Any) -> Any:
    """Measures in their order: a sequence, a list, or a function of the step."""
    if isinstance(value, Members):
        raise InputError("a set has no order. Give the measures as a list, [p, q], or as a sequence")
    if isinstance(value, Span) or is_path(value):
        raise InputError(f"measures in a list, a sequence or a function are needed here, not {describe(value)}")
    if type(value) is list and value and all(map(is_number, value)):
        return _measure(scope, value)
    if isinstance(value, Function):
        return lambda step: _measure(scope, value(step))
    return [_measure(scope, item) for item in scope.items(value)] if isinstance(value, list | Family) else value


@words.definition("data")
def _data(scope: Scope, model: Any) -> Any:
    from exact.models.processes import DataModel

    if not isinstance(model, DataModel):
        raise InputError(f"'data' names a data model, such as locally_imprecise({{p, q}}), not {describe(model)}")
    return model


def _urns(which: int, scope: Scope, ellsberg: Any, low: Any, high: Any) -> Any:
    return ellsberg(scope.number(low), scope.number(high), scope.space)[which]


def _restricted(scope: Scope, make: Any, measures: Any, *, cluster: Any = None) -> Any:
    return make(measure_set(scope, measures), cluster=None if cluster is None else target(scope, cluster))


_MODELS: dict[str, tuple[str, Any]] = {
    "iid": ("IID", lambda scope, make, measure: make(_measure(scope, measure))),
    "locally_precise": ("LocallyPrecise", lambda scope, make, measures: make(in_turn(scope, measures))),
    "iid_envelope": ("IIDEnvelope", lambda scope, make, measures: make(measure_set(scope, measures))),
    "locally_imprecise": ("LocallyImprecise", _restricted),
    "adaptive": ("Adaptive", lambda scope, make, measures: make(measure_set(scope, measures))),
    "frequentist_contamination": (
        "frequentist_contamination",
        lambda scope, make, clean, outlier, share: make(
            _measure(scope, clean), _measure(scope, outlier), scope.number(share)
        ),
    ),
    "subjective_contamination": (
        "subjective_contamination",
        lambda scope, make, clean, share: make(_measure(scope, clean), scope.number(share)),
    ),
    "ellsberg_one_urn": ("ellsberg", partial(_urns, 0)),
    "ellsberg_many_urns": ("ellsberg", partial(_urns, 1)),
}


def _model(word: str, scope: Scope, *values: Any, **keys: Any) -> Any:
    """The first data model brings the name X for the steps, unless that is taken or another was given."""
    from exact.models import processes as datamodels

    if "process" not in scope.file.topics and not scope.binding("X"):
        declare_process(scope, "X")
    name, read = _MODELS[word]
    return checked_call(word, read, [scope, getattr(datamodels, name), *values], keys)


for _word in _MODELS:
    words.function(_word)(partial(_model, _word))


def _ask(name: str, rule: str, scope: Scope, model: Any, *gambles: Any, given: Any = None, **search: Any) -> Any:
    if len(gambles) != 1 + (name == "typicality_distance") or not set(search) <= {"width", "budget"}:
        needs = "two events" if name == "typicality_distance" else "one gamble or event"
        raise InputError(f"'{name}' takes {needs}, and may have width: and budget:")
    if given is not None and name in ("favourability", "typicality_distance"):
        raise InputError(f"'{name}' takes no condition")
    keys: dict[str, Any] = {key: scope.number(value) for key, value in search.items()}
    keys |= {"given": on_paths(scope, given)} if given is not None else {}
    keys |= {"rule": rule} if rule else {}
    scope.about(str(model))
    return getattr(model, name)(*(on_paths(scope, gamble) for gamble in gambles), **keys)


for _name in ("lower", "upper", "favourability", "typicality", "typicality_distance"):
    words.method("DataModel", _name)(partial(_ask, _name, ""))
for _name in ("lower", "upper"):
    words.method("DataModel", f"regular_{_name}")(partial(_ask, _name, "regular"))


@words.method("DataModel", "sample")
def _sample(scope: Scope, model: Any, n: Any, *, seed: Any, choice: Any = None) -> Any:
    """A function is of the step. A policy, which knows the past, comes from an answer's ``choice``."""
    length, chosen = scope.whole(n), in_turn(scope, choice)
    if isinstance(choice, Function):
        chosen = [chosen(step) for step in range(1, scope.repeated(length) // scope.repeats + 1)]
    return model.sample(length, scope.whole(seed), chosen)


words.expose("Value Bounds", "choice")


@words.method("Value Bounds", "algebraic")
def _algebraic(scope: Scope, answer: Any) -> Any:
    if getattr(answer, "algebraic", None) is None:
        raise InputError("only the iid envelope over a segment, for up to 24 steps, gives an algebraic number")
    return answer.algebraic
