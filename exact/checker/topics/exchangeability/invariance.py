"""Whether a plain model is invariant under a group, such as the permutations of its variables."""

from collections.abc import Sequence
from itertools import product
from math import prod

from ...allowance import keep, spend
from ...arithmetic.vectors import Vector, cleared, combine
from ...printing import listed, show
from ...reading import (
    Json,
    Space,
    SparseEntries,
    Verified,
    array,
    as_json,
    boolean,
    event,
    fields,
    integer,
    is_array,
    rational,
    require,
    string,
    vector,
)
from ..desirability import inclusion
from ..desirability.restriction import require_closed_generators
from ..desirability.stated import Model, consistent_model
from .symmetries import orbits, read_maps, show_maps

_SENSES = {
    "strong": "each gamble less its image is weakly desirable",
    "weak": "the image of each desirable gamble is desirable",
    "prevision": "each gamble less its image has lower prevision 0",
}


def _permutations(space: Space, written: Json) -> list[list[int]]:
    """A swap and a rotation of the variables, as maps of the outcomes. They generate every permutation."""
    chosen = sorted({integer(number, 1) - 1 for number in array(written)})
    require(all(space.factors[k].written == space.factors[chosen[0]].written for k in chosen), "the variables differ")
    sizes = [factor.size for factor in space.factors]
    keep(10 * space.size)
    spend(len(sizes) * (len(sizes) + 4 * space.size))
    swap, rotation = chosen[:2], chosen
    maps = []
    for cycle in [swap, rotation][: len(chosen) - 1]:  # two variables need only the swap, and one needs neither
        moved_to = dict(zip(cycle[1:] + cycle[:1], cycle))
        strides = [prod(sizes[moved_to.get(k, k) + 1 :]) if size > 1 else 1 for k, size in enumerate(sizes)]
        offsets = [range(0, size * stride, stride) for size, stride in zip(sizes, strides)]
        maps.append(list(map(sum, product(*offsets))))
    return maps


def _called_off(model: Model, entries: Sequence[int], scale: int) -> Vector:
    return Vector([entry * inside for entry, inside in zip(entries, model.observed.entries)], scale)


def _refute(model: Model, images: list[int], sense: str, proof: Json) -> None:
    """The proof has a desirable gamble, and an undesirable one that invariance would make desirable with it."""
    entries, scale = cleared(vector(proof["gamble"], len(images)))
    gamble = _called_off(model, entries, scale)
    moved = _called_off(model, [entries[x] for x in images], scale)
    if sense == "weak":
        good, bad = gamble, moved
    else:
        if sense == "prevision" or "epsilon" in proof:
            good = combine([(rational(proof["epsilon"]), model.observed)])
        else:
            good = model.vector(proof["addend"])
        bad = combine([(1, gamble), (-1, moved), (1, good)])
    model.cone.desirable(good, proof)
    model.cone.undesirable(bad, proof)


def _written_out(gamble: Json, size: int) -> Sequence[object]:
    return array(gamble) if is_array(gamble) else list(map(show, vector(gamble, size)))


def _includes_image(stated: Json, images: list[int], proof: Json) -> tuple[str, ...]:
    """The model implies the one whose gambles and events are all moved by the map."""

    def moved(part: Json, *keys: str) -> Json:
        lists = {key: _written_out(part[key], len(images)) for key in keys if key in part}
        return part | {key: [entries[x] for x in images] for key, entries in lists.items()}

    if "observed" in stated["frame"]:
        observed = set(event(stated["frame"]["observed"], len(images)))
        require(observed == {images[x] for x in observed}, "the map moves what was observed")
    other = {
        "frame": stated["frame"],
        "assessments": [moved(each, "gamble", "given") for each in stated["assessments"]],
    }
    problem = as_json({"kind": "model.implies", "model": stated, "other": other})
    return inclusion.implies(problem, as_json(True), proof).uncovered


def _indifferent(model: Model, maps: list[list[int]], strong: bool, proof: Json) -> tuple[str, ...]:
    """The differences of an outcome and its image generate, as a cone, all differences of a gamble and its image."""
    cone, weight = model.cone, model.observed
    spend(5 * len(maps) * cone.space.size)
    keep(8 * len(maps) * cone.space.size)
    moves = [(image, x) for images in maps for x, image in enumerate(images) if image != x]

    def limits(margin: Vector, proofs: Json) -> None:
        for (image, x), each in zip(moves, array(proofs, len(moves))):
            difference = {image: weight.entries[image], x: -weight.entries[x]}
            nonzero = {outcome: entry for outcome, entry in difference.items() if entry}
            cone.limit(Vector(SparseEntries(cone.space.size, nonzero)), margin, each)

    limits(weight, proof["differences"])
    if not strong:
        return ()
    inside = ([x for x in orbit if weight.entries[x]] for orbit in orbits(cone.space.size, maps))
    addends = [inclusion.unit(model, min(orbit)) for orbit in inside if orbit]
    closed, uncovered = inclusion.closed_generators(model), tuple[str, ...]()
    if closed is None:
        closed = [model.vector(written) for written in array(proof["closed"])]
        uncovered = require_closed_generators(model, closed, proof)
    addends += closed
    for addend, each in zip(addends, array(proof["addends"], len(addends))):
        if "floor" in each:  # the addend is worth more than some constant, and a constant is enough
            require(rational(each["floor"]) > 0, "a floor is not positive")
            cone.limit(combine([(1, addend), (-rational(each["floor"]), weight)]), weight, each)
        else:
            limits(addend, each["limits"])
    return uncovered


def invariant(problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind model sense " + ("variables" if "variables" in problem else "generators"))
    require(problem["model"]["frame"]["type"] == "plain", "the model is not a plain one")
    model, sense = consistent_model(problem["model"], proof["consistency"]), string(problem["sense"])
    space, claim, uncovered = model.frame.space, _SENSES[sense], tuple[str, ...]()
    if "variables" in problem:
        maps, numbers = _permutations(space, problem["variables"]), problem["variables"]
        group = f"the permutations of the variables {listed(map(str, numbers), len(numbers))}"
    else:
        maps = read_maps(problem["generators"], space.size)
        group = show_maps(space, maps)
    if not boolean(answer):
        _refute(model, maps[integer(proof["generator"])], sense, proof)
    elif sense == "weak":
        for images, each in zip(maps, array(proof["images"], len(maps))):
            uncovered = _includes_image(problem["model"], images, each) or uncovered
    else:
        uncovered = _indifferent(model, maps, sense == "strong", proof)
    return Verified(f"under {group}, it is {'true' if answer else 'false'} that {claim}\n{model}", uncovered)
