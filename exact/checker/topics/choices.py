"""The kind ``choices.by_previsions``: a decision that previsions settle, in a model with no polytope of measures.

The problem states the model once, in ``of``. Each part of the proof adds a ``question`` to it.
"""

from collections.abc import Callable
from fractions import Fraction

from ..allowance import spend
from ..arithmetic.vectors import combine
from ..printing import named, show
from ..reading import Json, Verified, array, as_json, fields, integer, rational, require, string
from .credal.options import Options
from .decomposed.stated import TreeModel
from .desirability.stated import Model
from .envelopes import Envelope, OnPaths
from .exchangeability.polynomials import with_length
from .previsions import Prevision, checked_part, desirable, is_updated

Enclosure = tuple[Fraction, Fraction]


class Choice(Options):
    """The options, those that the answer keeps and rejects, and the previsions checked so far."""

    def __init__(self, problem: Json, answer: Json, proof: Json) -> None:
        self.model, self.proof, self._is_updated = problem["of"], proof, is_updated(problem)
        fields(self.model, "", "model space chain rule network type measures set strength counts given")
        super().__init__(problem, answer)
        require(bool(self.kept), "no option is chosen")
        spend(10 * len(self.written) * len(self.kept))
        self.parts: list[Verified] = []
        self.shown: list[str] = []

    def _prevision(self, side: str, part: Json) -> Prevision:
        found = checked_part(side, self.model, part, is_updated=self._is_updated)
        self.parts.append(found.verified)
        return found

    def previsions(self, side: str) -> list[Enclosure]:
        """The lower or upper prevision of each option."""
        enclosures = []
        for option, part in zip(self.written, array(self.proof[side], len(self.written))):
            require(part["question"]["gamble"] == option["gamble"], "a prevision is not about its option")
            found = self._prevision(side, part)
            self.shown.append(f"for {named(string(option['name']))}: {found.verified.statement}")
            enclosures.append((found.low, found.high))
        return enclosures

    def differences(self) -> dict[tuple[int, int], Prevision]:
        """For some pairs, the lower prevision of the first option less the second."""
        found = {}
        for part in array(self.proof["differences"]):
            g, f = (integer(place, below=len(self.written)) for place in array(part["pair"], 2))
            found[g, f] = self._prevision("lower", part)
            gambles = self.written[g]["gamble"], self.written[f]["gamble"], part["question"]["gamble"]
            is_difference = self._is_difference(gambles, part, found[g, f].envelope)
            require(is_difference, "a gamble is not the difference of its options")
        return found

    def _is_difference(self, gambles: tuple[Json, Json, Json], part: Json, envelope: Envelope | None) -> bool:
        """Whether the first less the second is the third, as far as the model can tell them apart."""
        proof = part["proof"]
        outcomes = OnPaths(self.model["chain"], proof) if "chain" in self.model else envelope
        if outcomes is not None:
            return all(g - f == gain for g, f, gain in outcomes.payoffs(gambles))
        if self.model["model"]["frame"]["type"] == "variables":
            queries = [as_json({"gamble": gamble}) for gamble in gambles]
            model = TreeModel(self.model["model"], proof, *queries)
            return model.cone.is_zero(combine([(k, model.frame.embed(x)[0]) for k, x in zip((1, -1, -1), queries)]))
        # Equal averages over the atoms of one length stay equal at every greater one.
        frame = Model(with_length(self.model["model"], integer(proof["length"]))).frame
        terms = [(sign, frame.embed(as_json({"gamble": gamble}))[0]) for sign, gamble in zip((1, -1, -1), gambles)]
        return not any(combine(terms).entries)

    def require_unbeaten_kept(self, defence: list[Enclosure], attack: list[Enclosure]) -> None:
        """An option is rejected exactly when its defence is below the attack of another."""
        floor = max(low for low, _ in attack)
        require(all(defence[f][1] < floor for f in self.rejected), "a rejected option may be unbeaten")
        for f in self.kept:
            rivals = (high for g, (_, high) in enumerate(attack) if g != f)
            require(all(high <= defence[f][0] for high in rivals), "a chosen option may be beaten")


def _by_score(choice: Choice, optimism: Fraction) -> None:
    require(0 <= optimism <= 1, "the optimism is not between 0 and 1")
    scores = [(Fraction(0), Fraction(0))] * len(choice.written)
    for side, share in (("lower", 1 - optimism), ("upper", optimism)):
        if share:
            terms = zip(scores, choice.previsions(side))
            scores = [(least + share * low, most + share * high) for (least, most), (low, high) in terms]
    choice.require_unbeaten_kept(scores, scores)


def _gamma_maximin(choice: Choice, problem: Json) -> str:
    _by_score(choice, Fraction(0))
    return "Gamma-maximin"


def _gamma_maximax(choice: Choice, problem: Json) -> str:
    _by_score(choice, Fraction(1))
    return "Gamma-maximax"


def _hurwicz(choice: Choice, problem: Json) -> str:
    _by_score(choice, optimism := rational(problem["optimism"]))
    return f"Hurwicz with optimism {show(optimism)}"


def _interval_dominance(choice: Choice, problem: Json) -> str:
    choice.require_unbeaten_kept(choice.previsions("upper"), choice.previsions("lower"))
    return "interval dominance"


def _maximal(choice: Choice, problem: Json) -> str:
    """Dominance is a strict partial order, so an option that no kept one beats is beaten by none."""
    positive = {"desirable": False, "positive": True}[string(problem["dominance"])]
    choice.previsions("lower")  # this reads and states each option
    beaten, unbeaten = set(), set()
    for (g, f), gain in choice.differences().items():
        if gain.low > 0 or (not positive and desirable(gain, True)):
            beaten.add(f)
        elif gain.high <= 0 and (positive or desirable(gain, False)):
            unbeaten.add((g, f))
    require(beaten.issuperset(choice.rejected), "a rejected option may be unbeaten")
    pairs = ((g, f) for g in choice.kept for f in choice.kept if g != f)
    require(unbeaten.issuperset(pairs), "a chosen option may be beaten")
    return "maximality by positive lower previsions" if positive else "maximality"


# Each criterion, with the further keys of its problem.
_CRITERIA: dict[str, tuple[Callable[[Choice, Json], str], str]] = {
    "gamma_maximin": (_gamma_maximin, ""),
    "gamma_maximax": (_gamma_maximax, ""),
    "hurwicz": (_hurwicz, "optimism"),
    "interval_dominance": (_interval_dominance, ""),
    "maximal": (_maximal, "dominance"),
}


def by_previsions(problem: Json, answer: Json, proof: Json) -> Verified:
    require_chosen, keys = _CRITERIA[string(problem["criterion"])]
    fields(problem, f"kind criterion of options {keys}", "updated")
    choice = Choice(problem, answer, proof)
    criterion = require_chosen(choice, problem)
    uncovered = dict.fromkeys(gap for part in choice.parts for gap in part.uncovered)
    return Verified("\n".join([f"{criterion} chooses {choice.show_kept()}, where", *choice.shown]), tuple(uncovered))


KINDS = {"by_previsions": by_previsions}
