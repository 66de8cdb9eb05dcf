"""The kind ``claims.statement``: a typed expression that the checker evaluates itself.

The expression is a list of terms, each over earlier ones. A term may ask a question of any topic. The problem for
that question is built here, from the values of its arguments, so a proof can only count for what the term says.
"""

from collections.abc import Hashable
from functools import partial
from itertools import repeat

from ...allowance import keep, spend
from ...arithmetic import reals
from ...dispatch import check
from ...printing import is_worded, printable, quoted, show
from ...reading import Json, Rejected, Verified, array, boolean, fields, integer, is_array, rational, require, string
from ...sharing import read_once
from .gambles import Gamble, Outcomes, read_entry
from .models import DecomposedModel, ExchangeableModel, Model
from .numbers import ENCLOSURES, INFINITE, exact, read_bounds, read_number, read_operand, truth
from .operations import Data, apply
from .sentences import Sentences
from .wording import Names

_MOST_SETTLED = 10_000


def _written(value: object) -> object:
    """A value as a problem states it."""
    spend(20)
    keep(12)  # terms may share their parts, so the result can be far longer than they are
    if isinstance(value, (Gamble, Model, Data)):
        return value.written
    if isinstance(value, list):
        return [_written(item) for item in value]
    if isinstance(value, dict):
        return {key: _written(part) for key, part in value.items()}
    return value if isinstance(value, (str, bool)) else show(exact(value))


def _problem(kind: str, arguments: dict[str, object]) -> dict[str, object]:
    """A question about a model has its gambles in the form of that model."""
    model = arguments.get("model") if kind.startswith(("model.", "variables.")) else None
    problem: dict[str, object] = {"kind": kind}
    for key, value in arguments.items():
        problem[key] = model.state(value) if isinstance(model, Model) and isinstance(value, Gamble) else _written(value)
    return problem


def _identity(arguments: dict[str, object], *, is_inner: bool = False) -> Hashable:
    """The same for the arguments of two questions only if they are written alike. None if that is slow to tell."""
    if type(arguments.get("model")) in (DecomposedModel, ExchangeableModel):  # these state gambles in other ways
        return None
    spend(5 * len(arguments))
    parts: list[Hashable] = []
    for value in arguments.values():
        if type(value) is Gamble:
            parts.append(value.short_table)
        elif type(value) is dict and not is_inner:
            parts.append(_identity(value, is_inner=True))
        else:
            parts.append(value if type(value) in (Model, Data, str) else None)
    return None if None in parts else frozenset(zip(arguments, parts))


def _answer(kind: str, written: Json) -> object:
    """An answer as a value. The items of a decision are names, however they look."""
    if kind in ("credal.lower_entropy", "credal.upper_entropy") and "entropy_of" in written:
        return reals.entropy(map(rational, written["entropy_of"]))
    if kind in ENCLOSURES or (kind == "exchangeability.draws" and is_array(written)):
        return read_bounds(written)
    if kind == "chains.hitting_time" and written == "inf":
        return INFINITE[written]
    if is_array(written):
        is_decision = kind.startswith(("decisions.", "choices."))
        return [str(item) if is_decision else _answer("", item) for item in array(written)]
    if isinstance(written, bool):
        return written
    try:
        return read_number(written)
    except Rejected:
        return Data(written)


class _Evaluation:
    """The value of each term in a list, and what the proofs of its questions leave ``uncovered``."""

    def __init__(self, names: Names, terms: Json, proofs: Json, shared: list["_Evaluation"]) -> None:
        self.outcomes, self.shared = names.outcomes, shared
        self.values: list[object] = []
        self.uncovered: list[str] = []
        self._verified: dict[int, str] = {}
        self._settled: dict[Hashable, tuple[Json, str, object]] = {}  # the proof, the words and the answer
        self._proofs, listed = array(proofs)[::-1], array(terms)
        of_models: list[Sentences] = [each.sentences for each in shared]
        self.sentences: Sentences = Sentences(names, listed, self.values, self._verified, of_models)
        for written in listed:
            self.values.append(self._applied(written) if isinstance(written, list) else self._special(written))
        require(not self._proofs, "there are more proofs than questions")

    def _applied(self, written: Json) -> object:
        spend(220 + 4 * len(written))
        operator, *operands = written
        return apply(string(operator), self.outcomes, list(map(read_operand, operands, repeat(self.values))))

    def _entries(self, written: Json) -> dict[str, object]:
        return {key: read_operand(operand, self.values) for key, operand in written.items()}

    def _special(self, written: Json) -> object:
        """A term that is an object. Its form is that of the first of these keys that it has."""
        spend(200)
        keys = written.keys() if isinstance(written, dict) else ()
        if "label" in keys:
            return read_entry(written)
        if "outcome" in keys:
            fields(written, "outcome")
            return Gamble.outcome(self.outcomes, integer(written["outcome"], below=self.outcomes.size))
        if "variable" in keys:
            fields(written, "variable")
            return Gamble.variable(self.outcomes, integer(written["variable"], below=len(self.outcomes.sizes)))
        if "shared" in keys:
            return self._shared(written)
        if "name" in keys:
            fields(written, "name is")
            return read_operand(written["is"], self.values)
        if "data" in keys:
            fields(written, "data")
            return Data(written["data"])
        if "record" in keys:
            fields(written, "record")
            return self._entries(written["record"])
        if "ask" in keys:
            return self._asked(written)
        require("unproved" in keys, "a term has no known form")
        return self._unproved(written)

    def _shared(self, written: Json) -> object:
        fields(written, "name shared")
        inner = self.shared[integer(written["shared"], below=len(self.shared))]
        require(isinstance(inner.values[-1], Model), "only a model can be shared")
        self.uncovered += inner.uncovered
        return inner.values[-1]

    def _asked(self, written: Json) -> object:
        fields(written, "ask with")
        kind, arguments = string(written["ask"]), self._entries(written["with"])
        require(not kind.startswith("claims.") and "kind" not in arguments, "a question is of the wrong kind")
        require(bool(self._proofs), "a question has no proof")
        given, identity = self._proofs.pop(), _identity(arguments)
        settled = self._settled.get((kind, identity))  # a law about all pairs of events asks each question often
        if settled is None or settled[0] != given:
            fields(given, "answer proof")
            verified = check(_problem(kind, arguments), given["answer"], given["proof"])
            self.uncovered += verified.uncovered
            settled = given, verified.statement if is_worded.get() else "", _answer(kind, given["answer"])
            if identity is not None and len(self._settled) < _MOST_SETTLED:
                self._settled[kind, identity] = settled
        _, self._verified[len(self.values)], answer = settled
        return answer

    def _unproved(self, written: Json) -> object:
        """A value with no proof. It is not needed if the term under ``unless`` is decided."""
        fields(written, "unproved comment", "unless")
        if "unless" in written and (decided := truth(read_operand(written["unless"], self.values))) is not None:
            return decided
        value, comment = read_operand(written["unproved"], self.values), quoted(string(written["comment"])[:200])
        self.uncovered.append(f"that {comment} is {self.sentences.text(written['unproved']).words}")
        return value


def statement(problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind keyword outcomes shared terms", "comment origin")
    fields(proof, "shared questions")
    names = read_once(problem["outcomes"], lambda: Names(Outcomes(problem["outcomes"])), shelf="outcomes")
    shelf = "worded terms" if is_worded.get() else "terms"
    shared = [
        read_once(terms, partial(_Evaluation, names, terms, proofs, []), proofs, problem["outcomes"], shelf=shelf)
        for terms, proofs in zip(array(problem["shared"]), array(proof["shared"], len(problem["shared"])))
    ]
    evaluation = _Evaluation(names, problem["terms"], proof["questions"], shared)
    sentences = evaluation.sentences
    is_true = boolean(answer) == {"claim": True, "refute": False}[string(problem["keyword"])]
    require(evaluation.values[-1] is is_true, lambda: f"the proofs do not show that {sentences.last(is_true=is_true)}")
    gaps = list(dict.fromkeys(map(printable, evaluation.uncovered)))
    uncovered = (*gaps[:12], f"{len(gaps) - 12} more steps") if len(gaps) > 12 else tuple(gaps)
    if not is_worded.get():
        return Verified("", uncovered)
    lines = [sentences.whole(is_true=is_true)]
    if names.variables:
        lines.append(f"for {names.shown_outcomes}")
    if "comment" in problem:
        lines.append(f"comment, not checked: {quoted(string(problem['comment']))}")
    return Verified("\n".join(lines), uncovered)
