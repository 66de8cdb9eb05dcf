"""Checking a claim file from Python."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from exact.core.progress import track
from exact.core.tables import Table, Tabular
from exact.errors import ExactError, InputError
from exact.formats.text import PathLike, read_text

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

    def __init__(self, results: Iterable[ClaimResult], source: str = "") -> None:
        from exact.language.results import overall

        self.results, self._source = tuple(results), source
        self.claims = tuple(result for result in self.results if result.keyword in ("claim", "refute"))
        self.status = overall(result.status for result in self.results)

    def __bool__(self) -> bool:
        if self.status == "undecided":
            raise InputError("a claim in this report is undecided, so read its .status instead")
        return self.status == "holds"

    def _typeset(self, proof: bool) -> str:
        from exact.language.paper import appendix, result

        records = [each.to_dict(with_explanation=proof) for each in self.results]
        return appendix(self._source, records) if self._source else "\n\n".join(map(result, records))

    def _table(self) -> Table:
        rows = ([result.line, result.marked_status, result.text] for result in self.results)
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
    from exact.language.session import Session, many_claims

    with many_claims():
        results = (step.run() for step in track(Session(text, name, Path(folder)).steps(), "Checking claims"))
        return Report((result for result in results if result is not None), text)


def check_file(path: PathLike) -> Report:
    r"""Check the claim file at ``path``. A line with no meaning, or more than one, raises ``ClaimFileError``.

    >>> from pathlib import Path
    >>> from exact import check_file
    >>> _ = Path("coin.claims").write_text("outcomes h, t\nclaim lower(h) = 1/2")
    >>> check_file("coin.claims").status
    'refuted'
    """
    return check_text(read_text(path), str(path), Path(path).parent)


def names_of(path: PathLike) -> dict[str, object]:
    r"""The names that the claim file at ``path`` declares, with its ``space`` and its ``model``. No claim is checked.

    An outcome comes as its event, and an indexed name as a dict. A variable with numeric values comes as a gamble,
    and any other as a dict from its values to their events. Exchangeable ones come as ``Variables``.
    What has no value, for instance because the assumptions are inconsistent, is left out.

    >>> from pathlib import Path
    >>> from exact import names_of
    >>> _ = Path("coin.claims").write_text("outcomes h, t\nassume P(h) >= 1/4")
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


def _python_values(session: Session) -> dict[str, object]:
    from contextlib import suppress

    from exact.core.arithmetic import is_rational
    from exact.language.many_variables import list_outcomes
    from exact.language.rules import as_stated
    from exact.language.scope import NameBinding
    from exact.language.values import DeclaredVariable, Run

    list_outcomes(session.scope.file)
    scope, world = session.scope, session.scope.world

    def converted(binding: NameBinding) -> object:
        if (family := binding.family) is not None:
            return {key[0] if len(key) == 1 else key: converted(member) for key, member in family.members.items()}
        value = scope.value(as_stated(scope.lookup(binding)))
        if isinstance(value, Run):
            return value.group if value.stop is None else value
        if isinstance(value, DeclaredVariable) and not all(map(is_rational, value.space)):
            return {each: world.compare("==", value, each) for each in value.space}
        return world.gamble(value) if isinstance(value, DeclaredVariable) else value

    names: dict[str, object] = {}
    with suppress(ExactError):
        names["space"] = world.space
    for name, binding in {"model": NameBinding(scope.assumptions), **scope.names}.items():
        with suppress(ExactError):
            names[name] = converted(binding)
    return names
