"""The kind ``choices.by_previsions``: a decision that previsions settle, in a model with no polytope of measures."""

from collections.abc import Callable, Mapping
from fractions import Fraction

from ..allowance import spend
from ..printing import named, show
from ..reading import Json, Number, Verified, array, fields, integer, rational, require, string, weights
from .credal.options import Options
from .parts import StatedModel
from .previsions import Prevision, desirable

Enclosure = tuple[Fraction, Fraction]


class Choice(Options):
    """The options, those that the answer keeps and rejects, and the previsions checked so far."""

    def __init__(self, problem: Json, answer: Json, proof: Json) -> None:
        self.model, self.proof = StatedModel(problem), proof
        super().__init__(problem, answer)
        require(bool(self.kept), "no option is chosen")
        spend(10 * len(self.written) * len(self.kept))
        self.shown: list[str] = []

    def previsions(self, side: str) -> list[Enclosure]:
        """The lower or upper prevision of each option."""
        enclosures = []
        for option, part in zip(self.written, array(self.proof[side], len(self.written))):
            require(part["question"]["gamble"] == option["gamble"], "a prevision is not about its option")
            found = self.model.prevision(side, part)
            self.shown.append(f"for {named(string(option['name']))}: {found.verified.statement}")
            enclosures.append((found.low, found.high))
        return enclosures

    def differences(self) -> dict[tuple[int, int], Prevision]:
        """For some pairs, the lower prevision of the first option less the second."""
        found = {}
        for part in array(self.proof["differences"]):
            g, f = (integer(place, below=len(self.written)) for place in array(part["pair"], 2))
            found[g, f] = self.combination(part, {g: 1}, f)
        return found

    def combination(self, part: Json, shares: Mapping[int, Number], less: int, *added: Json) -> Prevision:
        """The lower prevision of a mixture of options less another, with any further gambles added."""
        found = self.model.prevision("lower", part)
        terms = [(share, self.written[g]["gamble"]) for g, share in (*shares.items(), (less, -1))]
        terms += [(1, gamble) for gamble in added]
        require(self.model.is_combination(part, terms), "a gamble is not the difference of its options")
        return found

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


def _e_admissible(choice: Choice, problem: Json) -> str:
    """The best option under a member is never rejected, so it is enough to beat the kept rivals."""
    choice.previsions("lower")  # this reads and states each option
    for f, part in zip(choice.rejected, array(choice.proof["rejected"], len(choice.rejected))):
        shares = weights(part["shares"], len(choice.written))
        require(sum(shares.values()) == 1, "the shares of the rivals do not sum to 1")
        require(choice.combination(part, shares, f).low > 0, "a rejected option may be unbeaten")
    for f, members in zip(choice.kept, array(choice.proof["members"], len(choice.kept))):
        if rivals := [g for g in choice.kept if g != f]:
            _require_best(choice, f, rivals, array(members))
    return "E-admissibility"


def _require_best(choice: Choice, f: int, rivals: list[int], members: list[Json]) -> None:
    """Under a member that attains ``lower(h)``, any ``d`` is worth at least ``lower(h + d) - lower(h)``."""
    shares = [rational(member["share"]) for member in members]
    require(all(share >= 0 for share in shares) and sum(shares) == 1, "the members are not mixed")
    leads = dict.fromkeys(rivals, Fraction(0))
    for share, member in zip(shares, members):
        base, gamble = choice.model.prevision("lower", member["base"]), member["base"]["question"]["gamble"]
        for g, part in zip(rivals, array(member["raised"], len(rivals))):
            leads[g] += share * (choice.combination(part, {f: 1}, g, gamble).low - base.high)
    require(min(leads.values()) >= 0, "a chosen option may be beaten")


# Each criterion, with the further keys of its problem.
_CRITERIA: dict[str, tuple[Callable[[Choice, Json], str], str]] = {
    "gamma_maximin": (_gamma_maximin, ""),
    "gamma_maximax": (_gamma_maximax, ""),
    "hurwicz": (_hurwicz, "optimism"),
    "interval_dominance": (_interval_dominance, ""),
    "maximal": (_maximal, "dominance"),
    "e_admissible": (_e_admissible, ""),
}


def by_previsions(problem: Json, answer: Json, proof: Json) -> Verified:
    require_chosen, keys = _CRITERIA[string(problem["criterion"])]
    fields(problem, f"kind criterion of options {keys}", "updated")
    choice = Choice(problem, answer, proof)
    criterion = require_chosen(choice, problem)
    return Verified(
        "\n".join([f"{criterion} chooses {choice.show_kept()}, where", *choice.shown]), choice.model.uncovered
    )


KINDS = {"by_previsions": by_previsions}
