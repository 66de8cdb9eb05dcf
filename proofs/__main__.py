"""Run the entries, and count the claims that have a whole certificate."""

import argparse
import sys
import time
from pathlib import Path

from exact import ExactError
from proofs.papers import PAPERS
from proofs.running import EntryError, run_file


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m proofs", description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, help="run only these files or folders")
    files = [path for paper in PAPERS for path in paper.files]
    chosen = {} if (paths := parser.parse_args().paths) else dict.fromkeys(files)
    for given in paths:
        inside = [path for path in files if path.resolve().is_relative_to(given.resolve())]
        chosen |= dict.fromkeys(inside or parser.error(f"{given} has no entries"))
    results, status = [], 0
    for path in chosen:
        start = time.process_time()
        try:
            results += run_file(path)
            print(f"{time.process_time() - start:5.1f} s  {path.parent.name}/{path.name}")
        except (EntryError, ExactError) as error:
            print(error, file=sys.stderr)
            status = 1
    is_whole = [each for result in results for each in result.is_whole]
    print(f"{sum(is_whole)} of {len(is_whole)} claims have a whole certificate")
    return status


if __name__ == "__main__":
    sys.exit(main())
