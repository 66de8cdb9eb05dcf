"""Checking a claim file from Python."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from exact.core.progress import track
from exact.core.tables import Table, Tabular
from exact.errors import ExactError, InputError
from exact.formats.files.text import PathLike, read_text

if TYPE_CHECKING:
    from exact.language.results import ClaimResult
    from exact.language.session import Session


class Report(Tabular):
    """The results of a claim file. It is truthy exactly when every claim holds and all else is shown.

    ``claims`` has a ``ClaimResult`` for each ``claim`` and ``refute``, and ``results`` also has those of ``show``.

    >>> from exact import check_text
    >>> report = check_text("claim 1/2 + 1/3 = 5/6\\nrefute 0.33 = 1/3")
    >>> report.status, [claim.line for claim in report.claims]
    ('holds', [1, 2])
    """

    def __init__(self, results: Iterable[ClaimResult]) -> None:
        from exact.language.results import overall

        self.results = tuple(results)
        self.claims = tuple(result for result in self.results if result.keyword in ("claim", "refute"))
        self.status = overall(result.status for result in self.results)

    def __bool__(self) -> bool:
        if self.status == "undecided":
            raise InputError("a claim in this report is undecided, so read its .status instead")
        return self.status == "holds"

    def _table(self) -> Table:
        rows = ([result.line, result.status, result.text] for result in self.results)
        return Table.abridged(f"Report: {self.status}", (), rows, len(self.results))


def check_text(text: str, name: str = "<text>", folder: PathLike = ".") -> Report:
    """Check claims given as text. Errors call it ``name``, and paths in it are relative to ``folder``.

    >>> from exact import check_text
    >>> check_text('''
    ... outcomes rain, dry
    ... assume P(rain) >= 1/4
    ... claim upper(dry) = 3/4
    ... ''')
    Report: holds
      4  holds  claim upper(dry) = 3/4
    """
    from exact.language.session import Session

    results = (step.run() for step in track(Session(text, name, Path(folder)).steps(), "Checking claims"))
    return Report(result for result in results if result is not None)


def check_file(path: PathLike) -> Report:
    """Check a claim file. A line with no meaning, or more than one, raises ``ClaimFileError``.

    >>> from pathlib import Path
    >>> from exact import check_file
    >>> _ = Path("coin.claims").write_text("outcomes h, t\\nclaim lower(h) = 1/2")
    >>> check_file("coin.claims").status
    'refuted'
    """
    return check_text(read_text(path), str(path), Path(path).parent)


def names_of(path: PathLike) -> dict[str, Any]:
    """The names that a claim file declares, with its ``space`` and its ``model``. No claim is checked.

    An outcome comes as its event, and an indexed name as a dict. A variable with numeric values comes as a gamble,
    and any other as a dict from its values to their events. Exchangeable ones come as ``Variables``.
    What has no value, for instance because the assumptions are inconsistent, is left out.

    >>> from pathlib import Path
    >>> from exact import names_of
    >>> _ = Path("coin.claims").write_text("outcomes h, t\\nassume P(h) >= 1/4")
    >>> names = names_of("coin.claims")
    >>> print(names["model"].upper(names["t"]))
    3/4
    """
    from exact.language.session import Session

    session = Session(read_text(path), str(path), Path(path).parent)
    for step in session.steps(need_claims=False):
        if not step.reports:
            step.run()
    return _python_values(session)


def _python_values(session: Session) -> dict[str, Any]:
    from contextlib import suppress

    from exact.language.truths import plain
    from exact.language.values import Family, Variable, is_number

    scope = session.scope

    def converted(value: Any) -> Any:
        if type(value) is Family:
            members = value.members.items()
            return {key[0] if len(key) == 1 else key: converted(scope.resolve(found)) for key, found in members}
        if group := getattr(value, "group", None):  # exchangeable variables
            return group[value.position] if isinstance(value, Variable) else group if value.stop is None else value
        if type(value) is Variable and not all(map(is_number, value.values)):
            return {each: scope.operate("=", value, each) for each in value.values}
        return scope.gamble(value) if type(value) is Variable else plain(value)

    names = {}
    with suppress(ExactError):
        names["space"] = scope.space
    with suppress(ExactError):
        names["model"] = scope.stated.model(scope, as_stated=True)
    for name, binding in scope.names.items():
        with suppress(ExactError):
            names[name] = converted(scope.resolve(binding, as_stated=True))
    return names
