"""Short certificates that ask for far too much. ``python -m tests.checker.costly`` times each with a full allowance."""

import json
import time
from concurrent.futures import ProcessPoolExecutor

from exact.checker import judge
from tests.certificates import written

COIN, LONG, HALF = {"outcomes": ["h", "t"]}, "7" * 3000, ["1/2", "1/2"]
WIDE, DIE = {"product": [COIN] * 23}, {"outcomes": list("123456")}
HEADS = {"type": "rectangle", "sides": [["1", "0"]]}
UNRELATED = [f"1/{10**6 + k}" for k in range(30_000)]


def plain(space, *assessments):
    return {"frame": {"type": "plain", "space": space}, "assessments": list(assessments)}


def consistent(model):
    return {"kind": "model.avoids_nonpositivity", "model": model}, True, {"layers": []}


def exchangeable(space, length, values, count=1, stop=1):
    gamble = {"on": [{"name": "X", "spans": [[1, stop]]}], "values": values}
    frame = {"type": "exchangeable", "groups": [{"name": "X", "space": space, "length": length}]}
    problem, _, _ = consistent({"frame": frame, "assessments": [{"type": "desirable", "gamble": gamble}] * count})
    return problem, False, {"stakes": dict.fromkeys(map(str, range(count)), "1")}


def repeated(part, count):
    problem = {"kind": "claims.claim", "keyword": "claim", "text": "", "steps": [], "parts": [part[0]] * count}
    return problem, True, [{"answer": part[1], "proof": part[2]}] * count


def sequence(kind, rules, letters=(0, 1), space=COIN, **more):
    stated = {"space": space, "letters": list(letters), "rules": rules} | more.pop("endless", {})
    return {"kind": kind, "sequence": stated} | more, "0", {}


def process(gamble, kind="adaptive", measures=(HALF, ["1/3", "2/3"]), space=COIN):
    model = {"type": kind, "measures": list(measures), "convex": False}
    problem = {"kind": "datamodels.bounds", "space": space, "model": model, "side": "lower", "gamble": gamble}
    return problem, ["0", "1"], {"witness": 0, "bound": None}


def formula(code, point="1/3", names="x"):
    problem = {"kind": "parameters.some", "parameters": list(names), "range": [], "questions": [], "formula": code}
    return problem, True, {"point": [point] * len(names), "pieces": [{"answers": [], "proofs": []}]}


def everywhere(code):
    problem, _, proof = formula(code)
    return problem | {"kind": "parameters.every"}, True, proof | {"cover": []}


def nested(inner, wrap, depth):
    return nested(wrap(inner), wrap, depth - 1) if depth else inner


def always(claim):
    terms = [{"side": "lower", "gamble": HALF, "factors": []}]
    problem = {"kind": "always.claim", "model": plain(COIN), "arbitrary": [], "terms": terms, "claim": claim}
    return problem, True, {"consistency": {"layers": []}, "cases": []}


def table(values, size):
    stated = {"type": "table", "space": {"outcomes": list(range(size))}, "values": values}
    function = nested(stated, lambda of: {"type": "moebius", "of": of}, 20)
    return {"kind": "setfunctions.value", "function": function, "event": 0}, "0", {"function": {}}


WEAK_LAW = {"type": "weak_law", "length": 4000, "measures": [HALF], "within": "1/9"}
LATE = {"type": "shift", "steps": 99_000, "gamble": HEADS}
AVERAGES = {"type": "convergence", "length": 99_999, "gamble": ["1", "0"], "start": 9, "within": "1/9"}
ESTIMATE = {"type": "interval_estimate", "length": 99_999, "intervals": [["0", f"1/{LONG}"]], "one": 0, "target": HALF}
MODEL_SET = {"type": "model", "model": plain(WIDE)}
GEOMETRIC = {"head": 0, "phases": [0], "ratio": "100000"}
WALKED = [{"word": [0]}, *({"join": [k]} for k in range(240)), {"repeat": 240, "times": 10**7}]
SKEPTIC = {"gamble": HALF, "lower": "0", "upper": "0", "index": 10**7}

COSTLY = {
    "counts of counts": consistent(plain(nested(DIE, lambda space: {"counts": space, "total": 999}, 4))),
    "long labels": consistent(plain({"counts": WIDE, "total": 1})),
    "many wide parts": repeated(
        ({"kind": "credal.empty", "set": MODEL_SET}, False, {"set": {}, "weights": {0: "1"}}), 90
    ),
    "orbits": consistent({"frame": {"type": "invariant", "space": WIDE, "generators": []}, "assessments": []}),
    "urns": exchangeable(DIE, 62, ["1"] * 6),
    "many urns": exchangeable(COIN, 900_000, ["1", "2"], count=400),
    "long numbers in urns": exchangeable(COIN, 900_000, [LONG, "1"]),
    "many draws": exchangeable({"outcomes": ["x"]}, 9_999_999, ["1"], count=200, stop=5_000_000),
    "unrelated denominators": consistent(
        plain({"counts": COIN, "total": 29_999}, {"type": "desirable", "gamble": UNRELATED})
    ),
    "transforms": table(UNRELATED[: 2**13], 13),
    "axioms": (
        {"kind": "axioms.satisfies", "space": {"counts": COIN, "total": 999}, "set": [[]], "axioms": ["D1"] * 999},
        True,
        {"facets": [], "trees": []},
    ),
    "rounds": sequence("sequences.average", [{"word": [0, 1]}], endless=GEOMETRIC, gamble=HALF, index="9" * 90_000),
    "joins": sequence("sequences.length", [{"word": list(range(3000))}, {"join": [0] * 30_000}], [0] * 3000),
    "long repeats": sequence(
        "sequences.length", [{"word": [0]}, {"repeat": 0, "times": LONG * 30}, {"join": [1] * 50_000}]
    ),
    "deep walk": sequence(
        "sequences.capital", WALKED, outcomes={"space": COIN, "letters": [0], "rules": WALKED}, **SKEPTIC
    ),
    "recursions": repeated(process(WEAK_LAW), 50),
    "machines": process(AVERAGES),
    "shifts": process({"type": "and", "events": [LATE] * 500}),
    "powers": process(ESTIMATE | {"margin": ["1/9", 1000]}),
    "many outcomes": process(WEAK_LAW | {"length": 50, "measures": [["1/6"] * 6]}, "iid_envelope", [["1/6"] * 6], DIE),
    "decays": repeated(({"kind": "estimation.decay", "factor": 1, "rate": "499999"}, ["0", "1"], {}), 900),
    "divergences": repeated(
        ({"kind": "estimation.divergence", "point": "1/2", "offset": "1/4", "steps": 9}, ["0", "9"], {}), 9000
    ),
    "products": formula("9" * 290 + " 999 ^" + f" {'9' * 290} 999 ^ *" * 300 + " 0 >"),
    "fractions": formula("0" + "".join(f" {10**99 + k}/{10**99 - k} 999 ^ +" for k in range(1, 99)) + " 0 >"),
    "roots": everywhere("+3*x^9-7*x^5+11*x^2+1234567 110 ^ +1*x^2+1 400 ^ + 0 >"),
    "values": formula("+1*x^999+1 0 >", f"1/{LONG * 9}"),
    "values in a plane": formula("x y + 300 ^ 0 >", f"1/{LONG}", "xy"),
    "cases": always("#0" + " #0 @max" * 13 + " #0 +" * 5000 + " 0 >"),
}


def measure(name):
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9, 2 * 10**9))
    resource.setrlimit(resource.RLIMIT_CPU, (100, 100))
    text = json.dumps(written(*COSTLY[name]), separators=(",", ":"))
    message, peak = judge(json.loads(text)).message, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    return f"{name:24}{len(text):8} bytes {time.process_time():5.1f} s {peak:5} MB  {message[:50]}"


if __name__ == "__main__":
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for row in pool.map(measure, COSTLY):
            print(row, flush=True)
