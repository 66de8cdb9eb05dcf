"""Fuzzing of the cddlib and lrs reader. At length: ``python -m tests.formats.files.fuzzing 100000 [SEED]``.

A file that is only laid out differently must give the rows that it was written from. A damaged one must give a
credal set, or an error that names the file.
"""

import sys
from collections import Counter
from fractions import Fraction
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from exact import InputError, Space, read_credal_set
from exact.formats.files.polyhedra import read_polyhedron

WORDS = [
    *("begin", "end", "linearity", "equality", "hull", "H-representation", "V-representation", "rational", "real"),
    *(
        "project",
        "nonnegative",
        "*",
        "*****",
        "#",
        "*maxoutput",
        "*Totals: vertices=3",
        "V#1",
        "\n",
        "",
        "0",
        "1",
        "-1",
    ),
    *("2", "1/0", "0/0", "1e", "1e99999999", "-1e-400", "9" * 30, "9" * 5000, "٣", "²", "1_0", "nan", "\0", "\x1b[2J"),
]
NOISE = ["* linearity 1 1", "*begin", "# V-representation", "", "* maxdepth 2", "*maxoutput 1"]


def random_file(random):
    """The text of a valid file, whether it lists points, its rows, and the numbers of those that are equalities."""
    size, by_points = random.randint(1, 4), random.random() < 0.5
    rows = []
    for _ in range(random.randint(0, 5)):
        weights = [random.randint(0, 5) + (place == 0) for place in range(size)]
        inequality = [Fraction(random.randint(-9, 9), random.choice([1, 2, 3, 10])) for _ in range(size + 1)]
        rows.append([1, *(Fraction(weight, sum(weights)) for weight in weights)] if by_points else inequality)
    linear = [] if by_points else [number for number in range(1, len(rows) + 1) if random.random() < 0.2]
    before = ["a name", "V-representation" if by_points else random.choice(["H-representation", ""])]
    after = [random.choice(["", "incidence", "maxoutput 1", "countonly"])]
    if linear:
        random.choice([before, after]).append(" ".join(map(str, ["linearity", len(linear), *linear])))

    def spelled(number):
        return f"{number * 10}e-1" if (number * 10).denominator == 1 and random.random() < 0.3 else str(number)

    body = ["".join(spelled(number) + random.choice([" ", " ", "\t", "\n"]) for number in row) for row in rows]
    lines = [*before, "begin", f"{len(rows)} {size + 1} rational", *body, "end", *after]
    for _ in range(random.randint(0, 3)):
        lines.insert(random.randint(0, len(lines)), random.choice(NOISE))
    return random.choice(["\n", "\r\n"]).join(lines), by_points, rows, linear, size


def damaged(random, text):
    words = text.replace("\n", " \n ").split(" ")
    for _ in range(random.randint(1, 3)):
        place = random.randrange(len(words))
        words[place : place + random.randint(0, 1)] = [random.choice([*WORDS, *words])]
    data = bytearray(" ".join(words).encode())
    if data and random.random() < 0.2:
        data[random.randrange(len(data))] = random.randrange(256)
    return data[: random.randint(0, len(data))] if random.random() < 0.1 else data


def fuzz(count, seed=0):
    """How many of the damaged files were read, and how many refused."""
    results = Counter()
    with TemporaryDirectory() as folder:
        path = Path(folder, "set.ine")
        for number in range(count):
            random = Random(f"{seed} {number}")
            text, by_points, rows, linear, size = random_file(random)
            path.write_bytes(text.encode())
            read = read_polyhedron(path)
            expected = [(row, place in linear) for place, row in enumerate(rows, 1)]
            assert (read.by_points, [(row.numbers, row.linear) for row in read.rows]) == (by_points, expected), text
            path.write_bytes(data := damaged(random, text))
            try:
                read_credal_set(path, Space(range(size))).is_empty()
                results["read"] += 1
            except InputError as error:
                assert "set.ine" in str(error) and str(error).isprintable() and len(str(error)) < 500, data
                results["refused"] += 1
    return results


if __name__ == "__main__":
    print(dict(fuzz(*map(int, sys.argv[1:]))))
