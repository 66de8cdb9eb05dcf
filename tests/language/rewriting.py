"""Rewrite random claim files in ways that keep their meaning, and require the same verdicts.

    python -m tests.language.rewriting --pairs 100000 --seed 1

This prints each failing pair, made as small as it can, and the counts by topic, rewrite and verdict. A pair fails
if a line holds in one file and is refuted in the other, or if either file crashes. A file that is refused, and a line
that is undecided in one file only, are counted apart, and ``--show refused`` has examples. The exit status is 1 if a
pair fails. Only ``check_text`` is used.
"""

import re
import sys
from argparse import ArgumentParser
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from random import Random
from time import process_time

from exact import ClaimFileError, check_text
from tests.language.rewriting_files import Generator, Term
from tests.language.rewriting_rules import REWRITES
from tests.language.rewriting_topics import TOPICS

FAILURES = ("different", "crashed")
OUTCOMES = ("same", "undecided", "refused", *FAILURES)


@dataclass(frozen=True)
class Result:
    """The status of each claim of a file, or else whether it was "refused" or "crashed", and the cause."""

    statuses: tuple = ()
    problem: str = ""
    cause: str = ""

    def __str__(self):
        return f"{self.problem}: {self.cause}" if self.problem else ", ".join(self.statuses)


def result_of(file):
    try:
        return Result(tuple(claim.status for claim in check_text(str(file)).claims))
    except ClaimFileError as error:
        return Result((), "refused", error.cause)
    except Exception as error:
        return Result((), "crashed", repr(error))


def outcome_of(before, after):
    if problem := before.problem or after.problem:
        return problem
    if before == after:
        return "same"
    changes = [set(pair) for pair in zip(before.statuses, after.statuses, strict=True) if len(set(pair)) > 1]
    return "undecided" if all("undecided" in change for change in changes) else "different"


def calibrated(file):
    """The file with each probe's constant set to the value of its number, where the file can show that."""
    probes = [
        (number, path, term)
        for number, line in enumerate(file.lines)
        for path, term, _ in line.places()
        if term.kind == "probe"
    ]
    shows = [Term("line", "show @0", probe.parts[:1]) for _, _, probe in probes]
    if not shows:
        return file
    lines, header = list(file.lines), [line for line in file.lines if line.kind != "claim"]
    try:
        shown = [claim.reason for claim in check_text(str(replace(file, lines=(*header, *shows)))).claims]
    except Exception:  # the file itself is about to meet the same, and then it is counted
        return file
    for (number, path, _), reason in zip(probes, shown):
        if value := re.match(r"-?\d+(/\d+)?(?![\d.])", reason):
            lines[number] = lines[number].put((*path, 2), Term("constant", f"({value[0]})"))
    return replace(file, lines=tuple(lines))


def smaller_files(file):
    """The file without one line, or with one term replaced by a term of the same kind inside it."""
    claims = sum(line.kind == "claim" for line in file.lines)
    for number in range(len(file.lines) - 1, 0, -1):
        if file.lines[number].kind != "claim" or claims > 1:
            yield replace(file, lines=file.lines[:number] + file.lines[number + 1 :])
    for number, line in enumerate(file.lines):
        for path, term, _ in line.places():
            for inner_path, inner, bound in term.places():
                if inner_path and inner.kind == term.kind and not inner.names() & bound:
                    yield replace(file, lines=(*file.lines[:number], line.put(path, inner), *file.lines[number + 1 :]))


def shrunk(original, rewritten, rewrite, outcome):
    """A smaller pair that the same rewrite makes, with the same outcome."""
    for smaller in smaller_files(original):
        before = result_of(smaller)
        variants = [] if before.problem else [REWRITES[rewrite](smaller, Random(seed)) for seed in range(30)]
        for variant in {str(variant): variant for variant in variants if variant}.values():
            if outcome_of(before, result_of(variant)) == outcome:
                return shrunk(smaller, variant, rewrite, outcome)
    return original, rewritten


def shown(*files):
    return "\n".join(f"{file}# {result_of(file)}\n" for file in files)


@dataclass
class Tally:
    """``examples`` has the first pair of each outcome but "same", by its cause or else by its topic and rewrite."""

    pairs: Counter = field(default_factory=Counter)  # by topic, rewrite and outcome
    verdicts: Counter = field(default_factory=Counter)  # of the originals' lines, by topic and status
    originals: Counter = field(default_factory=Counter)  # by topic, and "checked", "refused" or "crashed"
    examples: dict = field(default_factory=dict)

    def count(self, *outcomes):
        return sum(number for key, number in self.pairs.items() if key[2] in outcomes)

    @property
    def failures(self):
        return self.count(*FAILURES) + sum(n for (_, problem), n in self.originals.items() if problem == "crashed")

    def add(self, original, random):
        """Check a file and each rewrite of it."""
        topic, before = original.topic.name, result_of(original)
        self.originals[topic, before.problem or "checked"] += 1
        if before.problem:
            self.examples.setdefault((before.problem, _kind_of(before.cause)), (original, None, None))
            return
        self.verdicts.update((topic, status) for status in before.statuses)
        for name, rewrite in REWRITES.items():
            if (rewritten := rewrite(original, random)) is not None:
                after = result_of(rewritten)
                outcome = outcome_of(before, after)
                self.pairs[topic, name, outcome] += 1
                if outcome != "same":
                    key = outcome, _kind_of(after.cause) or f"{topic}, {name}"
                    self.examples.setdefault(key, (original, rewritten, name))

    def cases(self, *outcomes):
        """The text of each example with one of these outcomes."""
        for (outcome, _), (original, rewritten, name) in self.examples.items():
            if outcome in outcomes and rewritten is None:
                yield f"==== an original that is {outcome}\n{shown(original)}"
            elif outcome in outcomes:
                yield f"==== {outcome}: {original.topic.name}, {name}\n" + shown(
                    *shrunk(original, rewritten, name, outcome)
                )

    def tables(self):
        yield _table("pairs by topic", OUTCOMES, (((t, o), n) for (t, _, o), n in self.pairs.items()))
        yield _table("pairs by rewrite", OUTCOMES, (((r, o), n) for (_, r, o), n in self.pairs.items()))
        yield _table("original files", ("checked", "refused", "crashed"), self.originals.items())
        yield _table("their lines", ("holds", "refuted", "undecided"), self.verdicts.items())


def _kind_of(cause):
    """A message without its particulars."""
    return " ".join(re.findall(r"(?<![\w'])[a-z]{2,12}(?![\w'])", cause)[-6:])


def _table(title, columns, counts):
    rows = defaultdict(Counter)
    for (row, column), number in counts:
        rows[row][column] += number
    rows["all"] = sum(rows.values(), Counter())
    lines = [(title, *columns), *((name, *(row[column] for column in columns)) for name, row in rows.items())]
    return "".join(f"{name:24}" + "".join(f"{cell:>11}" for cell in cells) + "\n" for name, *cells in lines)


def run(pairs, seed, topics=TOPICS):
    """Take the topics in turn until that many pairs have been compared."""
    tally = Tally()
    for number in range(pairs):
        if tally.pairs.total() >= pairs:
            break
        random = Random(f"{seed} {number}")
        tally.add(calibrated(Generator(topics[number % len(topics)], random).file()), random)
    return tally


def main():
    parser = ArgumentParser(description="Rewrite random claim files, and require the same verdicts.")
    parser.add_argument("--pairs", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--topic", choices=[topic.name for topic in TOPICS], help="this topic only")
    parser.add_argument("--show", nargs="*", choices=OUTCOMES[1:], default=FAILURES, help="the examples to print")
    options = parser.parse_args()
    tally = run(options.pairs, options.seed, [topic for topic in TOPICS if options.topic in (None, topic.name)])
    seconds = process_time()
    print(*tally.cases(*options.show), *tally.tables(), sep="\n")
    print(f"{tally.pairs.total():,} pairs in {seconds:.0f} CPU-seconds, {tally.failures:,} failing")
    return int(tally.failures > 0)


if __name__ == "__main__":
    sys.exit(main())
