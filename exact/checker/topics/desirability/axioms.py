"""The kinds ``axioms.*``: a set of gambles, given as a union of pieces, and the rules that it obeys."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import product
from math import prod
from typing import NamedTuple

from ...allowance import bits_of, keep, spend
from ...reading import Json, Space, Verified, array, boolean, fields, integer, rational, require, vector, weights
from .gamble_sets import EVERYTHING, Piece, Reader, Sign, Values, both, dot, holds, just, member, orthant, outside

UNLISTED = ("that the listed inequalities let in no gamble but the generated ones",)
DERIVED = ("that the stated inequalities describe the sum, hull or other derived set that was asked about",)


class Rule(NamedTuple):
    """A gamble from each premise gives a result in the conclusion. ``pull`` moves weights on it back to them."""

    name: str
    premises: list[list[Piece]]
    conclusion: list[Piece]
    pull: Callable[[Values], Values] = list
    scaled: bool = False


def _twice(form: Values) -> Values:
    return form + form


def _axiom(name: str, size: int, pieces: list[Piece], subspace: list[Piece]) -> list[Rule]:
    zero = [Fraction(0)] * size
    scaling, sums = Rule(name, [pieces], pieces, scaled=True), Rule(name, [pieces, pieces], pieces, _twice)
    rules: dict[str, Callable[[], list[Rule]]] = {
        "D1": lambda: [Rule(name, [both(pieces, just(zero))], [])],
        "D2": lambda: [Rule(name, [both(subspace, orthant(size, 1, zero=False))], pieces)],
        "D3": lambda: [scaling],
        "D4": lambda: [sums],
        "D5": lambda: [Rule(name, [both(pieces, orthant(size, -1, zero=True))], [])],
        "WD1": lambda: [Rule(name, [both(pieces, orthant(size, -1, zero=False))], [])],
        "WD2": lambda: [Rule(name, [both(subspace, orthant(size, 1, zero=True))], pieces)],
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
        images = [x + (x // low % base - x // high % base) * (high - low) for x in range(space.size)]
        yield partial(lambda images, form: [form[image] for image in images], images)


def _exchanged(swap: Callable[[Values], Values], form: Values) -> Values:
    return form + [entry - image for entry, image in zip(form, swap(form))]


def _rules(problem: Json, read: Reader, pieces: list[Piece]) -> tuple[str, list[Rule]]:
    """What the problem asks, in words and as rules."""
    kind, size = problem["kind"].removeprefix("axioms."), read.space.size
    if kind == "satisfies":
        fields(problem, "kind space set axioms", "subspace")
        names, subspace, rules, relative = array(problem["axioms"]), EVERYTHING, [], ""
        if "subspace" in problem:
            subspace, relative = read.pieces(problem["subspace"]), f" relative to {read.show(problem['subspace'])}"
            rules.append(Rule("inclusion in the subspace", [pieces], subspace))
        rules += [rule for name in names for rule in _axiom(name, size, pieces, subspace)]
        return f"satisfies {', '.join(names)}{relative}", rules
    if kind == "weakly_desirable":
        fields(problem, "kind space set gamble")
        gamble = vector(problem["gamble"], size)
        words = f"makes {read.space.show_gamble(gamble)} weakly desirable"
        return words, [Rule("weak desirability", [pieces, just(gamble)], pieces, _twice)]
    if kind in ("includes", "equals"):
        fields(problem, "kind space set other")
        other = read.pieces(problem["other"])
        rules = [Rule("inclusion", [other], pieces), Rule("inclusion", [pieces], other)]
        return f"{kind} {read.show(problem['other'])}", rules if kind == "equals" else rules[:1]
    fields(problem, "kind space set")
    swaps = list(_swaps(read.space))
    if kind == "permutable":
        return "is permutable", [Rule("permutability", [pieces], pieces, swap) for swap in swaps]
    rules = [rule for name in ("D1", "D2", "D3", "D4") for rule in _axiom(name, size, pieces, EVERYTHING)]
    rules += [Rule("exchangeability", [pieces, EVERYTHING], pieces, partial(_exchanged, swap)) for swap in swaps]
    return "is coherent and exchangeable", rules


def _targets(rule: Rule) -> list[list[Sign]]:
    """The conclusion in the variables: the gambles, a ``t`` that is 1 for them, and a ``u`` for a scaled result."""
    spend(sum(20 + 20 * len(form) for piece in rule.conclusion for form, _ in piece.signs))
    return [
        [
            Sign(rule.pull(form[:-1]) + ([0, form[-1]] if rule.scaled else [form[-1], 0]), strict)
            for form, strict in piece.signs
        ]
        for piece in rule.conclusion
    ]


def _covered(region: list[Sign], targets: list[list[Sign]], tree: Json) -> None:
    """Each point of the region is in a target: where a sign of the chosen one first fails, a case takes over."""
    if "multipliers" in tree:
        used = weights(tree["multipliers"], len(region))
        spend(40 * len(used) * len(region[0].form), max(map(bits_of, used.values()), default=0))
        totals = (dot(list(used.values()), column) for column in zip(*(region[row].form for row in used)))
        require(not any(totals), "the multipliers do not cancel the variables")
        require(any(region[row].strict for row in used), "the multipliers use no strict inequality")
        return
    signs = targets[integer(tree["piece"])]
    for count, ((form, strict), case) in enumerate(zip(signs, array(tree["cases"], len(signs)))):
        spend(len(region) + count + 15 * len(form))
        _covered([*region, *signs[:count], Sign([-entry for entry in form], not strict)], targets, case)


def _obeyed(rule: Rule, size: int, trees: Json) -> None:
    count, targets = len(rule.premises), _targets(rule)
    positive = [Sign([0] * size * count + unit, True) for unit in ([1, 0], [0, 1])]
    for tree, choice in zip(array(trees, prod(map(len, rule.premises))), product(*rule.premises)):
        spend(sum(len(piece.signs) for piece in choice) * (20 + size * count))
        assumed = [
            Sign([0] * size * place + form[:-1] + [0] * size * (count - place - 1) + [form[-1], 0], strict)
            for place, piece in enumerate(choice)
            for form, strict in piece.signs
        ]
        _covered(positive + assumed, targets, tree)


def _broken(rule: Rule, space: Space, proof: Json) -> str:
    members, factor = array(proof["members"], len(rule.premises)), rational(proof["factor"])
    gambles = [vector(each["gamble"], space.size) for each in members]
    for pieces, gamble, each in zip(rule.premises, gambles, members):
        member(pieces, gamble, each)
    require(factor > 0, "the factor is not positive")
    point = [value for gamble in gambles for value in gamble] + [1, 1 / factor]
    require(not any(holds(signs, point) for signs in _targets(rule)), "the gambles do not break the rule")
    return f"{rule.name} fails at {' and '.join(map(space.show_gamble, gambles))}"


def obeys(problem: Json, answer: Json, proof: Json) -> Verified:
    read = Reader(problem["space"], proof["facets"])
    words, rules = _rules(problem, read, read.pieces(problem["set"]))
    about = f"\nthe set is {read.show(problem['set'])}, on {read.space}"
    if not boolean(answer):
        breach = _broken(rules[integer(proof["rule"])], read.space, proof)
        return Verified(f"it is false that the set {words}: {breach}{about}")
    for rule, trees in zip(rules, array(proof["trees"], len(rules))):
        _obeyed(rule, read.space.size, trees)
    relied = any(piece.generated for rule in rules for piece in rule.conclusion)
    return Verified(f"the set {words}{about}", UNLISTED if relied else ())


def contains(problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind space set gamble")
    read = Reader(problem["space"], proof["facets"])
    pieces, gamble = read.pieces(problem["set"]), vector(problem["gamble"], read.space.size)
    if boolean(answer):
        member(pieces, gamble, proof)
    else:
        outside(pieces, gamble)
    where = f"{'in' if answer else 'not in'} {read.show(problem['set'])}, on {read.space}"
    return Verified(f"{read.space.show_gamble(gamble)} is {where}")


def _as_stated(check: Callable[..., Verified], problem: Json, answer: Json, proof: Json) -> Verified:
    found = check({key: part for key, part in problem.items() if key != "derived"}, answer, proof)
    return found._replace(uncovered=found.uncovered + DERIVED) if boolean(problem.get("derived", False)) else found


KINDS = {"contains": partial(_as_stated, contains)} | dict.fromkeys(
    ("satisfies", "exchangeable", "permutable", "weakly_desirable", "includes", "equals"), partial(_as_stated, obeys)
)
