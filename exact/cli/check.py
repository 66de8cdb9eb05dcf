"""``exact check``."""

from __future__ import annotations

import json
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from base64 import b64decode
from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import islice
from pathlib import Path

from exact.cli import report, workers
from exact.cli.folders import Folder, variants
from exact.cli.shares import FileFailure, Share, ShareResults, checked
from exact.core.progress import track
from exact.core.tables import label
from exact.errors import InputError
from exact.formats.text import read_text, replacing
from exact.language.results import Record, overall


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a claim file, or a folder of .claims files")
    parser.add_argument("--json", action="store_true", help="print one JSON object in place of the report")
    parser.add_argument("--explain", action="store_true", help="write out each proof, to be checked by hand")
    parser.add_argument("--certificates", metavar="DIR", type=Path, help="write a certificate for each claim")
    parser.add_argument("--latex", metavar="FILE", type=Path, help="write the claims and proofs as a LaTeX document")
    parser.add_argument("--lean", metavar="FILE", type=Path, help="write the claims as theorems for Lean 4")
    parser.add_argument("--plots", metavar="DIR", type=Path, help="write the pictures that 'plot' lines ask for")
    parser.add_argument("--timeout", metavar="SECONDS", type=_seconds, help="leave a slower claim undecided")
    workers.add_arguments(parser)


def _seconds(written: str) -> float:
    try:
        if 0.001 <= float(written) <= 10**7:
            return float(written)
    except ValueError:
        pass
    raise ArgumentTypeError(f"a number of seconds from 0.001 to 10000000 is needed, not {written!r}")


def run(arguments: Namespace) -> int:
    certificates = Folder(arguments.certificates, ".json") if arguments.certificates else None
    plots = Folder(arguments.plots, ".png") if arguments.plots else None
    for target in filter(None, (arguments.latex, arguments.lean)):
        if target.suffix.casefold() == ".claims" or any(
            target.resolve() == Path(each).resolve() for each in arguments.paths
        ):
            raise InputError(f"{label(target)} is a claim file, and would be overwritten. Name another file to write")
    results: list[Record] = []
    errors: list[FileFailure] = []
    exported: list[Record] = []
    sections: list[str] = []
    with workers.executor(arguments.jobs, arguments.scheduler) as pool, _progress():
        for path, stem, text, (records, failures) in _checked_files(arguments, pool):
            if failures:
                errors += failures
                for failure in failures:
                    place = f"{failure['file']}:{failure['line']}" if failure["line"] else failure["file"]
                    print(label(f"{place}: {failure['cause']}"), file=sys.stderr)
                if certificates:
                    certificates.set_aside(path, stem)
                continue
            if arguments.latex:
                sections.append(_section(path, text, records))
            if arguments.lean:
                exported += [record.copy() for record in records if record["keyword"] in ("claim", "refute")]
            _write_files(certificates, plots, path, stem, records)
            if not arguments.json:
                print("\n".join(report.file_report(str(path), text, records, explain=arguments.explain)), flush=True)
            results += records
    status = "error" if errors else overall(record["status"] for record in results)
    if any(error["internal"] for error in errors):
        status = "internal error"
    claims = [record for record in results if record["keyword"] in ("claim", "refute")]
    shown = [record for record in results if record["keyword"] not in ("claim", "refute")]
    if arguments.latex and not errors:
        _write_latex(arguments.latex, sections)
    lean = _write_lean(arguments.lean, exported) if arguments.lean and not errors else None
    if arguments.json:
        printed = {"status": status, "claims": _listed(claims, arguments), "shown": _listed(shown, arguments)}
        print(json.dumps(printed | {"errors": errors} | ({"lean": lean} if lean else {}), indent=2))
    elif results:
        unchecked = sum(bool(record["uncovered"]) for record in claims)
        unshown = sum(record["status"] != "shown" for record in shown)
        print(
            report.summary(
                (record["status"] for record in claims), unchecked, unshown, len({each["file"] for each in errors})
            )
        )
    if lean and not arguments.json:
        print("\n".join(report.lean_summary(lean)))
    return {"holds": 0, "refuted": 1, "error": 2, "undecided": 3, "internal error": 4}[status]


def _listed(records: list[Record], arguments: Namespace) -> list[dict[str, object]]:
    """The records for ``--json``, without what only another option needs."""
    is_asked = {"step": False, "explanation": arguments.explain, "certificate": arguments.certificates}
    return [{key: value for key, value in record.items() if is_asked.get(key, True)} for record in records]


def _section(path: Path, text: str, records: list[Record]) -> str:
    """One file in LaTeX."""
    from exact.formats.display.tex import escaped
    from exact.language.paper import appendix

    return f"\\section*{{{escaped(label(path.stem))}}}\n\n{appendix(text, records)}"


def _write_latex(path: Path, sections: list[str]) -> None:
    from exact.formats.display.latex import whole_document

    with replacing(path) as file:
        file.write(whole_document("\n\n".join(sections)))


def _write_lean(path: Path, claims: list[Record]) -> report.Exported:
    """Write the theorems, and say which claims are left out."""
    from exact.formats.lean.document import ClaimLine, lean_file

    written = lean_file(
        ClaimLine(x["file"], x["line"], x["where"], x["label"], x["text"], json.loads(x["certificate"] or "null"))
        for x in claims
    )
    written.save(path)
    left_out = [{"claim": claim, "reason": reason} for claim, reason in written.left_out]
    return {"file": str(path), "theorems": len(written.theorems), "left_out": left_out}


def _progress() -> AbstractContextManager[object]:
    if not sys.stderr.isatty():
        return nullcontext()
    from exact.formats.display.progress import showing_progress

    return showing_progress()


def _files(paths: list[str]) -> Iterator[tuple[Path, Path]]:
    """Each file once, with a name for its certificates that no other has. An empty folder stands for itself."""
    seen, taken = set(), set()
    for given in map(Path, paths):
        below = sorted(given.rglob("*.[cC][lL][aA][iI][mM][sS]")) if given.is_dir() else []
        named = [(path, path.relative_to(given)) for path in below if not path.is_dir()]
        visible = [(path, name) for path, name in named if not any(part.startswith(".") for part in name.parts)]
        for path, name in visible or [(given, Path(given.name or "claims"))]:
            if path.absolute() not in seen:
                seen.add(path.absolute())
                stem = next(each for each in variants(name.parent / name.stem) if str(each).casefold() not in taken)
                taken.add(str(stem).casefold())
                yield path, stem


def _checked_files(arguments: Namespace, pool: workers.Workers) -> Iterator[tuple[Path, Path, str, ShareResults]]:
    """The text and the records of each file, in order. With few files, each is shared among the workers."""
    files = list(_files(arguments.paths))
    parts = min(pool.size, -(-4 * pool.size // len(files)))
    texts = {path: _text(path) for path, _ in files}

    def share(path: Path, part: int = 0, parts: int = 1) -> Share:
        return Share(
            str(path),
            str(texts[path]),
            str(path.parent.absolute() if arguments.scheduler else path.parent),
            part,
            parts,
            explain=arguments.explain,
            typeset=arguments.latex is not None,
            certificates=arguments.certificates is not None or arguments.lean is not None,
            all_reasons=arguments.json,
            plots=arguments.plots is not None,
            timeout=arguments.timeout,
        )

    readable = (path for path, text in texts.items() if isinstance(text, str))
    found = pool.map(checked, (share(path, part, parts) for path in readable for part in range(parts)))
    for path, stem in track(files, "Checking files", len(files)):
        text = texts[path]
        shares = list(islice(found, parts)) if isinstance(text, str) else [ShareResults([], [text])]
        if len(shares) > 1 and any(each.failures for each in shares):
            shares = list(pool.map(checked, [share(path)]))  # only one who reads every line knows the errors
        records = sorted((record for each in shares for record in each.records), key=lambda record: record["step"])
        yield path, stem, str(text), ShareResults(records, shares[0].failures)


def _text(path: Path) -> str | FileFailure:
    """The text of a file, or why there is none."""
    try:
        if path.is_dir():
            raise InputError("nothing to check: there is no .claims file in this folder")
        return read_text(path)
    except InputError as error:
        line, _, cause = str(error).removeprefix(label(path) + ":").partition(": ")
        number, cause = (int(line), cause) if line.isdigit() else (None, f"{line}: {cause}".strip(": "))
        return FileFailure(file=str(path), line=number, cause=cause, internal=False)


def _write_files(
    certificates: Folder | None, plots: Folder | None, path: Path, stem: Path, records: list[Record]
) -> None:
    """Write each certificate and picture as STEM-LINE, or STEM-LINE.TURN in a loop, and put its path in its place."""
    turns = Counter[int]()
    named = {}
    for record in records:
        turns[record["line"]] += 1
        turn = f".{turns[record['line']]}" if record["where"] else ""
        named[f"{record['line']}{turn}"] = record
    if certificates:
        texts = {name: text.encode() for name, record in named.items() if (text := record["certificate"])}
        for name, written in certificates.replace(path, stem, texts).items():
            named[name]["certificate"] = str(written)
    if plots:
        images = {name: b64decode(image) for name, record in named.items() if (image := record.get("plot"))}
        for name, written in plots.replace(path, stem, images).items():
            named[name]["plot"] = named[name]["reason"] = str(written)
