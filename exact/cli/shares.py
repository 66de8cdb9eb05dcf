"""A worker's share of a claim file, checked with or without a limit on the time of each line.

A native solver cannot be interrupted, so a limit is kept by a child process that ends when it is passed.
The next child goes through the declarations again, and on from the line after.
"""

from __future__ import annotations

import gc
import json
import re
import sys
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

from exact.checker import remembering
from exact.core.progress import track
from exact.errors import InternalError
from exact.language.errors import ClaimFileError, placed
from exact.language.results import ClaimResult
from exact.language.session import Session

Record: TypeAlias = dict[str, Any]

_DECLARING = 2.0  # the least seconds for a line that cannot be given up, which may have to load a library


@dataclass(frozen=True)
class Share:
    """Every ``parts``-th line that asks something, from number ``part`` on. All declarations are read."""

    name: str
    text: str
    folder: str
    part: int = 0
    parts: int = 1
    explain: bool = False
    certificates: bool = False
    all_reasons: bool = True
    plots: bool = False
    timeout: float | None = None


@dataclass
class _Progress:
    """How far earlier children came, and why they gave up some steps, by the steps' numbers."""

    resume: int = 0
    stuck: int | None = None  # a step that could not even be given up in time
    abandoned: dict[str, str] = field(default_factory=dict)


def checked(share: Share) -> list[Record]:
    """The results as plain data, each with the number of its ``step``. Errors come last, and have a ``cause``."""
    if share.timeout is not None:
        return _supervised(share)
    with _rare_collections(), remembering():
        return list(track(_records(share, _Progress()), f"Checking {share.name}"))


@contextmanager
def _rare_collections() -> Iterator[None]:
    """A long file makes many objects that stay, and looking for cycles among them would take a fifth of the time."""
    usual = gc.get_threshold()
    gc.set_threshold(50_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def _records(share: Share, progress: _Progress) -> Iterator[Record]:
    """The results. With a time limit, each step first says that it has ``started``, and how long it may take."""
    number = asked = 0
    line = None
    try:
        session = Session(share.text, share.name, Path(share.folder), lazily=share.parts > 1)
        for number, step in enumerate(session.steps()):
            asked, line = asked + step.reports, step.line.number
            abandoned, is_done = progress.abandoned.get(str(number), ""), step.reports and number < progress.resume
            if abandoned and (number == progress.stuck or not step.computes):
                raise ClaimFileError(share.name, step.line.number, f"this line {abandoned}, and later ones need it")
            is_skipped = is_done or (step.reports and (asked - 1) % share.parts != share.part)
            if share.timeout is not None:
                seconds = share.timeout if step.computes and not abandoned else max(share.timeout, _DECLARING)
                yield {"started": None} if is_skipped else {"started": number, "seconds": seconds}
            if abandoned or is_done:
                step.note_as_asked()
            if not is_skipped and (result := step.run(abandoned)):
                yield _record(share, session, result) | {"step": number}
    except ClaimFileError as error:
        for each in (error, *error.later):
            yield {"file": each.file, "line": each.line, "cause": each.cause, "internal": False, "step": number}
    except Exception as error:
        cause = f"internal error: {InternalError.of(error).cause}"
        yield {"file": share.name, "line": line, "cause": cause, "internal": True, "step": number}


def _record(share: Share, session: Session, result: ClaimResult) -> Record:
    try:
        is_plain = result.status == "holds" and result.keyword == "claim"
        record = result.to_dict(with_reason=share.all_reasons or not is_plain)
        if share.explain:
            record["explanation"] = result.explain()
        if share.certificates:
            record["certificate"] = result.certificate and result.certificate.to_json()
        if result.plot is not None:
            record["plot"] = b64encode(result.plot.image("png")).decode() if share.plots else None
            record["reason"] = "not drawn: give --plots DIR"
    except Exception as error:
        raise placed(error, share.name, result.line) from error
    numbers = re.findall(r"\bline ([0-9]{1,9})", record.get("reason", "") + record.get("explanation", ""))
    record["cited"] = {
        str(n): session.assumptions[n] for n in sorted(set(map(int, numbers)) & session.assumptions.keys())
    }
    return record


def _supervised(share: Share) -> list[Record]:
    import subprocess

    progress, records = _Progress(), list[Record]()
    start = f"import sys; sys.path[:] = {[str(entry) for entry in sys.path]!a}; import {__name__} as s; s._child()"
    while True:
        order = json.dumps([asdict(share), asdict(progress)])
        child = subprocess.run([sys.executable, "-c", start], input=order.encode(), capture_output=True, check=False)
        found = [json.loads(line) for line in child.stdout.split(b"\n")[:-1]]
        records += [record for record in found if "line" in record]
        if not child.returncode:
            return records
        step = found[-1].get("started") if found else None
        is_late = b"Timeout (" in child.stderr
        if step is None or not (is_late or child.returncode in _OUT_OF_MEMORY):
            cause = f"internal error: the process that checks this file has ended with status {child.returncode}"
            return [{"file": share.name, "line": None, "cause": cause, "internal": True, "step": step or 0}]
        progress.stuck = step if str(step) in progress.abandoned else None
        progress.abandoned[str(step)] = f"took more than {found[-1]['seconds']:g} s" if is_late else _DIED
        progress.resume = max(progress.resume, step)


_DIED = "ended its process, perhaps for lack of memory"
_OUT_OF_MEMORY = (-9, -6)  # the system kills a process that takes too much, and GMP and FLINT abort when refused


def _child() -> None:
    import faulthandler

    stated, progress = json.load(sys.stdin)
    share, channel, sys.stdout = Share(**stated), sys.stdout, sys.stderr
    with remembering():
        for record in _records(share, _Progress(**progress)):
            faulthandler.cancel_dump_traceback_later()
            print(json.dumps(record), file=channel, flush=True)
            if record.get("started") is not None:
                faulthandler.dump_traceback_later(record["seconds"], exit=True)
    faulthandler.cancel_dump_traceback_later()
