"""Damage the stored certificates at random. The checker must end soon, with a result or a clear error.

``python -m tests.checker.fuzzing SECONDS [FIRST_SEED]`` is the long run. It caps its own memory and the time for
each input, so it needs Linux. The checker gets a fiftieth of its usual allowance, and the caps are as much smaller.
"""

import copy
import json
import sys
import time
from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from random import Random

from exact.checker import NotACertificate, judge, read
from tests.certificates import places
from tests.stored.files import stored_certificates

EFFORT, SECONDS, MEMORY = 1 / 50, 3, 300_000_000
COIN = {"outcomes": ["h", "t"]}
ODD = [
    None,
    True,
    False,
    "",
    "x",
    "a\nb",
    "\ud800",
    "1/0",
    "-0",
    [],
    {},
    [[]],
    {"0": "1"},
    -1,
    0,
    "0",
    "1",
    "-1",
    "1/2",
]
WHOLE = [2, 3, 12, 30, 99, 999, 5000, 99_999, 3_000_000, 9_999_999, 10**9 - 1, 10**30, 10**1000]
SPACES = [
    *({"product": [COIN] * count} for count in (0, 1, 9, 13, 22, 23, 900)),
    *({"counts": COIN, "total": total} for total in (0, 999, 9_999_998)),
    *({"counts": {"product": [COIN] * 23}, "total": total} for total in (0, 1, 999)),
    {"outcomes": ["x"]},
]


@cache
def corpus():
    """The certificates, and everything that stands under each key in them."""
    documents, parts = [json.loads(text) for text in stored_certificates().values()], defaultdict(list)
    for node, key in places(documents):
        parts[key if isinstance(key, str) else ""].append(node[key])
    return documents, parts


def replacement(random, key, old):
    """Something of about the same shape, often far larger."""
    if random.random() < 0.15:
        return random.choice(ODD)
    if random.random() < 0.3:
        return random.choice(corpus()[1][key if isinstance(key, str) else ""] or ODD)
    whole, other = random.choice(WHOLE), random.choice(WHOLE) + random.randrange(9)
    if type(old) is bool:
        return not old
    if type(old) is int:
        return random.choice([whole, old + 1, old - 1])
    if isinstance(old, str):
        power = f"{old} {random.choice([2, 30, 999])} ^"
        return random.choice([str(whole), f"{whole}/{other}", f"1/{other}", f"-{whole}", power, f"{old} {power} *"])
    if isinstance(old, list):
        count = random.choice([0, 2, 3, 30, 1000])
        return random.choice([old * min(count, 100_000 // len(json.dumps(old))), old[1:], old[::-1]])
    if key in ("space", "counts"):
        return random.choice(SPACES)
    inner = [name for name, child in (old or {}).items() if isinstance(child, dict)]
    nested = old
    for _ in range(random.choice([1, 20, 150]) if inner else 0):
        nested = old | {inner[0]: nested}
    return nested


def damaged(seed):
    """A stored certificate, and a text made from it."""
    random = Random(seed)
    honest = random.choice(corpus()[0])
    root, only_proof = copy.deepcopy(honest), seed % 4 == 0
    if only_proof:
        root["answer"] = replacement(random, "answer", root["answer"])
    for _ in range(random.choice([1, 1, 1, 2, 2, 3, 5])):
        spots = list(places(root["proof"] if only_proof else root))
        if not spots or len(spots) > 20_000:
            break
        node, key = random.choice(spots)
        old, new = node[key], json.dumps(replacement(random, key, node[key]))
        if random.random() < 0.05:
            del node[key]
            continue
        alike = [(n, k) for n, k in spots if k == key and n[k] == old] if random.random() < 0.4 else [(node, key)]
        for node, key in alike[: 1 + 100_000 // len(new)]:
            node[key] = json.loads(new)
    text = bytearray(json.dumps(root, separators=(",", ":")).encode())
    if seed % 20 == 1:
        at = random.randrange(len(text))
        text[at : at + random.randrange(3)] = random.randbytes(random.randrange(3))
    return honest, bytes(text)


def outcome(honest, text):
    """What became of a text. No other truth value or number may be accepted for the same problem."""
    try:
        document = read(text)
    except NotACertificate:
        return "no certificate"
    result = judge(document, EFFORT)
    assert "MemoryError" not in result.message
    assert all(line.isprintable() for line in result.text().split("\n"))
    if not result.accepted:
        return "too costly" if result.status == "unchecked" else "rejected"
    if document["problem"] == honest["problem"] and not result.uncovered and isinstance(honest["answer"], bool | str):
        assert Fraction(document["answer"]) == Fraction(honest["answer"])
    return "accepted"


def main(seconds, seed=0):
    import resource
    import signal

    def too_slow(*_):
        raise TimeoutError

    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    signal.signal(signal.SIGPROF, too_slow)
    counts, slowest = Counter(), 0
    while time.process_time() < seconds:
        honest, text = damaged(seed)
        start = time.process_time()
        try:
            signal.setitimer(signal.ITIMER_PROF, SECONDS)
            counts[outcome(honest, text)] += 1
        except Exception as error:
            counts["FAILED"] += 1
            print(f"seed {seed}, {honest['problem']['kind']}, {len(text)} bytes: {error!r}", flush=True)
        signal.setitimer(signal.ITIMER_PROF, 0)
        seed, slowest = seed + 1, max(slowest, time.process_time() - start)
    print(f"{counts.total()} inputs up to seed {seed}: {dict(counts)}. The slowest took {slowest:.2f} s")
    return counts["FAILED"] > 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
