"""The kinds ``axioms.*``: a set of gambles, given as a union of pieces, and the rules that it obeys."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import product
from math import prod
from typing import NamedTuple

from ...allowance import keep, spend
from ...arithmetic.systems import Constraint, Inequality, Values, satisfies
from ...kernel.inequalities import require_covered
from ...reading import (
    Json,
    Space,
    Verified,
    array,
    boolean,
    fields,
    integer,
    rational,
    require,
    string,
    strings,
    vector,
)
from .gamble_sets import (
    EVERYTHING,
    Pieces,
    constraints_of,
    intersection,
    orthant,
    require_member,
    require_outside,
    singleton,
)
from .operations import Sets

# Early certificates give such a set by its inequalities alone, with no definition.
DERIVED = ("that the stated inequalities describe the sum, hull or other derived set that was asked about",)


class Rule(NamedTuple):
    """A gamble from each premise gives a result in the conclusion. ``pull`` moves weights on it back to them."""

    name: str
    premises: list[Pieces]
    conclusion: Pieces
    pull: Callable[[Values], Values] = list
    scaled: bool = False


def _twice(form: Values) -> Values:
    return [*form, *form]


def _axiom(name: str, size: int, pieces: Pieces, subspace: Pieces) -> list[Rule]:
    zero: Values = [0] * size
    scaling, sums = Rule(name, [pieces], pieces, scaled=True), Rule(name, [pieces, pieces], pieces, _twice)
    rules: dict[str, Callable[[], list[Rule]]] = {
        "D1": lambda: [Rule(name, [intersection(pieces, singleton(zero))], [])],
        "D2": lambda: [Rule(name, [intersection(subspace, orthant(size, 1, zero=False))], pieces)],
        "D3": lambda: [scaling],
        "D4": lambda: [sums],
        "D5": lambda: [Rule(name, [intersection(pieces, orthant(size, -1, zero=True))], [])],
        "WD1": lambda: [Rule(name, [intersection(pieces, orthant(size, -1, zero=False))], [])],
        "WD2": lambda: [Rule(name, [intersection(subspace, orthant(size, 1, zero=True))], pieces)],
        "WD3": lambda: [scaling, Rule(name, [pieces], pieces, lambda _: zero)],
        "WD4": lambda: [sums],
    }
    keep(size)
    return rules[name]()


def _swaps(space: Space) -> Iterator[Callable[[Values], Values]]:
    """For each two neighbouring variables, the map that swaps them."""
    require(all(each.written == space.factors[0].written for each in space.factors), "the variables differ in range")
    base = space.factors[0].size
    for high in (base**power for power in range(len(space.factors) - 1, 0, -1)):
        low = high // base
        # A position is a numeral with a digit for each variable, and these two digits change places.
        images = [x + (x // low % base - x // high % base) * (high - low) for x in range(space.size)]
        yield partial(lambda images, form: [form[image] for image in images], images)


def _exchanged(swap: Callable[[Values], Values], form: Values) -> Values:
    return [*form, *(entry - image for entry, image in zip(form, swap(form)))]


def _rules(problem: Json, sets: Sets, pieces: Pieces) -> tuple[str, list[Rule]]:
    """What the problem asks, in words and as rules."""
    kind, size = string(problem["kind"]).removeprefix("axioms."), sets.space.size
    if kind == "satisfies":
        fields(problem, "kind space set axioms", "subspace definitions")
        names, subspace, rules, relative = strings(problem["axioms"]), EVERYTHING, [], ""
        if "subspace" in problem:
            subspace, relative = sets.pieces(problem["subspace"]), f" relative to {sets.show(problem['subspace'])}"
            rules.append(Rule("inclusion in the subspace", [pieces], subspace))
        rules += [rule for name in names for rule in _axiom(name, size, pieces, subspace)]
        return f"satisfies {', '.join(names)}{relative}", rules
    if kind == "weakly_desirable":
        fields(problem, "kind space set gamble", "definitions")
        gamble = vector(problem["gamble"], size)
        words = f"makes {sets.space.show_gamble(gamble)} weakly desirable"
        return words, [Rule("weak desirability", [pieces, singleton(gamble)], pieces, _twice)]
    if kind in ("includes", "equals"):
        fields(problem, "kind space set other", "definitions")
        other = sets.pieces(problem["other"])
        rules = [Rule("inclusion", [other], pieces), Rule("inclusion", [pieces], other)]
        return f"{kind} {sets.show(problem['other'])}", rules if kind == "equals" else rules[:1]
    fields(problem, "kind space set", "definitions")
    swaps = list(_swaps(sets.space))
    if kind == "permutable":
        return "is permutable", [Rule("permutability", [pieces], pieces, swap) for swap in swaps]
    rules = [rule for name in ("D1", "D2", "D3", "D4") for rule in _axiom(name, size, pieces, EVERYTHING)]
    rules += [Rule("exchangeability", [pieces, EVERYTHING], pieces, partial(_exchanged, swap)) for swap in swaps]
    return "is coherent and exchangeable", rules


def _in_variables(rule: Rule, conclusion: list[list[Constraint]]) -> list[list[Constraint]]:
    """The conclusion in the variables: the gambles, a ``t`` that is 1 for them, and a ``u`` for a scaled result."""

    def pulled(constraint: Constraint) -> Constraint:
        *coefficients, constant = constraint.form
        spend(20 + 20 * len(coefficients))
        on_t, on_u = (0, constant) if rule.scaled else (constant, 0)
        return Inequality([*rule.pull(coefficients), on_t, on_u], constraint.strict)

    return [list(map(pulled, piece)) for piece in conclusion]


def _obeyed(rule: Rule, size: int, trees: Json) -> None:
    count = len(rule.premises)
    targets = _in_variables(rule, constraints_of(rule.conclusion))
    positive = [Inequality([*[0] * size * count, *unit], True) for unit in ([1, 0], [0, 1])]
    for tree, choice in zip(array(trees, prod(map(len, rule.premises))), product(*rule.premises)):
        spend(sum(len(piece.constraints) for piece in choice) * (20 + size * count))
        assumed = []
        for place, piece in enumerate(choice):
            before, after = [0] * size * place, [0] * size * (count - place - 1)
            for (*coefficients, constant), strict in piece.constraints:
                assumed.append(Inequality([*before, *coefficients, *after, constant, 0], strict))
        require_covered(positive + assumed, targets, tree)


def _broken(rule: Rule, space: Space, proof: Json) -> str:
    members, factor = array(proof["members"], len(rule.premises)), rational(proof["factor"])
    gambles = [vector(each["gamble"], space.size) for each in members]
    for pieces, gamble, each in zip(rule.premises, gambles, members):
        require_member(pieces, gamble, each)
    require(factor > 0, "the factor is not positive")
    point = [value for gamble in gambles for value in gamble] + [Fraction(1), 1 / factor]
    targets = _in_variables(rule, [piece.constraints for piece in rule.conclusion])
    require(not any(satisfies(point, target) for target in targets), "the gambles do not break the rule")
    return f"{rule.name} fails at {' and '.join(map(space.show_gamble, gambles))}"


def obeys(problem: Json, answer: Json, proof: Json) -> Verified:
    sets = Sets(problem, proof)
    words, rules = _rules(problem, sets, sets.pieces(problem["set"]))
    about = f"\nthe set is {sets.show(problem['set'])}, on {sets.space}{sets.show_definitions()}"
    if not boolean(answer):
        breach = _broken(rules[integer(proof["rule"])], sets.space, proof)
        return Verified(f"it is false that the set {words}: {breach}{about}")
    for rule, trees in zip(rules, array(proof["trees"], len(rules))):
        _obeyed(rule, sets.space.size, trees)
    return Verified(f"the set {words}{about}")


def contains(problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind space set gamble", "definitions")
    sets = Sets(problem, proof)
    pieces, gamble = sets.pieces(problem["set"]), vector(problem["gamble"], sets.space.size)
    if boolean(answer):
        require_member(pieces, gamble, proof)
    else:
        require_outside(pieces, gamble)
    where = f"{'in' if answer else 'not in'} {sets.show(problem['set'])}, on {sets.space}{sets.show_definitions()}"
    return Verified(f"{sets.space.show_gamble(gamble)} is {where}")


def _as_stated(check: Callable[..., Verified], problem: Json, answer: Json, proof: Json) -> Verified:
    found = check({key: part for key, part in problem.items() if key != "derived"}, answer, proof)
    return found._replace(uncovered=found.uncovered + DERIVED) if boolean(problem.get("derived", False)) else found


KINDS = {"contains": partial(_as_stated, contains)} | dict.fromkeys(
    ("satisfies", "exchangeable", "permutable", "weakly_desirable", "includes", "equals"), partial(_as_stated, obeys)
)
