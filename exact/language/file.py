"""What the lines of a claim file share."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from exact.core.tables import listed
from exact.core.terms import Apply, Named, Sort, Term
from exact.errors import InputError
from exact.language.errors import TooLong
from exact.language.evaluation import Evaluator, Trail
from exact.language.lines import Line
from exact.language.world import World

if TYPE_CHECKING:
    from exact.language.scope import NameBinding, Scope
    from exact.language.syntax import Node
    from exact.theorems import Parameters

MAX_REPEATS = 1_000_000
MAX_OWN_CALLS = 100_000


@dataclass
class Assumptions:
    """The file's own assumptions, or those of a ``model`` block. Each of the ``terms`` is named after its line."""

    name: str = ""
    terms: list[Term] = field(default_factory=list)
    lines: dict[int, None] = field(default_factory=dict)
    needs_outcomes: bool = False  # whether a value in them rests on some outcome being possible
    has_tight: bool = False  # whether a bound is written ``lower(f) = c``
    constraint: str = ""  # the first assumption that is no assessment
    asked_on: int = 0
    about: str = ""  # such as "the natural extension of lines 3 to 5", once it is asked for
    _model: Term | None = None

    def close(self, file: File) -> None:
        """Note that the current line is about these assumptions, so that no more may follow."""
        self.asked_on = self.asked_on or file.line.number

    def model(self, file: File) -> Term:
        """The term of their model."""
        self.close(file)
        if self.constraint:
            raise InputError(f"{self.constraint} is no assessment, so only 'always' claims can use it")
        if self._model is None:
            model = Apply("natural_extension", self.terms, Sort.MODEL)
            self._model = Named(self.name or "model", Apply("tight", [model], Sort.MODEL) if self.has_tight else model)
            what = f"the {file.world.extension} of {self.spelled_lines()}"
            self.about = f"{self.name}, {what}" if self.name else what
        file.about(self.about)
        return self._model

    def is_in(self, trail: Trail) -> bool:
        """Whether what the trail has met is about the model of these assumptions."""
        return bool(self.about) and any(self.about in about for about in trail.about)

    def spelled_lines(self) -> str:
        if not self.lines:
            return "no assumptions"
        runs = [[line for _, line in run] for _, run in groupby(enumerate(sorted(self.lines)), lambda x: x[1] - x[0])]
        parts = [part for run in runs for part in ([f"{run[0]} to {run[-1]}"] if len(run) > 2 else map(str, run))]
        spelled = " and ".join(filter(None, (listed(parts[:-1], len(parts) - 1), parts[-1])))
        return f"line{'s' if len(self.lines) > 1 else ''} {spelled}"


class WholeNumberRules(Protocol):
    """What a whole-number parameter adds to the language. Each rule gives None where no such parameter is involved."""

    def over_range(self, scope: Scope, word: str, entries: Sequence[Node]) -> Term | None:
        """A sum, a product, ``all`` or ``any`` whose loop ends at a parameter."""

    def indexed(self, scope: Scope, run: Term, index: Node) -> Term | None:
        """``X[n]`` or ``X[1..n]``."""

    def on_steps(self, file: File, term: Apply, operands: Sequence[object]) -> object:
        """The value of a term that has an operand which is about ``X[n]`` or ``X[1..n]``."""


class File:
    """The state of one claim file."""

    def __init__(self, name: str, folder: Path, *, only_always: bool = False) -> None:
        self.name, self.folder, self.only_always = name, folder, only_always
        self.world: World = World()
        self.assumptions = [Assumptions()]  # the file's own, then each block's
        self.symbols: dict[str, object] = {}  # the value of each variable, parameter and arbitrary gamble or event
        self.parameters: Parameters | None = None
        self.whole: WholeNumberRules | None = None  # once a whole-number parameter is declared
        self.ranges: dict[str, object] = {}  # of each parameter
        self.conditions: list[Term] = []  # on the parameters
        self.arbitrary: set[str] = set()  # which of 'events' and 'gambles' are declared
        self.family = "coherent"  # the models that 'always' is about
        self.process = ""  # the name of the steps of a data model
        self.options: dict[str, NameBinding] = {}
        self.first_choice = 0  # the first line that chooses among all options
        self.first_use = 0  # the first line that relies on the outcomes in a way that cannot be carried over
        self.named_model = ""  # the first model, table or set that is declared, and is not made from the file's own

        self.line = Line(0, "", "")
        self.trail = Trail()
        self.values = Evaluator(self)
        self.abandoned = ""  # why the values on the current line are not to be computed
        self._own_calls: dict[Node, int] = {}  # how often each function that is under way has called itself

    @property
    def first_question(self) -> int:
        """The first line that asks about any of the file's models, or 0."""
        return min((each.asked_on for each in self.assumptions if each.asked_on), default=0)

    def about(self, words: str) -> None:
        """Say what the current verdict is about, such as "every e in [0, 1]"."""
        self.trail.about[words] = None

    def note(self, words: str | Callable[[], str]) -> None:
        """Add a remark to the report on the current line."""
        self.trail.notes.append(words)

    def use_outcomes(self) -> None:
        """Note that the current line may rely on which outcomes there are, so that they may no longer change."""
        if not self.first_use and self.world.is_declared:
            self.first_use = self.line.number

    @staticmethod
    def repeated(count: int) -> int:
        """The number of turns of a loop, unless it is past the limit."""
        if count > MAX_REPEATS:
            raise TooLong(f"a loop, with the loops around it, may run at most {MAX_REPEATS:,} times")
        return count

    @contextmanager
    def calling(self, function: Node) -> Iterator[None]:
        """Count the calls that a function makes to itself, since two in each step never end at a modest depth."""
        count = self._own_calls[function] = self._own_calls.get(function, -1) + 1
        if count > MAX_OWN_CALLS:
            raise TooLong(
                f"a function may call itself at most {MAX_OWN_CALLS:,} times. Name its values in turn, "
                "as in 'let f[k] = f[k-1] + f[k-2] for k in 2..100'"
            )
        try:
            yield
        finally:
            if not count:
                del self._own_calls[function]

    @contextmanager
    def fresh_trail(self) -> Iterator[Trail]:
        """Keep apart what is met inside."""
        outer, self.trail = self.trail, Trail()
        try:
            yield self.trail
        finally:
            outer.about |= self.trail.about
            self.trail = outer

    @contextmanager
    def passing_values(self) -> Iterator[None]:
        """Forget the values that are found inside, unless they are of a model of the file."""
        outer, self.values = self.values, Evaluator(self, self.values)
        try:
            yield
        finally:
            self.values.forget_tables()
            self.values = outer
