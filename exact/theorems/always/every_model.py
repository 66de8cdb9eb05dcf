"""Claims about every coherent model."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property, partial
from itertools import chain

from exact.core.answers import Evidence, Verdict
from exact.core.arguments import require_one_of
from exact.core.certificates import Json
from exact.core.gambles import Event, Gamble
from exact.core.parameters.discrete import is_discrete_node
from exact.core.parameters.expressions import Workspace, parameter, parameter_name, written
from exact.core.parameters.formulas import Formula, Statement, conjunction, formula, joint_range, statement
from exact.core.parameters.holders import varies
from exact.core.parameters.questions import deferred
from exact.core.parameters.ranges import Parameters, ParametersLike, declared
from exact.core.spaces import EventLike, Space
from exact.core.tables import Table, Tabular
from exact.core.terms import Apply, Constant, Sort, walk
from exact.core.valued import is_table
from exact.errors import InputError, InternalError, LimitError, UndecidedError
from exact.models.desirability.assessments import Assessment, AssessmentsLike, Sum, flattened
from exact.models.desirability.frames import Frame
from exact.models.desirability.losses import require_consistent
from exact.models.desirability.model import Model
from exact.numbers.rational_functions import ordered_at
from exact.numbers.rationals import shorten
from exact.theorems.always.arbitrary import Arbitrary, TruthValues
from exact.theorems.always.counterexamples import Candidate, ValuedOutcome
from exact.theorems.always.explanations import linear_proof
from exact.theorems.always.families import FAMILIES, Family, mass_names
from exact.theorems.always.laws import Law
from exact.theorems.always.linear import LinearClaim, LinearClaimSearch, SpaceCopy
from exact.theorems.always.naming import Naming
from exact.theorems.always.refutations import refuted
from exact.theorems.always.unknowns import EXTREMES, QUALITIES, SIGNS, ModelQuantity
from exact.theorems.values import rational_at
from exact.theorems.verdicts import quantified

_RULES = {"natural": "", "regular": "regular_"}


class EveryModel(Tabular):
    """Stands for each coherent set of desirable gambles that meets some assessments, not only the least one.

    Its questions give formulas and statements, and ``always`` decides a statement made of them. A prevision may stand
    inside a gamble. On the space of ``arbitrary_events``, or with no space, the models are those on any space where
    each condition in the claim is possible.

    ``family`` is ``"coherent"``, ``"precise"``, or on a given space ``"two_monotone"`` or ``"belief_functions"``.
    ``events`` names the arbitrary events of a space from which some of their combinations were removed.
    ``parameters`` has the ranges of any symbols in the assessments.

    >>> from exact import EveryModel, arbitrary_events, arbitrary_gambles
    >>> (A, B), [f] = arbitrary_events("A B"), arbitrary_gambles("f")
    >>> every = EveryModel(A.space)
    >>> every.always(every.lower(B * (f - every.lower(f, given=B))) == 0).status
    'holds'
    >>> every.always(every.lower(A & B) == every.lower(A, given=B) * every.lower(B)).status
    'refuted'
    """

    def __init__(
        self,
        space: Space | None = None,
        assessments: AssessmentsLike = (),
        *,
        parameters: ParametersLike | None = None,
        family: Family = "coherent",
        events: Mapping[str, Event] | None = None,
    ) -> None:
        require_one_of(FAMILIES, family, "the family")
        self.space, self.parameters = space or Space(["any"]), declared({} if parameters is None else parameters)
        if isinstance(space, TruthValues) and events is None:
            events = space.events
        self.family, self._naming = family, Naming(events or {})
        mass_names(family, self.space, has_arbitrary=space is None or bool(events))
        known: list[Assessment] = []
        self._hypotheses: list[Statement] = []
        for each in flattened(assessments):
            parts = [part for _, part in each.gamble.terms] if isinstance(each.gamble, Sum) else [each.gamble]
            if any(isinstance(part, Arbitrary) for part in (*parts, each.given)):
                self._hypotheses.append(self._met(each))
            else:
                known.append(each)
        self._model = Model(self.space, known, parameters=parameters)

    def _met(self, assessment: Assessment) -> Statement:
        """The statement that the model meets an assessment."""
        gamble: object = assessment.gamble
        if isinstance(gamble, Sum):
            gamble = sum(self._gamble(part) * factor for factor, part in gamble.terms)
        if assessment.kind == "desirable":
            return self.is_desirable(gamble)
        if assessment.kind == "upper":
            return self.upper(gamble, assessment.given) <= formula(assessment.bound)
        return self.lower(gamble, assessment.given) >= formula(assessment.bound)

    @cached_property
    def _assessed(self) -> list[Statement]:
        """The assessments on known gambles, as statements with no prevision in them."""
        found = []
        for each in self._model.assessments:
            if each.kind == "desirable":
                found.append(self.quality("desirable", each.gamble))
                continue
            gamble = Arbitrary.of(each.gamble)
            gain = each.bound - gamble if each.kind == "upper" else gamble - each.bound
            asked = self._naming.question(
                "P", gamble.term, None if each.given is None else Arbitrary.of(each.given).term
            )
            text = f"{asked} {'<=' if each.kind == 'upper' else '>='} {formula(each.bound).text}"
            found.append(Statement(*self._asked("almost_desirable", gain, each.given, text)))
        return found

    # Questions

    def _gamble(self, gamble: object) -> Arbitrary:
        if isinstance(gamble, Arbitrary):
            return gamble
        is_listed = isinstance(gamble, Gamble) or is_table(gamble) or (callable(gamble) and not hasattr(gamble, "args"))
        return Arbitrary.of(self.space.gamble(gamble) if is_listed else gamble)  # type: ignore[arg-type]

    def _asked(
        self, word: str, gamble: object, given: EventLike | Arbitrary | None, text: str
    ) -> tuple[Constant, Parameters | None]:
        own, condition = self._gamble(gamble), None
        if isinstance(given, Arbitrary):
            condition = given.as_event()
        elif given is not None and (event := Frame(self.space).condition(given)) not in (None, self.space.everything):
            condition = Arbitrary.of(event)
        if condition is None:
            word = word.removeprefix("regular_")
        words = partial(self._naming.question, word, own.term, None if condition is None else condition.term)
        unknown = ModelQuantity(self.space, word, own, condition, partial(str, text) if text else words)
        sort = Sort.TRUTH if word in QUALITIES else Sort.NUMBER
        return Constant(unknown, sort), joint_range([self.parameters, unknown.inputs.parameters])

    def term(self, word: str, gamble: object, given: EventLike | Arbitrary | None = None, text: str = "") -> Formula:
        """Internal. A prevision or a bound by its word in claim files, under the ``text`` by which reports call it."""
        require_one_of(SIGNS, word, "the word")
        own = self._gamble(gamble)
        if word in EXTREMES and own.linear and not own.linear.factors:
            if not isinstance(known := own.linear.known, Gamble):
                return formula(known)
            if not self._naming.events or len(set(known.to_json())) == 1:
                return formula(known.min() if word == "infimum" else known.max())
            raise InputError(f"the {word} depends on which truth values of the arbitrary events are possible")
        return Formula(*self._asked(word, own, given, text))

    def quality(self, word: str, gamble: object, text: str = "") -> Statement:
        """Internal. That a gamble is ``desirable``, or weakly, almost or marginally so, by the word of claim files."""
        require_one_of((*QUALITIES, "marginally_desirable"), word, "the word")
        if word in ("almost_desirable", "marginally_desirable"):
            return self.lower(gamble) >= 0 if word == "almost_desirable" else self.lower(gamble) == 0
        return Statement(*self._asked(word, gamble, None, text))

    def lower(self, gamble: object, given: EventLike | Arbitrary | None = None, *, rule: str = "natural") -> Formula:
        """The lower prevision that the model gives a gamble or a number, as a formula.

        ``given`` is the condition, and the ``rule`` of extension is ``"natural"`` or ``"regular"``.

        >>> from exact import EveryModel, arbitrary_gambles
        >>> every, (f, g) = EveryModel(), arbitrary_gambles("f g")
        >>> every.always(every.lower(f + g) >= every.lower(f) + every.lower(g)).status
        'holds'
        """
        require_one_of(_RULES, rule, "the rule")
        return self.term(f"{_RULES[rule]}lower", gamble, given)

    def upper(self, gamble: object, given: EventLike | Arbitrary | None = None, *, rule: str = "natural") -> Formula:
        """Minus the lower prevision of minus the gamble. The parameters are those of ``lower``.

        >>> from exact import EveryModel, arbitrary_gambles
        >>> every, [f] = EveryModel(), arbitrary_gambles("f")
        >>> every.always(every.upper(f) == every.lower(f)).status
        'refuted'
        """
        require_one_of(_RULES, rule, "the rule")
        return self.term(f"{_RULES[rule]}upper", gamble, given)

    def infimum(self, gamble: object) -> Formula:
        """The greatest number that the gamble never falls below.

        >>> from exact import EveryModel, arbitrary_gambles
        >>> every, [f] = EveryModel(), arbitrary_gambles("f")
        >>> every.always(every.infimum(f) <= every.lower(f)).status
        'holds'
        """
        return self.term("infimum", gamble)

    def supremum(self, gamble: object) -> Formula:
        """The least number that the gamble never exceeds.

        >>> from exact import EveryModel, arbitrary_gambles
        >>> every, [f] = EveryModel(), arbitrary_gambles("f")
        >>> every.always(every.upper(f) <= every.supremum(f)).status
        'holds'
        """
        return self.term("supremum", gamble)

    def everywhere(self, event: Arbitrary) -> Statement:
        """The statement that an event which is made from arbitrary gambles is sure.

        >>> from exact import EveryModel, arbitrary_gambles
        >>> every, (f, g) = EveryModel(), arbitrary_gambles("f g")
        >>> every.always(every.lower(f) <= every.lower(g), [every.everywhere(f.compare("<=", g))]).status
        'holds'
        """
        gap = event.as_event().gap
        return self.infimum(event) >= 1 if gap is None or gap.is_strict else self.infimum(gap.gamble) >= 0

    def is_desirable(self, gamble: object) -> Statement:
        """The statement that the gamble is in the model.

        >>> from exact import EveryModel, P, Space
        >>> every = EveryModel(Space("ht"), [P([1, 0]) >= "1/2"])
        >>> every.always(every.is_desirable([2, -1])).status
        'holds'
        """
        return self.quality("desirable", gamble)

    def is_weakly_desirable(self, gamble: object) -> Statement:
        """The statement that the gamble's sum with any desirable one is desirable.

        >>> from exact import EveryModel, Space
        >>> every = EveryModel(Space("ht"))
        >>> every.always(every.is_weakly_desirable([0, 0])).status
        'holds'
        """
        return self.quality("weakly_desirable", gamble)

    def is_almost_desirable(self, gamble: object) -> Statement:
        """The statement that the gamble's lower prevision is at least 0.

        >>> from exact import EveryModel, P, Space
        >>> every = EveryModel(Space("ht"), [P([1, 0]) >= "1/2"])
        >>> every.always(every.is_almost_desirable([1, -1])).status
        'holds'
        """
        return self.quality("almost_desirable", gamble)

    def is_marginally_desirable(self, gamble: object) -> Statement:
        """The statement that the gamble's lower prevision is 0.

        >>> from exact import EveryModel, arbitrary_gambles
        >>> every, [f] = EveryModel(), arbitrary_gambles("f")
        >>> every.always(every.is_marginally_desirable(f - every.lower(f))).status
        'holds'
        """
        return self.quality("marginally_desirable", gamble)

    # Verdicts

    def always(self, claim: object, assuming: Iterable[object] = ()) -> Verdict:
        """Is the ``claim`` true of every such model that meets all in ``assuming``, and of every parameter?

        A no has a ``counterexample``: the text of a claim file in which an ordinary model refutes the statement.
        If no model meets the assumptions, the answer is no as well. A statement that is linear in unconditional
        previsions is always decided.

        >>> from exact import EveryModel, arbitrary_gambles
        >>> every, [f] = EveryModel(), arbitrary_gambles("f")
        >>> every.always(every.lower(f) >= 0, assuming=[every.is_desirable(f)]).status
        'holds'
        """
        hypotheses = list(assuming) if isinstance(assuming, Iterable) else [assuming]
        if any(isinstance(each, bool) for each in (claim, *hypotheses)):
            raise InputError(
                "Python has already made True or False of this. For gambles, write everywhere(f.compare('==', g))"
            )
        return self.verdict(claim, hypotheses, every=True)

    def verdict(self, claim: object, assuming: Iterable[object], *, every: bool) -> Verdict:
        """Internal. As ``always``.

        But if not ``every``, a verdict with a ``scope`` says whether it fails somewhere there.
        """
        claim = statement(claim)
        hypotheses = [*self._hypotheses, *map(statement, assuming)]
        verdict = self._decided(conjunction(hypotheses).implies(claim) if hypotheses else claim, every=every)
        if verdict.status != "holds" or (not every and hasattr(verdict, "scope")):
            return verdict
        # A condition that varies with the model may be empty in each, and a family may have no member that fits.
        varying = [
            x for x in claim.leaves if isinstance(x, ModelQuantity) and x.given is not None and x.given.linear is None
        ]
        previsions = [Formula(Constant(leaf, Sort.NUMBER), claim.parameters) for leaf in varying]
        hypotheses += [each == each for each in previsions]
        if hypotheses or (self.family != "coherent" and self._model.assessments):
            return self._unless_vacuous(verdict, conjunction(hypotheses), has_conditions=bool(varying))
        return verdict

    def is_linear(self, claim: Statement) -> bool:
        """Internal. Whether the claim is linear, so that it fails on all of the space if it fails on a part."""
        return not self._hypotheses and self._linear(claim) is not None

    def _linear(self, claim: Statement) -> LinearClaim | None:
        if not all(isinstance(leaf, ModelQuantity) and leaf.space == self.space for leaf in claim.leaves):
            raise InputError("a claim about every model cannot use the previsions of another model")
        return found if self.family == "coherent" and (found := LinearClaim(claim)).is_linear else None

    def _law(self, claim: Statement) -> Law:
        ranges = joint_range([self.parameters, claim.parameters, self._model.parameters])
        return Law(self.space, self._naming, self.family, self._assessed, claim, ranges)

    def _decided(self, claim: Statement, *, every: bool) -> Verdict:
        choices = (node for node in walk(claim.term) if isinstance(node, Apply) and node.operator == "cases")
        if discrete := next(chain(filter(is_discrete_node, walk(claim.term)), choices), None):
            reason = f"{shorten(written(discrete))} is no rational function, which is what 'always' takes"
            return Verdict(None, Evidence(None, reason))
        linear = self._linear(claim)
        if linear and not varies(claim, self._model):
            with ordered_at(Workspace([], [])):
                found = LinearClaimSearch(self._model.subject, linear).solve()
            return (
                self._answer(linear, found) if isinstance(found, dict) else refuted(partial(self._broken, linear, {}))
            )
        if linear and (verdict := self._over_parameters(linear, every=every)).status != "undecided":
            return verdict
        if not varies(self._model):
            require_consistent(self._model.subject)
        elif (consistent := statement(self._model.avoids_nonpositivity()).for_all(self.parameters)).status != "holds":
            if consistent.status == "undecided":
                return Verdict(
                    None, Evidence(None, "the assessments were not shown to be consistent all over the range")
                )
            reason = f"the assessments are inconsistent where {consistent.place}"
            return Verdict(False, Evidence(lambda: consistent.certificate, reason, consistent.explain, vacuous=True))
        from exact.theorems.always.deciding import decided

        try:
            return decided(self._law(claim))
        except (UndecidedError, LimitError) as obstacle:
            return verdict if linear else Verdict(None, Evidence(None, str(obstacle)))

    def _answer(self, claim: LinearClaim, found: Json | list[SpaceCopy] | None = None) -> Verdict:
        """Whether a linear claim always holds, at the current point."""
        subject = self._model.subject
        result = LinearClaimSearch(subject, claim).solve() if found is None else found
        certify = partial(claim.certificate, subject, result)
        if isinstance(result, list):
            return Verdict(False, Evidence(certify, "it fails in the lower envelope of some measures"))
        reason = "it follows from coherence" + (" and the assumptions" if self._model.assessments else "")
        return Verdict(True, Evidence(certify, reason, lambda: "\n".join(linear_proof(claim, result))))

    def _broken(self, claim: LinearClaim, point: Mapping[str, Fraction]) -> Candidate:
        """The counterexample to a linear claim that fails at a point."""
        place = Workspace(list(point), list(point.values()))
        with ordered_at(place):
            search = LinearClaimSearch(self._model.subject, claim)
            copies = search.solve()
            assert isinstance(copies, list)
            values = search.values(copies := search.fewest(copies))

        at_point = partial(rational_at, point=place.values)
        law = self._law(claim.statement)
        terms = [Fraction(1)] * len(law.terms)  # each assessment is met
        for unknown, value in zip(claim.unknowns, values):
            terms[law.places[unknown]] = at_point(value)
        spots = [dict(zip(claim.arbitrary, map(at_point, copy.values))) for copy in copies]
        at_copies = [tuple(spot.get(name, Fraction(0)) for name in law.arbitrary) for spot in spots]
        for points in _points(law, copies, at_copies):
            candidate = Candidate.matching(law, [point[name] for name in law.parameters], points, terms)
            if candidate.broken:
                return candidate
        raise InternalError("a lower envelope that breaks a linear claim gives no model that does")

    def _varying(self, claim: LinearClaim) -> Statement:
        """The statement, in the parameters alone, that the claim always holds."""
        ranges = joint_range([self.parameters, claim.statement.parameters])
        held = [Formula(parameter(name)) for name in sorted(claim.statement.names)]
        words, ask = f"always {claim.statement.text}", partial(self._answer, claim)
        return deferred(Statement, words, ask, [claim, self._model, *held], ranges)

    def _over_parameters(self, claim: LinearClaim, *, every: bool) -> Verdict:
        """With the model that fails at the verdict's point, if that is rational."""
        verdict = quantified(self._varying(claim), None, every=every, negated=not every)
        proof = verdict.certificate.proof if verdict.status != "undecided" else {}
        if "point" not in proof or "proofs" not in proof["pieces"][0] or not isinstance(verdict.point, dict):
            return verdict
        point = {
            parameter_name(symbol): value for symbol, value in verdict.point.items() if isinstance(value, Fraction)
        }
        if len(point) < len(verdict.point):
            return verdict
        try:
            candidate = self._broken(claim, point)
        except UndecidedError:  # a parameter is a divisor inside a gamble
            return verdict
        found = refuted(lambda: candidate)
        witnesses = found.evidence.witnesses | {"point": verdict.point, "scope": verdict.scope}
        evidence = Evidence(lambda: verdict.certificate, lambda: f"{verdict.reason}\n{found.reason}", **witnesses)  # type: ignore[arg-type]
        return Verdict(bool(verdict), evidence)

    def _unless_vacuous(self, verdict: Verdict, assumed: Statement, *, has_conditions: bool) -> Verdict:
        linear = self._linear(~assumed) if varies(assumed, self._model) else None
        never = self._varying(linear).for_some() if linear else self._decided(~assumed, every=True)
        if never.status == "refuted":
            return verdict
        wanted = "meets the assumptions" + (", with each condition possible" if has_conditions else "")
        if never.status == "undecided":
            return Verdict(None, Evidence(None, f"no model was found that {wanted}"))
        reason = f"no {FAMILIES[self.family]} {wanted}" + (f" where {never.place}" if linear else "")
        return Verdict(False, Evidence(lambda: never.certificate, reason, never.explain, vacuous=True))

    def _table(self) -> Table:
        rows = [[each] for each in self._model.assessments] + [[each.text] for each in self._hypotheses]
        return Table.abridged(f"Every {FAMILIES[self.family]} on {self.space.names()}", (), rows, len(rows))


def _points(law: Law, copies: list[SpaceCopy], values: list[tuple[Fraction, ...]]) -> Iterator[list[ValuedOutcome]]:
    """The points with mass, if the others may be missing. Then all that the law tells apart."""
    if not law.has_every_outcome:
        yield [ValuedOutcome(outcome, own) for copy, own in zip(copies, values) for outcome in copy.masses or [0]]
    outcomes = range(len(law.space)) if law.has_every_outcome else [each.outcomes[0] for each in law.classes]
    yield [ValuedOutcome(outcome, own) for own in values for outcome in outcomes]
