"""Lines of the claim language, typed at the prompt about a claim file."""

from __future__ import annotations

import re
from pathlib import Path

from exact.errors import InputError
from exact.formats.files.text import read_text

_TYPED = re.compile(r"(claim|refute|show) +[^\s=.,:].*\s*")


def as_python(source: str, path: Path | None) -> str:
    """The call that checks a ``claim``, ``refute`` or ``show`` line. Any other source stays as it is."""
    if not _TYPED.fullmatch(source):
        return source
    file = path and str(path)
    return f"__import__('exact.cli.typed_claims').cli.typed_claims.answer({source.strip()!r}, {file!r})\n"


def answer(line: str, file: str | None) -> None:
    """Print the result that the line would have at the end of the file, as the file is now."""
    from exact.cli.report import details
    from exact.core.tables import label
    from exact.language.errors import ClaimFileError
    from exact.language.session import Session

    if file is None:
        raise InputError("a claim is about the declarations in a claim file. Start with: exact repl FILE")
    text = f"{read_text(file)}\n{line}"
    last = len(re.split(r"\r\n?|\n", text))
    try:
        steps = Session(text, file, Path(file).parent).steps()
        results = [step.run() for step in steps if not step.reports or step.line.number == last]
    except ClaimFileError as error:
        raise InputError(error.cause) if error.line == last else error from None
    for result in filter(None, results):
        lines = details(result.to_dict())
        if result.status != "shown":
            lines = [result.status + label(f", about {result.about}") * bool(result.about), *lines]
        print("\n".join(lines))
