"""The questions that every kind of model answers."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from exact.core.answers import Answer, Bounds, Listing, Value, Verdict
from exact.core.gambles import Event, Gamble
from exact.core.interface import AnyModel, UncertaintyModel
from exact.core.measures import Measure
from exact.core.terms import Sort, Term, walk
from exact.errors import InputError
from exact.language.file import File
from exact.language.scope import Scope
from exact.language.signatures import vocabulary as words
from exact.language.values import DeclaredVariable, Members, describe
from exact.language.words.assumptions import Condition
from exact.models.desirability import Model
from exact.models.desirability.generators import Generator
from exact.numbers.rationals import with_decimal

PREVISIONS = "lower upper regular_lower regular_upper"
QUALITIES = "desirable weakly_desirable marginally_desirable almost_desirable"
RATIONALITY = "coherent consistent avoids_nonpositivity avoids_partial_loss avoids_sure_loss"


@words.method(PREVISIONS, UncertaintyModel)
def prevision(
    file: File,
    word: str,
    model: AnyModel,
    gamble: Gamble,
    *,
    given: Condition | None = None,
    width: Fraction | None = None,
    budget: int | None = None,
) -> Value | Bounds:
    """``lower`` is the lower prevision by natural extension: the supremum of the desirable buying prices.
    ``upper`` is the upper prevision by natural extension: the infimum of the desirable selling prices.
    ``regular_lower`` or ``regular_upper`` is that prevision over the measures under which the condition can happen.
    """
    side, rule = side_and_rule(word)
    ask = partial(model.lower if side == "lower" else model.upper, gamble, given, width=width, budget=budget)
    if type(gamble) in (Gamble, Event) and (given is None or type(given) is Event):
        question = word, isinstance(gamble, Event), gamble, given, width, budget
        value = file.values.once(model, question, partial(ask, rule=rule))  # a law about all pairs asks each often
    else:
        value = ask(rule=rule)
    witnesses = value.evidence.witnesses if isinstance(value, Value) else {}
    if witnesses.get("is_given_null") or (rule == "regular" and "layers" in witnesses):  # else one measure attains both
        file.note(partial(both_rules, side, ask))
    return value


def side_and_rule(word: str) -> tuple[str, str]:
    """What one of the ``PREVISIONS`` asks for."""
    return word.removeprefix("regular_"), "regular" if word.startswith("regular") else "natural"


def both_rules(side: str, ask: Callable[..., Value | Bounds]) -> str:
    """The two extensions, where they differ."""
    natural, regular = ask(), ask(rule="regular")
    if not isinstance(natural, Value) or not isinstance(regular, Value) or natural == regular:
        return ""
    return (
        f"the condition has lower probability 0: {side} is {with_decimal(natural)} by natural extension, "
        f"and regular_{side} is {with_decimal(regular)}"
    )


@words.method(QUALITIES, UncertaintyModel)
def quality(word: str, model: AnyModel, gamble: Gamble) -> Verdict:
    """``desirable`` says that the gamble is in the natural extension.
    ``weakly_desirable`` says that adding the gamble to any desirable one leaves that desirable.
    ``marginally_desirable`` says that the lower prevision of the gamble is exactly 0.
    ``almost_desirable`` says that the lower prevision of the gamble is at least 0.
    """
    questions = {
        "desirable": model.is_desirable,
        "weakly_desirable": model.is_weakly_desirable,
        "marginally_desirable": model.is_marginally_desirable,
        "almost_desirable": model.is_almost_desirable,
    }
    return questions[word](gamble)


@words.method(RATIONALITY, UncertaintyModel, as_stated=True)
def rationality(word: str, model: AnyModel) -> Verdict:
    """``avoids_sure_loss`` says that no combination of the bets loses at every outcome.
    ``avoids_partial_loss`` says that no combination of the bets may lose and cannot win.
    ``consistent`` or ``avoids_nonpositivity`` says that every combination of the bets wins somewhere.
    ``coherent`` says that the model is consistent, and that no assessed bound can be tightened.
    """
    questions = {
        "coherent": model.is_coherent,
        "avoids_partial_loss": model.avoids_partial_loss,
        "avoids_sure_loss": model.avoids_sure_loss,
    }
    return questions.get(word, model.avoids_nonpositivity)()


@words.method("corrected", UncertaintyModel, as_stated=True)
def _corrected(model: AnyModel) -> AnyModel:
    """The model with each assessed bound made tight."""
    return model.corrected()


@words.method("generators", UncertaintyModel)
def _generators(model: AnyModel) -> Listing[Generator]:
    """Gambles that generate the cone of desirable gambles, with none to spare."""
    return model.generators()


@words.method("given", UncertaintyModel)
@words.operator("given", UncertaintyModel)
def _given(model: AnyModel, event: Condition) -> AnyModel:
    """The model updated on an event."""
    return model.given(event)


@words.operator("given", Gamble, DeclaredVariable, list, Members)
def _not_a_model(left: object, right: object) -> AnyModel:
    raise InputError(f"'given' updates a model, not {describe(left)}. For a condition, write lower(f | B)")


@words.operator("implies", UncertaintyModel)
def _implies(model: AnyModel, other: AnyModel) -> Verdict:
    return model.implies(other)


@words.operator("=", UncertaintyModel)
def same_models(model: AnyModel, other: AnyModel) -> Verdict:
    if isinstance(model, Model) != isinstance(other, Model):
        raise InputError("a model of assessments says more than its credal set. Write NAME.credal_set on both sides")
    return model.equals(other)


@words.function("model")
def current_model(scope: Scope) -> Term:
    """The model of the file's own assumptions or of the block's, also under ``always``."""
    return scope.assumptions.model(scope.file)


@words.function("prior")
def _prior(scope: Scope) -> Term:
    """Another name for ``model``, which is refused in a block where it could mean the file's."""
    if scope.assumptions.name and scope.file.assumptions[0].lines:
        raise InputError(
            "'prior' has two readings in a block. Write 'model' for the block's, "
            "or name the file's before the block, as in 'model outer = prior'"
        )
    if not scope.assumptions.lines:
        raise InputError("unknown name 'prior'. It stands for the file's assumptions, and there are none")
    return current_model(scope)


@words.method("measure choice algebraic index estimator obstacle", Value, Bounds, Verdict)
def _witness(file: File, word: str, term: Term, answer: Answer) -> object:
    """``measure`` is the measure that attains the value or refutes the statement.
    ``choice`` says which measures of a data model or a chain attain the value.
    ``algebraic`` is the exact irrational number between the bounds, if it is known.
    ``index`` is where an extreme of the averages is first reached, or where a claim about them fails.
    ``estimator`` is the estimator that shows a family of intervals to be estimable.
    ``obstacle`` shows why two intervals of a family cannot be told apart.
    """
    if word == "measure":
        questions = walk(term, skip=lambda part: part.sort is Sort.MODEL)
        for model in (part for question in questions for part in question.parts if part.sort is Sort.MODEL):
            file.world.require_declared_order(file.values.value(model))
    name = "crossing" if word == "index" and "crossing" in answer.evidence.witnesses else word
    if name not in answer.evidence.witnesses or (found := answer.evidence.witness(name)) is None:
        raise InputError(_WITHOUT.get(word, f"this answer has no {word!r}"))
    return found


_WITHOUT = {
    "algebraic": "only the iid envelope over a segment, for up to 24 steps, gives an algebraic number",
    "obstacle": "only a family that is not estimable has an obstacle",
}


@words.method("lower upper width", Bounds)
def _end(word: str, bounds: Bounds) -> Fraction:
    """``lower`` or ``upper`` is that end of the bounds.
    ``width`` is the distance between the two bounds.
    """
    return {"lower": bounds.lower, "upper": bounds.upper, "width": bounds.width}[word]


@words.definition("measure")
def _measure(measure: Measure) -> Measure:
    """Names a probability measure on the outcomes."""
    return measure
