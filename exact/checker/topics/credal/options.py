"""The options of a decision, and those that its answer keeps and rejects."""

from ...printing import listed, named
from ...reading import Json, array, fields, require, string, strings


class Options:
    """Each is ``written`` with a name and a gamble. The answer lists the names of the ``kept`` ones, in order."""

    def __init__(self, problem: Json, answer: Json) -> None:
        self.written = array(problem["options"])
        for option in self.written:
            fields(option, "name gamble")
        places = {string(option["name"]): place for place, option in enumerate(self.written)}
        require(len(places) == len(self.written), "two options have the same name")
        self.names = list(map(named, places))
        self.kept = [places[name] for name in strings(answer)]
        require(self.kept == sorted(set(self.kept)), "the chosen options are not in order")
        self.rejected = sorted(set(places.values()).difference(self.kept))

    def show_kept(self) -> str:
        return f"{{{listed((self.names[place] for place in self.kept), len(self.kept))}}}"
