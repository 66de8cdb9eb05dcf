"""How long Lean takes over exported claims, and how many it accepts: ``python -m benchmarks.lean [FOLDER...]``."""

import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from exact import Report, check_file, check_text, to_lean

EXAMPLE = Path(__file__).parents[1] / "examples" / "forecast.claims"


def dense(size: int) -> str:
    """As many assessments as outcomes, each a little below its expectation under the uniform measure."""
    chance = random.Random(size)
    gambles = [[chance.randint(-9, 9) for _ in range(size)] for _ in range(size + 1)]
    lines = [f"assume P({gamble}) >= {sum(gamble) - size // 4}/{size}" for gamble in gambles[1:]]
    return "\n".join([f"outcomes 1..{size}", *lines, f"claim lower({gambles[0]}) < 9"])


def judge(title: str, report: Report) -> Counter:
    exported = to_lean(report)
    counts = Counter(claims=len(report.claims), exported=len(exported.theorems), accepted=0)
    if not exported.theorems:
        return counts
    with tempfile.TemporaryDirectory() as folder:
        exported.save(path := Path(folder) / "claims.lean")
        start = time.perf_counter()
        printed = subprocess.run(["lean", path], capture_output=True, encoding="utf-8", check=False).stdout
    axioms = re.findall(r"' (?:depends on axioms: \[[^]]*\]|does not depend on any axioms)", printed)
    counts["accepted"] = sum("sorryAx" not in line for line in axioms)
    print(f"{title}: {dict(counts)}, in {time.perf_counter() - start:.1f} s", flush=True)
    print(*re.findall(r": error.*\n", printed)[:5], sep="", end="")
    return counts


if __name__ == "__main__":
    for folder in sys.argv[1:]:
        total = sum((judge(str(path), check_file(path)) for path in sorted(Path(folder).rglob("*.claims"))), Counter())
        print(f"All of {folder}: {dict(total)}")
    if not sys.argv[1:]:
        judge(EXAMPLE.name, check_file(EXAMPLE))
        judge("100 outcomes, 100 assessments", check_text(dense(100)))
