"""Tables of lower and upper probabilities, whole or partial."""

from __future__ import annotations

from fractions import Fraction
from functools import cached_property, partial
from typing import TypeAlias, cast

from exact.core.answers import Evidence, Verdict
from exact.core.certificates import Certificate
from exact.core.labelled import Keyed
from exact.core.parameters.formulas import Statement
from exact.core.parameters.holders import varies
from exact.core.parameters.questions import deferred
from exact.core.spaces import Space
from exact.core.tables import Table, Tabular, label
from exact.errors import InputError, LimitError
from exact.models.credal.axioms import Axioms
from exact.models.credal.lattice import as_table, bits
from exact.models.credal.masks import by_event, event_of
from exact.models.credal.setfunctions import SetFunction
from exact.models.desirability.assessments import Assessment
from exact.models.desirability.model import Model
from exact.numbers.rational_functions import current_point
from exact.numbers.rationals import Number, rational, text

TableEntries: TypeAlias = Keyed[Number] | SetFunction | None

MAX_TESTED_OUTCOMES = 10_000
_TESTS = {"P1": Axioms.normed, "P2": Axioms.monotone, "P3": Axioms.subadditive, "P4": Axioms.superadditive}


class ProbabilityTable(Tabular):
    """Lower or upper probabilities of some or all events of a space, as dicts from events or tuples of outcomes.

    An upper probability also gives the lower probability of the complement, and the other way round.
    The empty and the sure event have 0 and 1 unless the table says otherwise.

    >>> from exact import ProbabilityTable, Space
    >>> table = ProbabilityTable(Space("abc"), lower={"a": "1/4", "b": "1/4", ("a", "b"): "1/3"})
    >>> print(table.satisfies("P4").reason)
    P4 fails: lower({a, b}) = 1/3 is below lower({a}) + lower({b}) = 1/4 + 1/4
    >>> bool(table.is_dominated()), bool(table.is_coherent())
    (True, False)
    """

    _as_a_model = "a table. Its natural extension is table.model()"

    def __init__(self, space: Space, *, lower: TableEntries = None, upper: TableEntries = None) -> None:
        if lower is None and upper is None:
            raise InputError("a table needs lower=, upper= or both")
        self.space = space
        self._entries = {"lower": _read(space, lower, "lower"), "upper": _read(space, upper, "upper")}

    @cached_property
    def _lower(self) -> dict[int, Fraction]:
        """The lower probabilities that the table gives, directly or through a complement."""
        full, stated = (1 << self.space.size) - 1, self._entries["lower"]
        for mask, value in self._entries["upper"].items():
            if stated.get(full ^ mask, 1 - value) != 1 - value:
                event = event_of(self.space, mask)
                raise InputError(
                    f"upper({event}) = {label(value)} and lower({~event}) = {label(stated[full ^ mask])} "
                    "do not sum to 1, so the table is no conjugate pair"
                )
        conjugates = {full ^ mask: 1 - value for mask, value in self._entries["upper"].items()}
        return {0: Fraction(0), full: Fraction(1)} | conjugates | stated

    @property
    def is_whole(self) -> bool:
        """Whether it gives the lower probability of every event."""
        return len(self._lower) == 1 << self.space.size

    def lower_probabilities(self) -> SetFunction:
        """The lower probabilities of a whole table, as written.

        >>> from exact import ProbabilityTable, Space
        >>> print(*ProbabilityTable(Space("ab"), lower={"a": "1/4"}, upper={"a": "2/3"}).lower_probabilities())
        0 1/4 1/3 1
        """
        if not self.is_whole:
            missing = next(mask for mask in range(1 << self.space.size) if mask not in self._lower)
            raise InputError(f"the table is partial: it has no lower probability of {event_of(self.space, missing)}")
        return SetFunction(self.space, [self._lower[mask] for mask in sorted(self._lower)])

    def model(self) -> Model:
        """The model with one assessment for each entry.

        >>> from exact import ProbabilityTable, Space
        >>> print(ProbabilityTable(Space("abc"), lower={"a": "1/4", "b": "1/4"}).model().upper([0, 0, 1]))
        1/2
        """
        return self._model

    @cached_property
    def _model(self) -> Model:
        entries = ((side, *entry) for side, values in self._entries.items() for entry in values.items())
        return Model(self.space, [Assessment(side, event_of(self.space, m), bound=v) for side, m, v in entries])  # type: ignore[arg-type]

    def is_dominated(self) -> Verdict:
        """Does some ``measure`` lie within all the bounds? If the table is undominated, ``stakes`` show a sure loss.

        >>> from exact import ProbabilityTable, Space
        >>> print(ProbabilityTable(Space("ab"), lower={"a": "1/4", "b": "3/4"}).is_dominated().measure)
        (a: 1/4, b: 3/4)
        """
        return self._model.avoids_sure_loss()

    def is_coherent(self) -> Verdict:
        """Is each entry attained by a measure within all the bounds? ``raised`` corrects those that are not.

        >>> from exact import ProbabilityTable, Space
        >>> print(*ProbabilityTable(Space("abc"), lower={"a": "1/2", ("a", "b"): "1/4"}).is_coherent().raised.values())
        1/2
        """
        return self._model.is_coherent()

    def satisfies(self, *axioms: str) -> Verdict:
        """Do the named axioms hold, or all four if none is named? A no has its ``axiom`` and the ``events``.

        P1: the empty event has 0 and the sure event 1. P2: a larger event has no smaller value.
        P3: upper probability is subadditive. P4: lower probability is superadditive on disjoint events.
        A partial table is tested on every instance whose events all have a value.

        >>> from exact import ProbabilityTable, Space
        >>> ProbabilityTable(Space("abc"), lower={"a": "1/2", ("a", "b"): "1/4"}).satisfies("P1", "P2").axiom
        'P2'
        """
        names = sorted({str(axiom).upper() for axiom in axioms} or _TESTS)
        if not set(names) <= set(_TESTS):
            raise InputError("the axioms of a table are P1, P2, P3 and P4")
        if self.space.size > MAX_TESTED_OUTCOMES:
            raise LimitError(f"the axioms are tested on at most {MAX_TESTED_OUTCOMES:,} outcomes")
        if varies(self._lower) and not current_point():
            words, subject = f"satisfies({', '.join(names)})", [self, names, self._lower]
            return cast(Verdict, deferred(Statement, words, partial(self.satisfies, *names), subject))
        values = as_table(list(map(rational, self._lower.values())))
        tests = Axioms(self.space.size, dict(zip(self._lower, values.numerators)), values.denominator)
        broken = next(((name, masks) for name in names if (masks := _TESTS[name](tests))), None)

        def certify() -> Certificate:
            table = {
                side: [{"event": bits(mask), "value": text(value)} for mask, value in entries.items()]
                for side, entries in self._entries.items()
            }
            problem = {"kind": "setfunctions.axioms", "space": self.space.to_json(), **table, "axioms": names}
            proof = {"axiom": broken[0], "events": [bits(broken[1][0]), bits(broken[1][-1])]} if broken else {}
            return Certificate(problem, not broken, proof)

        if not broken:
            where = "all events" if self.is_whole else "the events that have a value"
            return Verdict(True, Evidence(certify, f"no instance of {', '.join(names)} fails on {where}"))
        events = tuple(event_of(self.space, mask) for mask in broken[1])
        reason = f"{broken[0]} fails: {self._failure(*broken)}"
        return Verdict(False, Evidence(certify, reason, axiom=broken[0], events=events))

    def _failure(self, axiom: str, masks: tuple[int, ...]) -> str:
        full = (1 << self.space.size) - 1
        side = "upper" if axiom == "P3" or (axiom != "P4" and not self._entries["lower"]) else "lower"
        if side == "upper" and axiom != "P3":
            masks = tuple(full ^ mask for mask in reversed(masks))

        def value(mask: int) -> str:
            return text(self._lower[mask] if side == "lower" else 1 - self._lower[full ^ mask])

        a, b = masks[0], masks[-1]
        first, second, union = (f"{side}({event_of(self.space, mask)})" for mask in (a, b, a | b))
        if axiom == "P1":
            return f"{first} = {value(a)}, not {int(a == full)}"
        if axiom == "P2":
            return f"{first} = {value(a)} is above {second} = {value(b)}"
        relation = "above" if axiom == "P3" else "below"
        return f"{union} = {value(a | b)} is {relation} {first} + {second} = {value(a)} + {value(b)}"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ProbabilityTable):
            return NotImplemented
        return (self.space, self._entries) == (other.space, other._entries)

    def __hash__(self) -> int:
        return hash(tuple(frozenset(entries.items()) for entries in self._entries.values()))

    def _table(self) -> Table:
        sides = [side for side, entries in self._entries.items() if entries]
        masks = list(dict.fromkeys(mask for side in sides for mask in self._entries[side]))
        rows = ([event_of(self.space, m), *(self._entries[side].get(m, "") for side in sides)] for m in masks)
        return Table.abridged("Probability table", ["event", *sides], rows, len(masks))


def _read(space: Space, entries: TableEntries, side: str) -> dict[int, Fraction]:
    if isinstance(entries, SetFunction) and isinstance(space, Space):
        space.require_same(entries.space, "set function")
        return dict(enumerate(entries))
    return by_event(space, {} if entries is None else entries, f"{side} probabilities")
