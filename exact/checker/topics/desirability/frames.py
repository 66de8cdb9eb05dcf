"""The plain frame, in which a gamble stands for itself, called off outside its condition."""

from collections.abc import Sequence
from functools import cached_property

from ...allowance import keep, spend
from ...arithmetic.vectors import Vector
from ...reading import Json, Reader, Space, SparseEntries, event, fields, require, scaled_vector


class Frame:
    """Gambles on the space itself. Queries are called off outside what was observed.

    Other types of frame map gambles to ``space`` in their own way, behind the same methods.
    """

    def __init__(self, written: Json, number: Reader) -> None:
        fields(written, "type space", "observed")
        self.space, self.number = Space(written["space"]), number
        self.observed = [written["observed"]] if "observed" in written else []
        self.is_updated = bool(self.observed)

    @cached_property
    def ones(self) -> Vector:
        """The weight of all that has no condition."""
        spend(self.space.size)
        return Vector([1] * self.space.size)

    def conditions(self, query: Json, assessed: bool) -> list[Json]:
        """What was observed conditions the queries, but not what was ``assessed`` before."""
        given = [query["given"]] if "given" in query else []
        return given if assessed else given + self.observed

    def embed(self, query: Json, *, assessed: bool = False) -> tuple[Vector, Vector]:
        """The images of the query's gamble, or of 1 if it has none, and of 1, both called off outside its condition."""
        size = self.space.size
        gamble = Vector(*scaled_vector(query["gamble"], size, self.number)) if "gamble" in query else self.ones
        events = [set(event(written, size)) for written in self.conditions(query, assessed)]
        if not events:
            return gamble, self.ones
        members = set.intersection(*events)
        require(bool(members), "a condition is empty")
        gain = Vector(_called_off(gamble.entries, members), gamble.scale)
        return gain, Vector(_called_off(self.ones.entries, members))

    def show(self, gamble: Json) -> str:
        return self.space.show_written(gamble, self.number)

    def __str__(self) -> str:
        return f"outcomes {self.space}" + "".join(f", updated on {self.show(event)}" for event in self.observed)


def _called_off(entries: Sequence[int], members: set[int]) -> Sequence[int]:
    """The entries at these positions, and 0 elsewhere."""
    if type(entries) is SparseEntries:
        return SparseEntries(len(entries), {x: entry for x, entry in entries.nonzero.items() if x in members})
    if 20 * len(members) < len(entries) and all(type(entries[x]) is int for x in members):
        return SparseEntries(len(entries), {x: entries[x] for x in sorted(members) if entries[x]})
    spend(2 * len(entries))
    keep(len(entries))
    return [entry if x in members else 0 for x, entry in enumerate(entries)]
