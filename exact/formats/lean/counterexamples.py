"""A false law of every model, stated by a consistent model in which it fails."""

from __future__ import annotations

from exact.core.certificates import Json
from exact.formats.lean.laws import evaluated
from exact.formats.lean.models import ZERO, LeanModel, by_value, extension
from exact.formats.lean.operators import Translated, expect, logical
from exact.formats.lean.outcomes import LeanOutcomes
from exact.formats.lean.syntax import Definitions, NotExported, Proposition, comment, label, number, table
from exact.formats.lean.theorems import Theorem
from exact.numbers.rationals import rational


class LeanCounterexample(Theorem):
    """The theorem of a false claim of the kind ``always.law``."""

    def __init__(self, problem: Json, proof: Json, definitions: Definitions) -> None:
        if problem["family"] != "coherent" or problem["parameters"]:
            raise NotExported("the law has parameters, or is about a special family of models")
        points = proof["points"]
        super().__init__(LeanOutcomes({"variables": [{"name": "", "values": list(map(str, range(len(points))))}]}))
        self._outcomes.definitions = definitions
        model = extension([by_value(proof["assessments"], table)], len(points))
        model = expect(self._named("counterexample", model), LeanModel)
        values: dict[str, Translated] = {}
        for place, known in enumerate(problem["known"]):
            values[f"e{place}"] = table(known[int(point[0])] for point in points)
        for place, name in enumerate(problem["arbitrary"]):
            values[f"g{place}"] = self._named(name, table(point[place + 1] for point in points))

        def value(formula: str) -> Translated:
            return evaluated(formula, lambda token: values.get(token) or number(rational(token)), self._applied)

        for place, (term, answered) in enumerate(zip(problem["terms"], proof["answers"])):
            word = term["word"].removeprefix("regular_")
            arguments = {key: self._applied("gamble", [value(term[key])]) for key in ("gamble", "given") if key in term}
            if answered is None:
                values[f"t{place}"] = self._applied(word, [arguments["gamble"]])
                continue
            arguments |= {"model": model, "rule": label("regular" if word != term["word"] else "natural")}
            asked = "lower" if word == "almost_desirable" else word
            found = self._asked(f"model.{asked}", arguments, {"answer": answered[0], "proof": answered[1]})
            values[f"t{place}"] = found if asked == word else self._applied(">=", [found, ZERO])
        consistency = next((answered[1]["consistency"] for answered in proof["answers"] if answered), None)
        if consistency is None:
            raise NotExported("the law asks nothing of a model")
        consistent = self._asked("model.avoids_nonpositivity", {"model": model}, {"answer": True, "proof": consistency})
        self._premises.append(expect(consistent, Proposition))
        self._premises += [expect(value(formula), Proposition) for formula in problem["assumptions"]]
        claims = [expect(value(formula), Proposition) for formula in problem["claims"]]
        self.remark = comment("The law fails in this consistent model")
        self._conclude(logical("not", [logical("and", claims)]))
