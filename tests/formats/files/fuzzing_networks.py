"""Fuzzing of the ``.uai`` reader. At length: ``python -m tests.formats.files.fuzzing_networks 100000 [SEED]``.

A damaged file must give a network, or an error that names its line.
"""

import re
import sys
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from exact import InputError, read_network

HEAD = "2\n2 2\n2\n1 0\n2 0 1\n"
VERTICES = f"V-CREDAL\n{HEAD}\n4\n0.1 0.9\n0.2 0.8\n\n4\n0.8 0.2\n0.9 0.1\n2\n0.1 0.9\n"
SIDES = f"H-CREDAL\n{HEAD}\n4\n1 0\n-1 0\n2\n0.2 -0.1\n\n16\n1 0 0 0\n0 1 0 0\n0 0 1 0\n0 0 0 1\n4\n0.9 0.2 0.1 0.9\n"
PRECISE = f"BAYES\n{HEAD}\n2\n0.1 0.9\n\n4\n0.8 0.2\n0.1 0.9\n"
WORDS = ["0", "1", "2", "3", "4", "0.5", "-1", "1e999999999", "1/0", "9" * 30, "²", "x", "\0", "", "BAYES", "9999"]


def fuzz(count, seed=0):
    """How many of the damaged files were read, and how many refused."""
    random, results = Random(seed), Counter()
    with TemporaryDirectory() as folder:
        path = Path(folder, "net.uai")
        for _ in range(count):
            parts = re.split(r"(\s+)", random.choice([VERTICES, SIDES, PRECISE]))
            for _ in range(random.choice([1, 1, 2, 3])):
                parts[2 * random.randrange(len(parts) // 2)] = random.choice([*WORDS, *parts[::2]])
            path.write_bytes("".join(parts).encode())
            try:
                net = read_network(path)
            except InputError as error:
                assert re.search(r"net\.uai:\d+: ", str(error)), parts
                results["refused"] += 1
            else:
                assert net.lower(net.variables[0][0]) + net.upper(~net.variables[0][0]) == 1, parts
                results["read"] += 1
    return results


if __name__ == "__main__":
    print(dict(fuzz(*map(int, sys.argv[1:]))))
