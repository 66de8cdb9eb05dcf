"""``network NAME:``, a block of assumptions that make a credal network under strong independence."""

from __future__ import annotations

from dataclasses import dataclass

from exact.core.terms import Apply, Named, Sort, Term
from exact.core.variables import Variable
from exact.errors import InputError
from exact.language.errors import ClaimFileError
from exact.language.file import Assumptions, File
from exact.language.lines import Line
from exact.language.operations import assumed
from exact.language.scope import Scope
from exact.language.signatures import vocabulary as words
from exact.language.values import declare
from exact.language.words.declarations import open_block
from exact.models.networks import CredalNetwork
from exact.models.networks.assessed import assessed_network
from exact.models.networks.nodes import NodeError

declare(CredalNetwork, Sort.MODEL, "a credal network")


@dataclass
class _NetworkAssumptions(Assumptions):
    """The assumptions of a ``network`` block."""

    def model(self, file: File) -> Term:
        self.close(file)
        if self.constraint:
            raise InputError(f"{self.constraint} is no assessment, so it cannot be part of a network")
        if not self.terms:
            raise InputError(f"the network {self.name} has no assumptions")
        if self._model is None:
            self._model = Named(self.name, Apply("<network>", self.terms, Sort.MODEL))
            self.about = f"{self.name}, the credal network of {self.spelled_lines()} under strong independence"
        file.about(self.about)
        return self._model


@words.statement("network", block="lines")
def _block(scope: Scope, line: Line) -> Scope:
    """Names a credal network under strong independence, whose rows are the assumptions in the block."""
    world = scope.world
    if line.block is None:
        raise InputError("write 'network NAME:', with its assumptions indented on the next lines")
    if not world.variables or world.groups or world.kept is not None:
        raise InputError("a network is about the variables of earlier 'variable' lines, with no 'impossible' line")
    return open_block(scope, line, _NetworkAssumptions)


@words.function("<network>")
def _network(file: File, term: Apply, *assumptions: object) -> CredalNetwork:
    if file.world.kept is not None:
        raise InputError("a network has no 'impossible' outcomes. Give them probability 0 in its rows")
    parts = [(part, assumed(file, [part])) for part in term.parts]
    owners = [(part, each, found) for part, found in parts for each in found.assessments]
    tight = {place for place, (_, each, found) in enumerate(owners) if any(each is bound for bound in found.tight)}
    among = [Variable(variable.name, variable.space) for variable in file.world.variables]
    try:
        return assessed_network([each for _, each, _ in owners], among, tight)
    except NodeError as error:
        part = owners[error.place][0]
        assert isinstance(part, Named)
        raise ClaimFileError(file.name, int(part.name.split()[1]), str(error)) from None
