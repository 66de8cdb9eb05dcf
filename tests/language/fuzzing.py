"""Check mutated claim files. Each must give results with accepted certificates, or an error that names its line.

``python -m tests.language.fuzzing FIRST COUNT`` mutates the docs, the examples and the proofs with those seeds, and
prints each fault and the counts. Folders may follow, to use those only. Each file runs in a fork with caps on memory
and time, so this needs Linux.
"""

import os
import re
import resource
import signal
import sys
import traceback
from collections import Counter
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages
from random import Random
from time import process_time

from exact import ClaimFileError, LimitError, check_text, verify
from exact.language.lines import all_lines, read_lines
from exact.language.signatures import vocabulary

ROOT = Path(__file__).parents[2]
SECONDS, BYTES = 4, 3 * 2**30
ODD = """0; 1; -1; 2; 1/2; 3/2; 10^9; 10^30; 10^5000; -10^5000; 1/10^5000; 10^10^10; inf; -inf; []; {}; ();
""; "x"; 1..0; 1..3; 1..10^30; [0, 1]; (0, 1); {0, 1}; [1/2, 1/2]; [[1, 0]]; {[1, 0]}; model; outcomes; everything;
sqrt(2); (1 = 1); (x -> x); {f : f > 0}; {1: 2}; consistent; lower(everything)""".replace("\n", " ").split("; ")
AROUND = """not {}; -{}; [{}]; {{{}}}; [{}, {}]; {{{}, {}}}; ({}, {}); {} + {}; {} * {}; {} / {}; {}^{};
{} = {}; {} <= {}; {} in {}; {} and {}; {} or {}; {} implies {}; {} given {}; {} then {}; {} on {}; {} ~ 0.5; {}[{}];
{}({}); {}..{}; [{} for z in {}]; [z for z in {}]""".replace("\n", " ").split("; ")
OPENINGS = ["claim", "refute", "show", "claim not", "claim always", "refute always", "claim sometimes", "assume"]
LINES = """impossible {}; parameter zz in [0, 1]; assume P({}) >= 2; assume lower({}) = 1/3; assume desirable({});
assume P({}) >= P({}); invariant ({}, {}); model zm = prior given {}; variable ZZ in 0..1; options zo = {};
set zs = {}; credal zk = {}; measure zp = {}; sequence zq = {}; data zd = {}; target zt = {}; rule zr = {}"""


@dataclass
class Source:
    """A claim file, as its top-level statements with their blocks."""

    folder: Path
    statements: list[str]


def source(text, folder):
    def written(line, depth):
        return "\n".join(["    " * depth + line.text, *(written(inner, depth + 1) for inner in line.block or ())])

    return Source(folder, [written(line, 0) for line in read_lines(text, "seed")])


def published(folders):
    paths = sorted(path for name in folders for kind in ("md", "claims") for path in (ROOT / name).rglob(f"*.{kind}"))
    for path in paths:
        text = path.read_text(encoding="utf-8")
        if path.suffix == ".claims":
            yield source(text, path.parent)
        else:
            yield from (source(block, ROOT / "examples") for block in re.findall(r"```claims.*\n((?s:.*?))```", text))


def pieces(text):
    """The expressions in a file, but for the words that are called and the names that are declared."""
    lines = [line for line in all_lines(read_lines(text, "seed")) if line.keyword not in ("outcomes", "events")]
    nodes = [node for line in lines for top in line.entries for node in top.walk()]
    heads = {id(node.children[0]) for node in nodes if node.kind in ("call", "binding")}
    return [node for node in nodes if id(node) not in heads and node.kind not in ("loop", "filter", "binding", "pair")]


def mutated(sources, seed):
    """The declarations of one file and a few of its claims, with one or two changes."""
    random = Random(seed)
    chosen = random.choice(sources)
    asking = [k for k, text in enumerate(chosen.statements) if re.search(r"^ *(claim|refute|show|plot)", text, re.M)]
    kept = random.sample(asking, min(len(asking), 2))
    lines = [text for k, text in enumerate(chosen.statements[: max(kept) + 1]) if k in kept or k not in asking]
    nodes = pieces("\n".join(lines))

    def operand():
        names = [node for node in nodes if node.kind == "name"]
        return f"({random.choice(ODD) if random.random() < 0.3 else random.choice(nodes + 2 * names).text})"

    def arguments(most):
        return ", ".join(operand() for _ in range(random.randint(0, most)))

    def word(table):
        used = [node.word for node in nodes if node.kind == "attribute"] if table == "method" else []
        vocabulary.load_all()
        known = filter(str.isidentifier, vocabulary.methods if table == "method" else vocabulary.functions)
        return random.choice(used if used and random.random() < 0.5 else sorted(known))

    def expression(old):
        return random.choice(
            [
                operand,
                operand,
                lambda: "(" + random.choice(AROUND).format(*random.sample([f"({old})", operand()], 2)) + ")",
                lambda: f"{word('function')}({arguments(3)})",
                lambda: f"{word('function')}({old})",
                lambda: f"({old}).{word('method')}({arguments(2)})",
            ]
        )()

    for _ in range(random.choice([1, 1, 1, 2])):
        way, place = random.random(), random.randrange(len(lines))
        if way < 0.6:
            node = random.choice(nodes)
            alike = [other.text for other in nodes if other.kind == node.kind and other.text != node.text]
            alike += ODD[:11] * (node.kind == "number")
            part = f"({random.choice(alike)})" if alike and way < 0.45 else expression(node.text)
            new = node.source[: node.start_pos] + part + node.source[node.end_pos :]
            lines = [line.replace(node.source.strip(), new) for line in lines]
        elif way < 0.68:
            lines.append(f"{random.choice(OPENINGS)} {expression(random.choice(nodes).text)}")
        elif way < 0.8:
            lines[-1] = re.sub(r"claim|refute|show", random.choice(OPENINGS), lines[-1])
        elif way < 0.94:
            lines.insert(place + 1, random.choice(re.split(r";\s", LINES)).format(operand(), operand()))
        elif way < 0.97:
            lines.insert(place, random.choice(random.choice(sources).statements))
        else:
            cut = random.randrange(len(lines[place]))
            lines[place] = lines[place][:cut] + lines[place][cut + random.randint(1, 3) :]
    return "\n".join(lines), chosen.folder


def outcome(text, folder):
    """``checked``, ``refused``, or a description of a fault."""
    start = process_time()
    try:
        for result in check_text(text, "fuzzed", folder).results:
            str(result.reason), result.explain()
            if result.certificate is not None and (verdict := verify(result.certificate)).status == "refuted":
                return f"fault: line {result.line} has a rejected certificate: {verdict.reason}"
    except ClaimFileError as error:
        if not 1 <= error.line <= text.count("\n") + 1:
            return f"fault: {error}\n{traceback.format_tb((error.__cause__ or error).__traceback__)[-1]}"
        return f"late: {error}" if isinstance(error, LimitError) and process_time() - start > 2 else "refused"
    except Exception:
        return f"fault: {traceback.format_exc(limit=-2)}"
    return "checked"


def capped(text, folder):
    """The outcome in a process of its own, or ``slow``."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            resource.setrlimit(resource.RLIMIT_AS, (BYTES, BYTES))
            signal.signal(signal.SIGPROF, signal.SIG_DFL)  # a library that the search loads catches it
            signal.setitimer(signal.ITIMER_PROF, SECONDS)
            os.write(writing, outcome(text, folder).encode()[:4000])
        finally:
            os._exit(0)
    os.close(writing)
    with open(reading, errors="replace") as pipe:
        found = pipe.read()
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return found or ("slow" if status == -signal.SIGPROF else f"fault: the process ended with status {status}")


def main(first, count, folders):
    for name in ("flint", "numpy", "highspy"):
        import_module(name)  # once, before the forks
    for module in walk_packages([str(ROOT / "exact")], "exact."):
        if module.name.split(".")[1] not in ("cli", "display", "__main__"):
            import_module(module.name)
    sources, counts = list(published(folders)), Counter()
    for seed in range(first, first + count):
        text, folder = mutated(sources, seed)
        found = capped(text, folder)
        counts[found.partition(":")[0]] += 1
        if found not in ("checked", "refused"):
            print(f"--- seed {seed}: {found}\n{text}\n", flush=True)
    print(dict(counts))
    return bool(counts["fault"] or counts["late"])


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:] or ["docs", "examples", "proofs", "tests"]))
