"""Maximality and E-admissibility. Each measure that a program returns is used again for every other pair."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Set
from fractions import Fraction
from itertools import chain, groupby
from operator import mul
from typing import cast

from exact.core.answers import Later, ends
from exact.core.arguments import require_one_of
from exact.core.certificates import Json
from exact.core.interface import AnyModel
from exact.core.measures import Measure
from exact.core.parameters.questions import lifted
from exact.core.progress import track
from exact.core.tables import Table, listed
from exact.core.terms import Sort
from exact.models.credal.finite import e_admissible_at_points, hull_of
from exact.models.credal.options import (
    Choice,
    CredalDecision,
    Options,
    PrevisionDecision,
    Rejection,
    read_decision,
    tabulated_decision,
)
from exact.models.credal.supported import e_admissible_by_previsions
from exact.models.desirability.explanations import paragraphs
from exact.models.desirability.subject import Subject
from exact.models.desirability.witnesses import Combination, Layers
from exact.numbers.rationals import text
from exact.numbers.vectors import Sparse, Vector, integer_rows, sparse_json
from exact.solver import Infeasible, LinearProgram, Row


class _KnownMembers:
    """Members of the credal set. ``below[i][f]`` has a bit for each option that member ``i`` ranks below ``f``."""

    def __init__(self, decision: CredalDecision) -> None:
        self.shape, self.payoffs = decision.shape, integer_rows(decision.vectors)
        self.places: dict[Vector, int] = {}
        self.weights: list[Sparse] = []
        self.below: list[list[int]] = []
        self.outranked = [0] * len(self.payoffs)  # below, under any member
        self.standing = [0] * len(self.payoffs)  # how many options are below, in total
        self.best: dict[int, int] = {}  # a member under which no option is better

    def add(self, weights: Sparse) -> int:
        measure = self.shape.push(weights)
        if measure not in self.places:
            self.places[measure] = len(self.weights)
            self.weights.append(weights)
            self._rank(list(measure.numerators))
        return self.places[measure]

    def _rank(self, masses: list[int]) -> None:
        scores = [sum(map(mul, masses, payoffs)) for payoffs in self.payoffs]
        below, worse, count = [0] * len(scores), 0, 0
        for _, group in groupby(sorted(range(len(scores)), key=scores.__getitem__), scores.__getitem__):
            tied = list(group)
            for option in tied:
                below[option] = worse
                self.outranked[option] |= worse
                self.standing[option] += count
            worse, count = worse | sum(1 << option for option in tied), count + len(tied)
        for option in tied:
            self.best.setdefault(option, len(self.below))
        self.below.append(below)

    def cover(self, option: int, rivals: int) -> list[int]:
        """Members under which, between them, each of the rivals is worse than the option."""
        chosen, left = [], rivals & self.outranked[option]
        for member in chain([self.best.get(option, 0)], range(len(self.below))):
            if self.below[member][option] & left:
                chosen.append(member)
                left &= ~self.below[member][option]
        return chosen


def _in_force_everywhere(subject: Subject) -> bool:
    """Whether all bets are open and never called off. Then a marginal gamble is desirable only if it never loses."""
    bets = subject.cone.bets
    return not subject.is_updated and all(not b.closed and (b.weight is None or all(b.weight.numerators)) for b in bets)


class _PairwiseComparison:
    """Rounds in which each option meets the most promising rival that no known member ranks below it."""

    def __init__(self, decision: CredalDecision, *, positive: bool) -> None:
        self.decision, self.positive, self.pool = decision, positive, _KnownMembers(decision)
        self._ties_go_by_outcome = decision.subject is None or _in_force_everywhere(decision.subject)
        self.rejected: dict[int, Rejection] = {}
        self.proofs: dict[int, Json] = {}
        self.ties: dict[int, dict[int, int | Layers | None]] = {f: {} for f in range(len(decision.names))}
        self.pool.add(decision.shape.any_member())
        for _ in track(range(len(decision.names)), "Comparing the options"):
            if not self._round():
                break

    def _round(self) -> bool:
        vectors, pool = self.decision.vectors, self.pool
        alive = sorted(self.ties, key=pool.standing.__getitem__, reverse=True)
        pairs = []
        for f in alive:
            rivals = (g for g in alive if not pool.outranked[f] >> g & 1 and g not in self.ties[f])
            rival = next((g for g in rivals if vectors[g] != vectors[f]), None)
            if rival is not None:
                pairs.append((f, rival))
        if not pairs:
            return False
        gains = [vectors[g].plus(-1, vectors[f]) for f, g in pairs]
        found = self.decision.shape.minima(gains)
        for place, (f, g) in enumerate(pairs):
            if found.values[place] > 0:
                reason = f"the lower prevision of the difference is {text(found.values[place])}"
                proof = {"margin": text(found.values[place]), "stakes": sparse_json(found.proof(place).stakes)}
                self._reject(f, g, found.values[place], reason, proof)
            elif found.values[place] == 0:
                self._break_tie(f, g, gains[place], found.proof(place).weights)
            elif not pool.outranked[f] >> g & 1:
                pool.add(found.proof(place).weights)
        return True

    def _break_tie(self, f: int, g: int, gain: Vector, weights: Sparse) -> None:
        """The lower prevision of the gain is 0, so it may or may not be desirable."""
        subject = self.decision.subject
        if not self.positive and subject and not self._ties_go_by_outcome:
            weight = subject.frame.weight()
            found = subject.cone.membership(gain if weight is None else gain.times(weight))
            if isinstance(found, Combination):
                self._reject(f, g, Fraction(0), "the difference is desirable", found.to_json())
            else:
                self.ties[f][g] = found
        elif not self.positive and min(gain.numerators) >= 0:
            self._reject(f, g, Fraction(0), "it never pays less, and somewhere more", {})
        else:
            self.ties[f][g] = self.pool.add(weights)

    def _reject(self, f: int, g: int, margin: Fraction, reason: str, proof: Json) -> None:
        self.rejected[f] = self.decision.beaten(g, margin, f"{self.decision.name(g)} is better: {reason}")
        self.proofs[f] = {"by": g, **proof}
        del self.ties[f]

    def proof(self) -> Json:
        rivals, used, kept = sum(1 << option for option in self.ties), dict[int, int](), []
        for f, ties in self.ties.items():
            tied = {g: found for g, found in ties.items() if g in self.ties}
            members = {*self.pool.cover(f, rivals), *(i for i in tied.values() if isinstance(i, int))}
            layers = {str(g): found.to_json() for g, found in tied.items() if isinstance(found, Layers)}
            kept.append({"members": [used.setdefault(i, len(used)) for i in sorted(members)], "layers": layers})
        rejected = [self.proofs[f] for f in sorted(self.proofs)]
        return {"members": [sparse_json(self.pool.weights[i]) for i in used or [0]], "kept": kept, "rejected": rejected}

    def explain(self) -> str:
        decision, rivals, rows = self.decision, sum(1 << option for option in self.ties), []
        for f, ties in self.ties.items():
            for member in self.pool.cover(f, rivals):
                worse = _named(decision, (g for g in self.ties if self.pool.below[member][f] >> g & 1))
                rows.append([decision.name(f), worse, str(decision.polytope.measure(self.pool.weights[member]))])
            if tied := [g for g in ties if g in self.ties and not self.pool.outranked[f] >> g & 1]:
                rows.append([decision.name(f), _named(decision, tied), "none: a tie, which the rival does not win"])
        title = "No chosen option is better than another, and then no rejected one is:"
        return Table.abridged(title, ["option", "is expected to beat", "under"], rows, len(rows)).text() if rows else ""


def _named(decision: CredalDecision, places: Iterable[int]) -> str:
    names = list(map(decision.name, places))
    return listed(names, len(names), most=6)


@lifted(Sort.SET)
def maximal(beliefs: AnyModel, options: Options, *, dominance: str = "desirable") -> Choice:
    """The options ``f`` for which no option ``g`` has ``g - f`` desirable.

    For a model made of measures, desirable means a positive lower expectation, or no loss and some gain.
    With ``dominance="positive"``, only a positive lower prevision of ``g - f`` rejects ``f``.
    The other parameters are those of ``gamma_maximin``. The answer's ``rejected`` names a better option for each other.

    >>> from exact import Model, Space, desirable, maximal
    >>> model, options = Model(Space("ab"), [desirable([1, -1])]), {"on a": [1, 0], "on b": [0, 1]}
    >>> list(maximal(model, options)), list(maximal(model, options, dominance="positive"))
    (['on a'], ['on a', 'on b'])
    """
    require_one_of(("desirable", "positive"), dominance, "dominance")
    decision, positive, query = read_decision(beliefs, options), dominance == "positive", {"dominance": dominance}
    if isinstance(decision, PrevisionDecision):
        rejected = _dominated(decision, positive=positive)
        return decision.choice("maximal", rejected, lambda: "No chosen option is better than another.", query=query)
    contest = _PairwiseComparison(decision, positive=positive)
    return decision.choice("maximal", contest.rejected, contest.explain, contest.proof, query)


def _dominated(decision: PrevisionDecision, *, positive: bool) -> dict[int, Rejection]:
    """Pair by pair, the most promising rivals first. What a rejected option beats, a chosen one beats too."""
    lowers = decision.previsions("lower")
    ranking = sorted(range(len(lowers)), key=lowers.__getitem__, reverse=True)
    rejected: dict[int, Rejection] = {}
    unsettled = []
    for f in track(ranking[::-1], "Comparing the options", len(ranking)):
        for g in (g for g in ranking if g != f and g not in rejected):
            verdict = decision.model.is_desirable(decision.gambles[g] - decision.gambles[f])
            low, high = ends(verdict.lower)
            beats = low > 0 if positive else verdict.status == "holds"
            settled = beats or (high <= 0 if positive else verdict.status == "refuted")
            if not settled or verdict.lower.evidence.is_unproved:
                unsettled.append((f, g))
                continue
            decision.differences[g, f] = verdict
            if beats:
                reason = f"{decision.name(g)} is better: the difference is desirable, since {verdict.reason}"
                rejected[f] = decision.beaten(g, max(low, Fraction(0)), reason)
                break
    for f, g in unsettled:
        if f not in rejected and g not in rejected:
            decision.undecided(f, g)
    return rejected


def _mixture_against(
    decision: CredalDecision, pool: _KnownMembers, f: int, rivals: list[int]
) -> tuple[Sparse, Fraction, Sparse] | None:
    """Shares of rivals that beat an option, their margin and its stakes, unless a member makes the option best."""
    shape, vectors = decision.shape, decision.vectors
    total = shape.pull(Vector.constant(1, shape.size))
    sides = [*(shape.pull(vectors[f].plus(-1, vectors[g])) for g in rivals), *shape.payoffs]
    rows = [*(Row(side.numerators) for side in sides), Row(total.numerators, total.denominator, equal=True)]
    found = LinearProgram(shape.width, rows).feasible_point()
    if not isinstance(found, Infeasible):
        pool.add(found)
        return None
    factors = {row: y * [*sides, total][row].denominator for row, y in found.multipliers.items()}
    scale = sum(y for row, y in factors.items() if row < len(rivals))
    shares = {rivals[row]: y / scale for row, y in factors.items() if row < len(rivals)}
    stakes = {row - len(rivals): y / scale for row, y in factors.items() if len(rivals) <= row < len(sides)}
    return shares, factors[len(sides)] / scale, stakes


def e_admissible(beliefs: AnyModel | Collection[Measure], options: Options) -> Choice:
    """The options that have the greatest expectation under some measure of the credal set, a vertex or not.

    The answer's ``measures`` has one for each. Its ``rejected`` has, for any other, a mixture of options that beats it.
    ``beliefs`` may also be a list of measures. Then only those count, and no mixture of them.
    A model whose measures cannot be listed is asked for previsions instead, and the answer then has no ``measures``.

    >>> from exact import Model, Space, e_admissible
    >>> choice = e_admissible(Model(Space("ht"), []), {"heads": [3, 0], "tails": [0, 3], "cash": [1, 1]})
    >>> list(choice), list(choice.rejected["cash"].by)
    (['heads', 'tails'], ['heads', 'tails'])
    """
    if isinstance(beliefs, list | tuple | Set):
        return e_admissible_at_points(hull_of(beliefs), options)
    return _e_admissible(cast(AnyModel, beliefs), options)


@lifted(Sort.SET)
def _e_admissible(beliefs: AnyModel, options: Options) -> Choice:
    decision = tabulated_decision(beliefs, options)
    if isinstance(decision, PrevisionDecision):
        return e_admissible_by_previsions(decision)
    contest = _PairwiseComparison(decision, positive=True)
    pool, rejected, alive = contest.pool, contest.rejected, list(contest.ties)
    proofs = {f: {"shares": {str(proof.pop("by")): "1"}, **proof} for f, proof in contest.proofs.items()}
    for f in track(sorted(alive, key=pool.standing.__getitem__), "Testing each option", len(alive)):
        if f not in pool.best and (found := _mixture_against(decision, pool, f, [g for g in alive if g != f])):
            shares, margin, stakes = found
            rejected[f] = decision.beaten_by_mixture(shares, margin)
            proofs[f] = {"shares": sparse_json(shares), "margin": text(margin), "stakes": sparse_json(stakes)}
            alive.remove(f)

    def proof() -> Json:
        members = [sparse_json(pool.weights[pool.best[f]]) for f in alive]
        return {"members": members, "rejected": [proofs[f] for f in sorted(proofs)]}

    def measures() -> dict[Hashable, Measure]:
        return {decision.names[f]: decision.polytope.measure(pool.weights[pool.best[f]]) for f in alive}

    def explain() -> str:
        return paragraphs(
            *(f"No option beats {decision.name(f)} under {p}." for f, p in zip(alive, measures().values()))
        )

    return decision.choice("e_admissible", rejected, explain, proof, measures=Later(measures))
