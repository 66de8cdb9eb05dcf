"""A worker's share of a claim file, checked with or without a limit on the time of each line.

A native solver cannot be interrupted, so a limit is kept by a child process that ends when it is passed.
The next child goes through the declarations again, and on from the line after.
"""

from __future__ import annotations

import json
import re
import sys
from base64 import b64encode
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple, TypedDict, final

from exact.core.progress import track
from exact.errors import InternalError
from exact.language.errors import ClaimFileError, placed
from exact.language.results import ClaimResult, Record, needs_reason
from exact.language.session import Session, many_claims

_DECLARING = 2.0  # the least seconds for a line that cannot be given up, which may have to load a library
_CITED = re.compile(r"\bline ([0-9]{1,9})")


@final
class FileFailure(TypedDict):
    """An error in a file, or an ``internal`` one."""

    file: str
    line: int | None
    cause: str
    internal: bool


@final
class _StepStarted(TypedDict):
    """The number of the step that is taken next, and how long it may take. None for one that is passed over."""

    started: int | None
    seconds: float


class ShareResults(NamedTuple):
    """The results of a share, each with the number of its ``step``, and its errors."""

    records: list[Record]
    failures: list[FileFailure]


@dataclass(frozen=True)
class Share:
    """Every ``parts``-th line that asks something, from number ``part`` on. All declarations are read."""

    name: str
    text: str
    folder: str
    part: int = 0
    parts: int = 1
    explain: bool = False
    typeset: bool = False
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


def checked(share: Share) -> ShareResults:
    if share.timeout is not None:
        return _supervised(share)
    with many_claims():
        return _sorted_out(track(_records(share, _Progress()), f"Checking {share.name}"))


def _sorted_out(messages: Iterable[Record | FileFailure | _StepStarted]) -> ShareResults:
    found = ShareResults([], [])
    for message in messages:
        if "cause" in message:
            found.failures.append(message)
        elif "status" in message:
            found.records.append(message)
    return found


def _records(share: Share, progress: _Progress) -> Iterator[Record | FileFailure | _StepStarted]:
    """The results, and then any errors. With a time limit, each step first says that it has started."""
    asked, line = 0, None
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
                yield _StepStarted(started=None if is_skipped else number, seconds=seconds)
            if abandoned or is_done:
                step.note_as_asked()
            if not is_skipped and (result := step.run(abandoned)):
                yield _record(share, session, result, number)
    except ClaimFileError as error:
        for each in (error, *error.later):
            yield FileFailure(file=each.file, line=each.line, cause=each.cause, internal=False)
    except Exception as error:
        cause = f"internal error: {InternalError.of(error).cause}"
        yield FileFailure(file=share.name, line=line, cause=cause, internal=True)


def _record(share: Share, session: Session, result: ClaimResult, step: int) -> Record:
    try:
        is_explained = share.explain or share.typeset
        has_reason = is_explained or share.all_reasons or needs_reason(result.keyword, result.status)
        record = result.to_dict(with_reason=has_reason, with_explanation=is_explained)
        if share.certificates:
            record["certificate"] = result.certificate.to_json() if result.certificate else None
        if result.plot is not None:
            record["plot"] = b64encode(result.plot.image("png")).decode() if share.plots else None
            record["reason"] = "not drawn: give --plots DIR"
    except Exception as error:
        raise placed(error, share.name, result.line) from error
    numbers = _CITED.findall(record["reason"] + (record["explanation"] if share.explain else ""))
    record["cited"] = {str(n): session.assumptions[n] for n in sorted(map(int, numbers)) if n in session.assumptions}
    record["step"] = step
    return record


def _supervised(share: Share) -> ShareResults:
    import subprocess

    progress, messages = _Progress(), []
    start = f"import sys; sys.path[:] = {[str(entry) for entry in sys.path]!a}; import {__name__} as s; s._child()"
    while True:
        order = json.dumps([asdict(share), asdict(progress)])
        child = subprocess.run([sys.executable, "-c", start], input=order.encode(), capture_output=True, check=False)
        found = [json.loads(line) for line in child.stdout.split(b"\n")[:-1]]
        messages += found
        if not child.returncode:
            return _sorted_out(messages)
        step = found[-1].get("started") if found else None
        is_late = b"Timeout (" in child.stderr
        if step is None or not (is_late or child.returncode in _OUT_OF_MEMORY):
            cause = f"internal error: the process that checks this file has ended with status {child.returncode}"
            return ShareResults([], [FileFailure(file=share.name, line=None, cause=cause, internal=True)])
        progress.stuck = step if str(step) in progress.abandoned else None
        progress.abandoned[str(step)] = f"took more than {found[-1]['seconds']:g} s" if is_late else _DIED
        progress.resume = max(progress.resume, step)


_DIED = "ended its process, perhaps for lack of memory"
_OUT_OF_MEMORY = (-9, -6)  # the system kills a process that takes too much, and GMP and FLINT abort when refused


def _child() -> None:
    import faulthandler

    stated, progress = json.load(sys.stdin)
    share, channel, sys.stdout = Share(**stated), sys.stdout, sys.stderr
    with many_claims():
        for record in _records(share, _Progress(**progress)):
            faulthandler.cancel_dump_traceback_later()
            print(json.dumps(record), file=channel, flush=True)
            if "started" in record and record["started"] is not None:
                faulthandler.dump_traceback_later(record["seconds"], exit=True)
    faulthandler.cancel_dump_traceback_later()
