"""Previsions that depend on a length, a step or some counts. The term ``["ask", place, *arguments]`` asks one.

Each class gives the mathematics by which its prevision is a closed form, or by which it can be bounded.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial

from ....allowance import spend
from ....arithmetic.counts import count_vectors
from ....arithmetic.vectors import Vector
from ....dispatch import check
from ....printing import printable, show
from ....reading import (
    RELATIONS,
    Json,
    Space,
    array,
    as_json,
    fields,
    integer,
    literal,
    require,
    string,
    strings,
    support,
    vector,
)
from ...desirability.frames import Frame
from ...desirability.stated import SIGNS, Model
from ...exchangeability.polynomials import orders, shape_of, with_length
from ...processes.paths import read_path
from ...processes.previsions import DataModel
from ..parameters import OUTSIDE
from ..wording import outline
from .sequences import Letters
from .signs import NONNEGATIVE, POSITIVE, ZERO, Knowledge, Unknowns, Value
from .terms import UNDEFINED, Term, from_formula, read_term, substituted, taken_apart, weighted_sum, words
from .values import Branch, Question


def _checked(problem: Json | Mapping[str, object], proof: Json) -> str:
    """What an ordinary certificate shows. ``proof`` has its ``answer`` and its ``proof``."""
    verified = check(problem, proof["answer"], proof["proof"])
    require(not verified.uncovered, "a part of an answer has no proof")
    return verified.statement


def _of_recurrence(answer: Json, number: Callable[[Json], Term]) -> tuple[list[Term], Term]:
    """The values before a checked recurrence starts, and a term for those at the later steps ``$n``."""
    values, factors = (list(map(number, answer[key])) for key in ("values", "factors"))
    early = values[: len(values) - len(factors)]
    if "closed" in answer:
        parts: list[Term] = [
            ["*", number(factor), ["^", "$n", show(integer(degree))], ["^", number(ratio), ["-", "$n", "1"]]]
            for factor, degree, ratio in answer["closed"]
        ]
        return early, ["+", *parts]
    names = [f"$u{place}" for place in range(len(factors))]
    later: Term = ["-", "$n", show(len(early) + 1)]
    return early, [
        "recursion",
        ["list", "$k", *names],
        later,
        ["list", *values[len(early) :]],
        weighted_sum(factors, names),
    ]


class ChainStep(Question):
    """The prevision of a gamble from step ``a1`` on, in a Markov chain. The chain's own proof gives a recurrence."""

    def __init__(self, problem: Json, proof: Json) -> None:
        self.words = "from step n = a1 on: " + _checked(problem | {"kind": "chains.by_step"}, proof)
        self._early, self._term = _of_recurrence(proof["answer"], string)

    def value(self, branch: Branch, arguments: Sequence[Value]) -> Value:
        [step] = arguments
        if type(step) is Fraction and 1 <= step <= len(self._early):
            return branch.value(self._early[branch.count(step)[1] - 1], {})
        branch.count(step - Fraction(len(self._early) + 1))
        return branch.value(self._term, {"$n": step})


class ChainStepByPiece(Question):
    """The same for a chain with parameters, whose values are the further arguments.

    Each piece proves one recurrence all over a range of its own. Outside those ranges there is no value.
    """

    def __init__(self, problem: Json, proof: Json) -> None:
        fields(problem, "kind parameters chain side gamble")
        names = strings(problem["parameters"])
        self._names = {name: f"$a{place}" for place, name in enumerate(names, 2)}
        stated = {key: problem[key] for key in ("chain", "side", "gamble")}
        asked = {"parameters": names, "questions": [{"kind": "chains.by_step", **stated}], "formula": "#0"}
        self._term, number = UNDEFINED, partial(from_formula, names=self._names)
        require(bool(array(proof["pieces"])), "the chain has no recurrence")
        for piece in reversed(array(proof["pieces"])):
            _checked({"kind": "parameters.piecewise", "range": piece["range"], **asked}, piece)
            first, *others = (value for value in piece["answer"]["values"] if value != OUTSIDE)
            require(all(other == first for other in others), "a piece has several recurrences")
            early, term = _of_recurrence(first, number)
            for step, value in reversed(list(enumerate(early, 1))):
                term = ["if", ["<=", "$n", show(step)], value, term]
            self._term = ["if", ["and", *map(number, piece["range"])], term, self._term]
        self.words = f"the prevision from step a1 on, with a2, ... for {', '.join(names)}: {outline(as_json(stated))}"

    def value(self, branch: Branch, arguments: Sequence[Value]) -> Value:
        step, *given = arguments
        branch.count(step - Fraction(1))
        return branch.value(self._term, {"$n": step, **dict(zip(self._names.values(), given, strict=True))})


class Steps(Question):
    """A prevision in a data model that offers the same measures at each step, from the prevision ``e`` at the start.

    The ``shape`` says what it is of. ``moved``: the gamble from step ``a1`` on, which has the prevision ``e`` too.
    ``sum`` or ``product``: that of a gamble on one step, over the steps ``a1`` to ``a2``. Whatever came before, a
    step has an expectation of at least the lower ``e``, and one measure for all steps attains it. So the sum has the
    prevision ``e`` times their number, and the product of a nonnegative gamble has that power of ``e``. The same goes
    for the upper prevision.
    """

    def __init__(self, problem: Json, proof: Json) -> None:
        fields(problem, "kind shape first")
        first, self._shape = problem["first"], string(problem["shape"])
        fields(first, "space model side gamble")
        words, self._first = _checked(first | {"kind": "datamodels.value"}, proof), literal(proof["answer"])
        model = DataModel(first, proof["proof"])
        graph, _ = read_path(first["gamble"], model.space)
        require(model.type != "locally_precise" and "cluster" not in first["model"], "the steps are not alike")
        require(self._shape == "moved" or graph.length == 1, "the gamble is not about one step")
        require(self._shape in ("moved", "sum") or min(graph.payoffs) >= 0, "a factor may be negative")
        over = {"moved": "from step a1 on"} | {each: f"of its {each} over the steps a1 to a2" for each in _FOLDS}
        self.words = f"the same prevision as this, {over[self._shape]}: {words}"

    def value(self, branch: Branch, arguments: Sequence[Value]) -> Value:
        return _over_steps(branch, self._shape, self._first, arguments)


_FOLDS = ("sum", "product")


def _over_steps(branch: Branch, shape: str, at_first: Value, steps: Sequence[Value]) -> Value:
    branch.count(steps[0] - Fraction(1))
    if shape == "moved":
        require(len(steps) == 1, "a gamble is moved by one number")
        return at_first
    first, last = steps
    branch.count(number := last - first + Fraction(1))
    return at_first * number if shape == "sum" else branch.power(at_first, number)


class ListedSteps(Question):
    """As ``Steps``, for a gamble on one step. The arguments go on with the masses of each measure that is offered.

    The prevision at the first step is the extreme of the expectations, however later measures are chosen.
    """

    def __init__(self, problem: Json, proof: Json) -> None:
        fields(problem, "kind shape side space gamble")
        space, self._shape, self._sign = (
            Space(problem["space"]),
            string(problem["shape"]),
            SIGNS[string(problem["side"])],
        )
        self._payoffs = [Fraction(payoff) for payoff in vector(problem["gamble"], space.size, literal)]
        require(self._shape in ("moved", "sum") or min(self._payoffs) >= 0, "a factor may be negative")
        over = {"moved": "at step a1"} | {each: f"in a {each} over the steps a1 to a2" for each in _FOLDS}
        self.words = (
            f"the {problem['side']} prevision of {space.show_gamble(self._payoffs)} {over[self._shape]}, "
            f"if each step has one of the measures on {space} whose masses are the further arguments"
        )

    def value(self, branch: Branch, arguments: Sequence[Value]) -> Value:
        start = 1 if self._shape == "moved" else 2
        size, expectations = len(self._payoffs), []
        for masses in (arguments[place : place + size] for place in range(start, len(arguments), size)):
            is_measure = all(branch.known.has(mass, NONNEGATIVE) for mass in masses)
            require(is_measure and branch.known.has(sum(masses, Fraction(-1)), ZERO), "some masses are no measure")
            pairs = zip(masses, self._payoffs, strict=True)
            expectations.append(sum((mass * (self._sign * payoff) for mass, payoff in pairs), Fraction(0)))
        return _over_steps(branch, self._shape, branch.least(*expectations) * Fraction(self._sign), arguments[:start])


def _require_dirichlet(branch: Branch, arguments: Sequence[Value], categories: int) -> None:
    require(len(arguments) == 1 + categories, "a count is missing")
    require(branch.known.has(arguments[0], POSITIVE), "the strength is not positive")
    for each in arguments[1:]:
        branch.count(each)


_DIRICHLET = "by the imprecise Dirichlet model of strength a1, after the counts a2, a3, ..."


class NextDraw(Question):
    """The imprecise Dirichlet model of the next variable: the strength is added to the count of the worst outcome."""

    def __init__(self, problem: Json, proof: Json) -> None:
        fields(problem, "kind side space gamble", "given")
        frame = Frame(as_json({"type": "plain", "space": problem["space"]}), literal)
        self._gain, weight = frame.embed(problem)
        self._inside, self._size = support(weight.entries), frame.space.size
        self._extreme = {"lower": min, "upper": max}[string(problem["side"])](map(self._gain.at, self._inside))
        query = " | ".join(frame.show(problem[key]) for key in ("gamble", "given") if key in problem)
        self.words = f"{problem['side']}({query}) for the next variable in {frame.space}, {_DIRICHLET}"

    def value(self, branch: Branch, arguments: Sequence[Value]) -> Value:
        _require_dirichlet(branch, arguments, self._size)
        strength, *counts = arguments
        gain = sum((counts[z] * Fraction(self._gain.at(z)) for z in self._inside), strength * Fraction(self._extreme))
        return gain * branch.known.inverse(sum((counts[z] for z in self._inside), strength))


class Draws(Question):
    """A prevision about the first ``size`` of some exchangeable variables, which is an extreme over some urns.

    An urn holds an amount of each outcome, and each draw adds ``change`` to the amount of what was drawn. A *point*
    has a share for each outcome, with a fixed total, and picks an urn. The lower prevision is the least expectation
    over the mixtures of points that give no assessed bet a negative expectation. So it is at most that under any such
    mixture. And for any nonnegative stakes, one point of the mixture that attains it gives the gamble, less the bets at
    those stakes, an expectation of at most the prevision. Under a condition the gamble is called off outside it, and
    the prevision is multiplied by its chance. If no point had such an expectation, a better price would be desirable.

    Where all arguments are numbers, an ordinary certificate gives the value. Elsewhere it is an unknown.
    """

    change: int
    kind: str  # of the shares in a point: "whole" or "real"

    def __init__(self, problem: Json, proof: Json) -> None:
        fields(problem, "kind side model size gamble", "given" if isinstance(self, OfLength) else "")
        self._problem, self.sign, self.size = problem, SIGNS[string(problem["side"])], integer(problem["size"], 1)
        self.model = Model(with_length(problem["model"], self.size), literal)
        require(not self.model.frame.is_updated, "the model is an updated one")
        _, self.categories = shape_of(self.model)
        self._read_gamble(problem)
        self._answers: dict[tuple[Value, ...], Fraction] = {}
        for each in array(proof["answers"]):
            numbers = vector(each["at"], len(each["at"]), literal)
            _checked(self._ordinary(*map(show, numbers)), each)
            self._answers[tuple(numbers)] = literal(each["answer"])

    def _read_gamble(self, problem: Json) -> None:
        self._gamble, self._condition = self.model.frame.embed(problem)

    def _ordinary(self, *arguments: str) -> Mapping[str, object]:
        raise NotImplementedError

    def _require_defined(self, branch: Branch, arguments: Sequence[Value]) -> None:
        raise NotImplementedError

    def total(self, arguments: Sequence[Term]) -> Term:
        """What the shares of a point add up to."""
        raise NotImplementedError

    def _urn(self, arguments: Sequence[Term], point: Sequence[Term]) -> tuple[Sequence[Term], Term]:
        """The amounts, and their sum."""
        raise NotImplementedError

    def value(self, branch: Branch, arguments: Sequence[Value]) -> Value:
        if all(type(each) is Fraction for each in arguments) and tuple(arguments) in self._answers:
            return self._answers[tuple(arguments)]
        self._require_defined(branch, arguments)
        return branch.unknowns.unknown(("ask", id(self)), arguments)

    def _require_point(self, point: Sequence[Term]) -> None:
        require(len(point) == self.categories, "a point does not have one share for each outcome")

    def _expectation(self, averages: Vector, sign: int, arguments: Sequence[Term], point: Sequence[Term]) -> Term:
        self._require_point(point)
        amounts, total = self._urn(arguments, point)

        def ways(amount: Term, draws: int) -> list[Term]:
            return [["+", amount, show(self.change * earlier)] for earlier in range(draws)]

        spend(20 * len(averages.entries) * self.size)
        terms: list[Term] = ["+"]
        for place, counts in enumerate(count_vectors(self.size, self.categories)):
            if factor := sign * averages.at(place) * orders(counts):
                terms.append(["*", show(factor), *(part for each in map(ways, amounts, counts) for part in each)])
        return ["/", terms, ["*", *ways(total, self.size)]]

    def gain(self, arguments: Sequence[Term], point: Sequence[Term]) -> Term:
        """The term for the expectation of the gamble at a point, times the sign of the side."""
        return self._expectation(self._gamble, self.sign, arguments, point)

    def expectations(self, arguments: Sequence[Term], point: Sequence[Term]) -> list[Term]:
        """The ``gain``, the chance of the condition, and the expectation of each bet."""
        chance = self._expectation(self._condition, 1, arguments, point) if "given" in self._problem else "1"
        bets = (self._expectation(bet.payoff, 1, arguments, point) for bet in self.model.cone.bets)
        return [self.gain(arguments, point), chance, *bets]


class OfLength(Draws):
    """Of ``a1`` exchangeable variables: draws without replacement, from an urn of that many balls."""

    change, kind = -1, "whole"

    def __init__(self, problem: Json, proof: Json) -> None:
        super().__init__(problem, proof)
        self._is_consistent = not self.model.assessments or "consistent" in proof
        if "consistent" in proof:
            require("points" in proof["consistent"], "consistency is not shown for every length")
            check({"kind": "exchangeability.extendable", "model": problem["model"]}, True, proof["consistent"])
        self.words = f"{problem['side']}({self._shown(problem)}), with a1 variables in all, {self.model}"

    def _shown(self, problem: Json) -> str:
        return self.model.show_query(problem)

    def _query(self, arguments: Sequence[str]) -> Mapping[str, object]:
        return {key: self._problem[key] for key in ("gamble", "given") if key in self._problem}

    def _ordinary(self, *arguments: str) -> Mapping[str, object]:
        model = with_length(self._problem["model"], integer(arguments[0]))
        return {"kind": f"model.{self._problem['side']}", "model": model, **self._query(arguments), "rule": "natural"}

    def _require_defined(self, branch: Branch, arguments: Sequence[Value]) -> None:
        branch.count(arguments[0] - Fraction(self.size))
        require(self._is_consistent, "the assessments are not shown to be consistent at every length")

    def total(self, arguments: Sequence[Term]) -> Term:
        return arguments[0]

    def _urn(self, arguments: Sequence[Term], point: Sequence[Term]) -> tuple[Sequence[Term], Term]:
        return point, arguments[0]


class OfCounts(OfLength):
    """The gamble is a term in the counts ``$c1``, ``$c2``, ... of all variables, and in the arguments from ``$a2`` on.

    Its operators are defined for all numbers. A point is those counts, so the expectation there is its value.
    """

    def _read_gamble(self, problem: Json) -> None:
        require("given" not in problem, "a gamble on the counts has a condition")
        self._term = read_term(problem["gamble"])
        self._names = set(_in_total_term(self._term))

    def _shown(self, problem: Json) -> str:
        space = Space(problem["model"]["frame"]["groups"][0]["space"])
        return printable(f"{words(self._term)}, where c1, c2, ... count the outcomes {space}")

    def _values(self, arguments: Sequence[Term], point: Sequence[Term]) -> dict[str, Term]:
        self._require_point(point)
        values = {f"$a{place}": argument for place, argument in enumerate(arguments, 1)}
        values |= {f"$c{place}": count for place, count in enumerate(point, 1)}
        require(self._names <= values.keys(), "a gamble on the counts has an unknown name")
        return values

    def _require_defined(self, branch: Branch, arguments: Sequence[Value]) -> None:
        self._values(["0"] * len(arguments), ["0"] * self.categories)  # only the names matter
        super()._require_defined(branch, arguments)

    def gain(self, arguments: Sequence[Term], point: Sequence[Term]) -> Term:
        return ["*", show(self.sign), substituted(self._term, self._values(arguments, point))]

    def _query(self, arguments: Sequence[str]) -> Mapping[str, object]:
        branch, length = Branch({}, [], Knowledge(Unknowns())), integer(arguments[0], 1)
        urns = (self._values(arguments, list(map(show, urn))) for urn in count_vectors(length, self.categories))
        values = [show(branch.value(substituted(self._term, urn), {})) for urn in urns]
        if length == 1:  # one variable lists them by outcome, and not by count vector
            values.reverse()
        [group] = self._problem["model"]["frame"]["groups"]
        return {"gamble": {"on": [{"name": group["name"], "spans": [[1, length]]}], "values": values}}


_ON_TRUTHS = {"and", "or", "not"}
_ON_NUMBERS = {"+", "-", "*", "neg", "abs", "min", "max"}


def _in_total_term(term: Term, *, is_truth: bool = False) -> Iterator[str]:
    """The names in a term that must be defined whatever their values are."""
    spend(10)
    if isinstance(term, str):
        require(not is_truth, "a number stands for a statement")
        if term.startswith("$"):
            yield term
        else:
            literal(term)
        return
    operator, parts = taken_apart(term)
    arity = {"-": 2, "^": 2, "if": 3, "neg": 1, "abs": 1, "not": 1, **dict.fromkeys(RELATIONS, 2)}
    allowed = _ON_TRUTHS | RELATIONS.keys() if is_truth else _ON_NUMBERS | {"if", "^"}
    is_total = operator in allowed and len(parts) == arity.get(operator, len(parts) or 1)
    require(is_total and (operator != "^" or integer(parts[1]) >= 0), "a gamble on the counts may be undefined")
    for place, part in enumerate(parts):
        yield from _in_total_term(part, is_truth=operator in _ON_TRUTHS or (operator == "if" and not place))


class FromUrn(Question):
    """MuHy: the expectation of a gamble under draws without replacement, from an urn with the counts ``a1``, ..."""

    def __init__(self, problem: Json, proof: Json) -> None:
        fields(problem, "kind model size gamble")
        self._draws = OfLength(problem | {"side": "lower"}, as_json({"answers": []}))
        gamble = self._draws.model.show_query(problem)
        self.words = f"the expectation of {gamble} under draws without replacement from the counts a1, a2, ..."

    def value(self, branch: Branch, arguments: Sequence[Value]) -> Value:
        for each in (*arguments, sum(arguments, Fraction(-self._draws.size))):
            branch.count(each)
        names = [f"$a{place}" for place, _ in enumerate(arguments)]
        return branch.value(self._draws.gain([["+", *names]], names), dict(zip(names, arguments)))


class LaterDraws(Draws):
    """The imprecise Dirichlet model: a Pólya urn with the counts, and a share of the strength for each outcome."""

    change, kind = 1, "real"

    def __init__(self, problem: Json, proof: Json) -> None:
        super().__init__(problem, proof)
        require(not self.model.assessments, "the Dirichlet model has no assessments")
        self.words = f"{problem['side']}({self.model.show_query(problem)}) {_DIRICHLET}"

    def _ordinary(self, *arguments: str) -> Mapping[str, object]:
        stated = {key: self._problem[key] for key in ("side", "model", "size", "gamble")}
        return {"kind": "exchangeability.draws", **stated, "strength": arguments[0], "counts": list(arguments[1:])}

    def _require_defined(self, branch: Branch, arguments: Sequence[Value]) -> None:
        _require_dirichlet(branch, arguments, self.categories)

    def total(self, arguments: Sequence[Term]) -> Term:
        return arguments[0]

    def _urn(self, arguments: Sequence[Term], point: Sequence[Term]) -> tuple[Sequence[Term], Term]:
        return [["+", seen, share] for seen, share in zip(arguments[1:], point)], ["+", *arguments]


QUESTIONS = {
    "chain": ChainStep,
    "chain_by_piece": ChainStepByPiece,
    "steps": Steps,
    "listed": ListedSteps,
    "next": NextDraw,
    "length": OfLength,
    "counts": OfCounts,
    "urn": FromUrn,
    "draws": LaterDraws,
    "sequence": Letters,
}
