"""The kind ``claims.statement``: a typed expression that the checker evaluates itself.

The expression is a list of terms, each over earlier ones. A term may ask a question of any topic. The problem for
that question is built here, from the values of its arguments, so a proof can only count for what the term says.
"""

from functools import partial
from typing import NamedTuple

from ...allowance import keep, spend
from ...arithmetic import reals
from ...dispatch import check
from ...printing import listed, printable, quoted, show
from ...reading import Json, Rejected, Verified, array, boolean, fields, integer, rational, require
from ...sharing import read_once
from . import wording
from .gambles import Gamble, Outcomes, read_entry
from .models import Model
from .numbers import ENCLOSURES, INFINITE, Bounds, Infinite, exact, read_bounds, read_number, truth
from .operations import Data, apply
from .wording import MOST_ITEMS, Names, Text

_BY_VALUE = Text("...")  # only the topic can put it in words


class _Term(NamedTuple):
    value: object
    text: Text
    proved: str = ""  # what its topic has verified, if the term only asks a question that is stated by value


def _written(value: object) -> Json:
    """A value as a problem states it."""
    spend(20)
    keep(12)  # terms may share their parts, so the result can be far longer than they are
    if isinstance(value, Gamble | Model | Data):
        return value.written
    if isinstance(value, list):
        return [_written(item) for item in value]
    if isinstance(value, dict):
        return {key: _written(part) for key, part in value.items()}
    return value if isinstance(value, str | bool) else show(exact(value))


def _problem(kind: str, arguments: dict[str, object]) -> Json:
    """A question about a model has its gambles in the form of that model."""
    model = arguments.get("model") if kind.startswith(("model.", "variables.")) else None
    problem = {"kind": kind}
    for key, value in arguments.items():
        problem[key] = model.state(value) if isinstance(model, Model) and isinstance(value, Gamble) else _written(value)
    return problem


def _answer(kind: str, written: Json) -> object:
    """An answer as a value. The items of a decision are names, however they look."""
    if kind in ("credal.lower_entropy", "credal.upper_entropy") and "entropy_of" in written:
        return reals.entropy(map(rational, written["entropy_of"]))
    if kind in ENCLOSURES or (kind == "exchangeability.draws" and type(written) is list):
        return read_bounds(written)
    if kind == "chains.hitting_time" and written == "inf":
        return INFINITE[written]
    if type(written) is list:
        is_decision = kind.startswith(("decisions.", "choices."))
        return [str(item) if is_decision else _answer("", item) for item in array(written)]
    if type(written) is bool:
        return written
    try:
        return read_number(written)
    except Rejected:
        return Data(written)


def _shown(value: object) -> Text:
    if isinstance(value, bool):
        return Text("true" if value else "false")
    if isinstance(value, Infinite):
        return Text("inf" if value.sign > 0 else "(-inf)")
    if isinstance(value, Bounds):
        return Text(f"between {show(value.low)} and {show(value.high)}")
    return Text("...") if isinstance(value, list | Data | reals.Applied) else wording.number(exact(value))


def _texts(terms: dict[str, _Term]) -> dict[str, Text]:
    return {key: term.text for key, term in terms.items() if term.text is not _BY_VALUE}


class _Evaluation:
    """The value and the text of each term in a list. ``notes`` say what its names and its questions stand for."""

    def __init__(self, names: Names, terms: Json, proofs: Json, shared: list["_Evaluation"]) -> None:
        self.outcomes, self.names, self.shared = names.outcomes, Names(names.outcomes, names), shared
        self.terms: list[_Term] = []
        self.notes: list[str] = []
        self.uncovered: list[str] = []
        self._footnotes: list[str] = []
        self._proofs = array(proofs)[::-1]
        for written in array(terms):
            spend(200)
            self.terms.append(self._applied(written) if type(written) is list else self._special(written))
        require(not self._proofs, "there are more proofs than questions")

    def _operand(self, written: Json) -> _Term:
        """The position of an earlier term, a number in a string, or a truth value."""
        if type(written) is int:
            return self.terms[integer(written, below=len(self.terms))]
        value = written if type(written) is bool else INFINITE.get(written) or read_number(written)
        return _Term(value, _shown(value))

    def _applied(self, written: Json) -> _Term:
        operator, *rest = array(written)
        operands = [self._operand(each) for each in rest]
        value = apply(operator, self.outcomes, [operand.value for operand in operands])
        if operator == "provided":
            self.notes += [premise.text.words for premise in operands[1:]]
        text = wording.applied(operator, [operand.text for operand in operands])
        return _Term(value, text, operands[0].proved if operator == "not" else "")

    def _special(self, written: Json) -> _Term:
        """A term that is an object. It is read by the method for the first of these keys that it has."""
        forms = {
            "label": self._label,
            "outcome": self._outcome,
            "variable": self._variable,
            "shared": self._shared,
            "name": self._named,
            "data": self._data,
            "record": self._record,
            "ask": self._asked,
            "unproved": self._unproved,
        }
        for key, read in forms.items():
            if type(written) is dict and key in written:
                return read(written)
        raise Rejected("a term has no known form")

    def _label(self, written: Json) -> _Term:
        return _Term(read_entry(written), self.names.label(written["label"]))

    def _outcome(self, written: Json) -> _Term:
        fields(written, "outcome")
        position = integer(written["outcome"], below=self.outcomes.size)
        return _Term(Gamble.outcome(self.outcomes, position), self.names.outcome(position))

    def _variable(self, written: Json) -> _Term:
        fields(written, "variable")
        place = integer(written["variable"], below=len(self.outcomes.sizes))
        return _Term(Gamble.variable(self.outcomes, place), Text(self.names.variables[place]))

    def _named(self, written: Json) -> _Term:
        fields(written, "name is")
        term = self._operand(written["is"])
        if isinstance(term.value, bool | None):  # a name must not stand in for what was verified
            return term
        return self._defined(written["name"], term, [])

    def _shared(self, written: Json) -> _Term:
        fields(written, "name shared")
        inner = self.shared[integer(written["shared"], below=len(self.shared))]
        require(isinstance(inner.terms[-1].value, Model), "only a model can be shared")
        self.uncovered += inner.uncovered
        return self._defined(written["name"], inner.terms[-1], inner.notes)

    def _defined(self, name: str, term: _Term, notes: list[str]) -> _Term:
        word = self.names.new(name)
        self.notes.append(_where(f"{word} = {term.text.words}", notes).replace("\n", "\n  "))
        return _Term(term.value, Text(word))

    def _data(self, written: Json) -> _Term:
        fields(written, "data")
        return _Term(Data(written["data"]), _BY_VALUE)

    def _record(self, written: Json) -> _Term:
        fields(written, "record")
        entries = {key: self._operand(operand) for key, operand in written["record"].items()}
        value = {key: term.value for key, term in entries.items()}
        return _Term(value, wording.record(_texts(entries)))

    def _asked(self, written: Json) -> _Term:
        fields(written, "ask with")
        kind, arguments = written["ask"], {key: self._operand(operand) for key, operand in written["with"].items()}
        require(not kind.startswith("claims.") and "kind" not in arguments, "a question is of the wrong kind")
        require(bool(self._proofs), "a question has no proof")
        fields(given := self._proofs.pop(), "answer proof")
        problem = _problem(kind, {key: term.value for key, term in arguments.items()})
        verified = check(problem, given["answer"], given["proof"])
        self.uncovered += verified.uncovered
        value = _answer(kind, given["answer"])
        text = self._question(kind, arguments, value, verified.statement)
        is_by_value = not _texts(arguments)
        return _Term(value, text, verified.statement if is_by_value else "")

    def _question(self, kind: str, arguments: dict[str, _Term], answer: object, statement: str) -> Text:
        """A question about a plain model reads as in a claim file. For any other, its topic's words are a footnote."""
        topic, _, word = kind.partition(".")
        values = [answer, *(term.value for term in arguments.values())]
        texts = _texts(arguments)
        if topic in ("model", "variables") and not any(isinstance(value, list | dict | Data) for value in values):
            if "rule" in arguments:
                word = word if arguments["rule"].value == "natural" else f"regular_{word}"
                del texts["rule"]
            text = wording.question(word, texts)
            self.notes.append(f"{text.words} is {_shown(answer).words}")
            return text
        fact, _, context = statement.partition("\n")
        is_repeated = bool(context) and self._footnotes[-1:] == [context] and "..." not in context
        self._footnotes.append(context)
        mark = f"[note {len(self._footnotes)}]"
        self.notes.append(f"{mark} " + (f"{fact}, likewise" if is_repeated else statement.replace("\n", "\n  ")))
        return Text(wording.question(word, texts).words + mark)

    def _unproved(self, written: Json) -> _Term:
        """A value with no proof. It is not needed if the term under ``unless`` is decided."""
        fields(written, "unproved comment", "unless")
        if "unless" in written and truth((term := self._operand(written["unless"])).value) is not None:
            return term
        term, comment = self._operand(written["unproved"]), quoted(written["comment"][:200])
        self.uncovered.append(f"that {comment} is {term.text.words}")
        return _Term(term.value, Text(f"<unproved {comment}>"))


def _where(text: str, notes: list[str]) -> str:
    return f"{text}, where\n{listed(notes, len(notes), MOST_ITEMS, chr(10))}" if notes else text


def statement(problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind keyword outcomes shared terms", "comment origin")
    fields(proof, "shared questions")
    names = read_once(problem["outcomes"], lambda: Names(Outcomes(problem["outcomes"])), shelf="outcomes")
    shared = [
        read_once(terms, partial(_Evaluation, names, terms, proofs, []), proofs, problem["outcomes"], shelf="terms")
        for terms, proofs in zip(array(problem["shared"]), array(proof["shared"], len(problem["shared"])))
    ]
    evaluation = _Evaluation(names, problem["terms"], proof["questions"], shared)
    value, text, proved = evaluation.terms[-1]
    is_true = boolean(answer) == {"claim": True, "refute": False}[problem["keyword"]]
    verified = text.words if is_true else wording.applied("not", [text]).words
    require(value is is_true, lambda: f"the proofs do not show that {verified}")
    notes = list(dict.fromkeys(evaluation.notes))
    lines = [proved if proved and len(notes) == 1 else _where(verified, notes)]
    if names.variables:
        lines.append(f"for {names.shown_outcomes}")
    if "comment" in problem:
        lines.append(f"comment, not checked: {quoted(problem['comment'])}")
    gaps = list(dict.fromkeys(map(printable, evaluation.uncovered)))
    more = [f"{len(gaps) - 12} more steps"] if len(gaps) > 12 else []
    return Verified("\n".join(lines), (*gaps[:12], *more))
