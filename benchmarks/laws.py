"""How many standard laws and near misses are decided, and how fast.

Run ``python -m benchmarks.laws``, or add the names of some files in ``benchmarks/claims``. Times are CPU seconds for
one line, with its certificate checked, once the modules are loaded.
"""

import re
import sys
from collections import Counter
from pathlib import Path
from statistics import median
from time import process_time

from exact import check_text

FOLDER = Path(__file__).parent / "claims"
SLOW = 1.0


def lines(path):
    """Each ``claim`` and ``refute`` line of a file, with what the file declares before it."""
    declarations = []
    for line in re.split(r"\n(?! )", path.read_text(encoding="utf-8")):
        if line.startswith(("claim", "refute")):
            yield "\n".join(declarations), line
        else:
            declarations.append(line)


def main(names):
    check_text("events A, B\nclaim always lower(A | B) <= upper(A | B)\nrefute always lower(A | B) <= lower(A)")
    statuses, times = Counter(), {"claim": [], "refute": []}
    for path in sorted(FOLDER.glob("*.claims")):
        for declarations, line in lines(path) if not names or path.stem in names else ():
            start = process_time()
            [result] = check_text(f"{declarations}\n{line}").claims
            times[keyword := line.split()[0]].append(seconds := process_time() - start)
            statuses[keyword, result.status] += 1
            if result.status != "holds" or seconds > SLOW:
                print(f"{result.status:10}{seconds:6.2f} s  {' '.join(line.split())}", flush=True)
    for keyword, kind in (("claim", "laws"), ("refute", "near misses")):
        own = times[keyword]
        print(
            f"{kind}: {statuses[keyword, 'holds']} of {len(own)} decided, {statuses[keyword, 'refuted']} wrong. "
            f"Median {median(own):.3f} s, slowest {max(own):.1f} s, {sum(x <= SLOW for x in own)} within a second"
        )


if __name__ == "__main__":
    main(sys.argv[1:])
