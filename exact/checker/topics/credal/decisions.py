"""The kinds ``decisions.*``: which options a criterion chooses. The answer lists their names."""

from fractions import Fraction
from functools import partial
from operator import mul

from ...allowance import bits_of, keep, spend
from ...arithmetic.vectors import Vector, combine
from ...printing import listed, show
from ...reading import (
    Json,
    Kind,
    Verified,
    array,
    as_json,
    fields,
    integer,
    least_multiple,
    rational,
    require,
    string,
    vector,
    weights,
)
from .options import Options
from .stated import are_equal, payoffs, read_subject


class Decision(Options):
    """The options as payoffs on the outcomes of the credal set, and those that the answer keeps and rejects."""

    def __init__(self, problem: Json, answer: Json, proof: Json, keys: str = "") -> None:
        fields(problem, f"kind options {keys}", "set model")
        self.set, self.model = read_subject(problem, proof)
        super().__init__(problem, answer)
        self.options = [payoffs(option["gamble"], self.set, self.model) for option in self.written]
        self.scale = least_multiple({option.scale for option in self.options})

    def scores(self, member: Json) -> list[int]:
        """The expectations of the options under a member, times one positive number."""
        masses = self.set.member(member).entries
        spend(len(self.options) * (10 + len(masses)), self.scale.bit_length(), bits_of(masses[len(masses) // 2]))
        keep(len(self.options), self.scale.bit_length())
        return [sum(map(mul, option.entries, masses)) * (self.scale // option.scale) for option in self.options]

    def previsions(self, side: str, proof: Json) -> list[Fraction]:
        pairs = zip(self.options, array(proof[side], len(self.options)))
        return [self.set.least(f, each) if side == "lower" else -self.set.least(-f, each) for f, each in pairs]

    def require_beaten(self, option: int, shares: dict[int, Fraction], proof: Json) -> None:
        """Every member expects more from the mixture than from the option."""
        margin = rational(proof["margin"])
        require(margin > 0, "a margin is not positive")
        mixture = [(share, self.options[rival]) for rival, share in shares.items()]
        gain = combine([(-sum(shares.values()), self.options[option]), (-margin, self.set.ones), *mixture])
        self.set.accepts(gain, proof["stakes"])

    def difference(self, better: int, worse: int) -> Vector:
        """In the terms of the model's cone, if there is a model."""
        if self.model is None:
            return combine([(1, self.options[better]), (-1, self.options[worse])])
        embed = self.model.frame.embed
        return combine([(1, embed(self.written[better])[0]), (-1, embed(self.written[worse])[0])])

    def _show(self, gamble: Json) -> str:
        if self.model:
            return self.model.frame.show(gamble)
        size = self.set.space.size
        return f"[{listed(map(show, vector(gamble, size)), size)}]"

    def verified(self, criterion: str) -> Verified:
        options = (f"{name} = {self._show(option['gamble'])}" for name, option in zip(self.names, self.written))
        shown = listed(options, len(self.names))
        return Verified(f"{criterion} chooses {self.show_kept()}\nfrom {shown}\nin {self.set.text}")


def _require_chosen(decision: Decision, scores: list[Fraction], floor: Fraction) -> None:
    require(decision.kept == [f for f, score in enumerate(scores) if score >= floor], "other options are chosen")


def by_score(optimism: Fraction | None, problem: Json, answer: Json, proof: Json) -> Verified:
    decision = Decision(problem, answer, proof, "optimism" if optimism is None else "")
    share = rational(problem["optimism"]) if optimism is None else optimism
    sides = [(factor, side) for factor, side in ((1 - share, "lower"), (share, "upper")) if factor]
    terms = ([factor * value for value in decision.previsions(side, proof)] for factor, side in sides)
    scores = [sum(parts, Fraction(0)) for parts in zip(*terms)]
    _require_chosen(decision, scores, max(scores))
    named = {0: "Gamma-maximin", 1: "Gamma-maximax"}
    return decision.verified(f"Hurwicz with optimism {show(share)}" if optimism is None else named[int(share)])


def interval_dominance(problem: Json, answer: Json, proof: Json) -> Verified:
    decision = Decision(problem, answer, proof)
    _require_chosen(decision, decision.previsions("upper", proof), max(decision.previsions("lower", proof)))
    return decision.verified("interval dominance")


def _is_gain(difference: Vector) -> bool:
    return min(difference.entries) >= 0 and any(difference.entries)


def maximal(problem: Json, answer: Json, proof: Json) -> Verified:
    """Dominance is a strict partial order, so an option that no kept one beats is beaten by none."""
    decision = Decision(problem, answer, proof, "dominance")
    positive, model = {"desirable": False, "positive": True}[string(problem["dominance"])], decision.model
    for f, found in zip(decision.rejected, array(proof["rejected"], len(decision.rejected))):
        g = integer(found["by"])
        if positive or "margin" in found:
            decision.require_beaten(f, {g: Fraction(1)}, found)
        elif model and "stakes" in found:
            model.cone.desirable(decision.difference(g, f), found)
        else:
            require(_is_gain(decision.difference(g, f)), "an option is not dominated outcome by outcome")
    # Without closed or conditional bets, a gamble whose lower prevision is 0 is desirable only if it never loses.
    simple = model is None or (
        not model.frame.is_updated and all(bet.weight and all(bet.weight.entries) for bet in model.cone.bets)
    )
    scores = list(map(decision.scores, array(proof["members"])))
    require(bool(scores), "the credal set is not shown to have a member")
    for f, found in zip(decision.kept, array(proof["kept"], len(decision.kept))):
        spend(len(decision.kept) * (decision.set.space.size + 3 * len(found["members"])))
        rivals, tied = [g for g in decision.kept if not are_equal(decision.options[g], decision.options[f])], set[int]()
        for score in (scores[integer(member)] for member in array(found["members"])):
            rivals = [g for g in rivals if score[g] >= score[f]]
            tied.update(g for g in rivals if score[g] == score[f])
        for g in rivals:
            if model and not (positive or simple):
                model.cone.undesirable(decision.difference(g, f), found["layers"][str(g)])
            else:
                require(g in tied and (positive or not _is_gain(decision.difference(g, f))), "an option may be beaten")
    return decision.verified("maximality by positive lower previsions" if positive else "maximality")


def e_admissible(problem: Json, answer: Json, proof: Json) -> Verified:
    decision = Decision(problem, answer, proof)
    for f, member in zip(decision.kept, array(proof["members"], len(decision.kept))):
        scores = decision.scores(member)
        require(scores[f] == max(scores), "an option is not best under its measure")
    for f, found in zip(decision.rejected, array(proof["rejected"], len(decision.rejected))):
        decision.require_beaten(f, weights(found["shares"], len(decision.options)), found)
    return decision.verified("E-admissibility")


def e_admissible_at_points(problem: Json, answer: Json, proof: Json) -> Verified:
    """Only the listed measures count, and no mixture of them."""
    require(problem["set"]["type"] == "points", "the measures are not listed")
    decision, best = Decision(problem, answer, proof), set[int]()
    for point in range(len(problem["set"]["points"])):
        scores = decision.scores(as_json({str(point): "1"}))
        highest = max(scores)
        best.update(option for option, score in enumerate(scores) if score == highest)
    require(decision.kept == sorted(best), "other options are chosen")
    statement = decision.verified("E-admissibility for a finite set").statement
    return Verified(f"{statement},\nwhere only those points count, and no mixture of them")


KINDS: dict[str, Kind] = {
    "gamma_maximin": partial(by_score, Fraction(0)),
    "gamma_maximax": partial(by_score, Fraction(1)),
    "hurwicz": partial(by_score, None),
    "interval_dominance": interval_dominance,
    "maximal": maximal,
    "e_admissible": e_admissible,
    "e_admissible_at_points": e_admissible_at_points,
}
