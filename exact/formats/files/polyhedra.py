"""The ``.ine`` and ``.ext`` files of cddlib and lrs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from fractions import Fraction
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from exact.core.interface import require_model
from exact.core.measures import Measure
from exact.core.parameters.holders import varies
from exact.core.spaces import Space, require_space
from exact.core.tables import label
from exact.errors import InputError, ParameterError
from exact.formats.text import PathLike, read_text, replacing
from exact.limits import MAX_OUTCOMES
from exact.models.desirability.assessments import P
from exact.numbers.rationals import rational, shorten, text

if TYPE_CHECKING:
    from exact.models.credal.sets import CredalSet
    from exact.models.desirability.model import Model

_COMMENT = re.compile(r"(?:^|\s)(?!\*{3,}\s+[0-9]+\s+(?:integer|rational|real)\b)[*#].*", re.IGNORECASE)
_COUNT = re.compile(r"[0-9]{1,18}")
_TYPES = ("integer", "rational", "real")
_EQUALITIES = ("linearity", "equality", "partial_enum", "partial_enumeration")
_UNSUPPORTED = ("project", "eliminate", "extract", "preprojection", "strict_inequality", "voronoi")
_COBASIS = re.compile(r"\s*[vf]#[0-9].*")

# What lrs writes in its output. It repeats each option there, as a comment.
_FROM_LRS = re.compile(r"\*(\*{2,}\s+[0-9]+\s+rational|lrs:|mplrs:|totals:)")
_CUTTING_OPTION = re.compile(r"\*(countonly|maxcobases|maxdepth|mindepth|restart|truncate)\b")
_CUT_SHORT = re.compile(r"\*(tree truncated|(lower|upper) bound on objective|complete enumeration may not)")
_MOST_ROWS = re.compile(r"\*(?:maxoutput|maximum number of output lines =)\s+([0-9]{1,18})\b")
_TOTAL = re.compile(r"\*totals:\s+(?:vertices|facets)=([0-9]{1,18})\b")


class _FileToken(NamedTuple):
    text: str
    line: int
    starts_line: bool


class FileRow(NamedTuple):
    """The numbers of a row, the line on which it starts, and whether ``linearity`` lists it."""

    numbers: list[Fraction]
    line: int
    linear: bool


@dataclass
class PolyhedronFile:
    """What a file states. Each row has one more number than the ``dimension``."""

    by_points: bool = False
    is_marked: bool = False
    dimension: int = 0
    rows: tuple[FileRow, ...] = ()


class _Reader:
    def __init__(self, path: PathLike) -> None:
        self.name, self.read = label(path), PolyhedronFile()
        lines = list(enumerate(map(str.strip, read_text(path).lower().split("\n")), 1))
        self.comments = [_FileToken(line, number, True) for number, line in lines if line.startswith("*")]
        self.words = [
            _FileToken(word, number, not place)
            for number, line in lines
            if not _COBASIS.fullmatch(line)
            for place, word in enumerate(_COMMENT.sub("", line).split())
        ]
        self.representations: set[bool] = set()
        self.linear: dict[int, _FileToken] = {}

    def error(self, word: _FileToken, cause: str) -> InputError:
        return InputError(f"{self.name}:{word.line}: {cause}")

    def polyhedron(self) -> PolyhedronFile:
        words = self.words
        starts = [at for at, (word, *_) in enumerate(words[:-3]) if word == "begin" and words[at + 3].text in _TYPES]
        if not starts:
            raise InputError(f"{self.name}: there is no 'begin' followed by a line such as '4 3 rational'")
        if len(starts) > 1:
            raise self.error(words[starts[1]], "a second matrix begins here. Keep one in each file")
        begin = starts[0]
        end = next((at for at in range(begin, len(words)) if words[at].text == "end"), None)
        if end is None:
            raise self.error(words[-1], "the file stops before 'end'")
        for at in (*range(begin), *range(end + 1, len(words))):
            self._option(at, before=at < begin)
        self.read.rows = tuple(self._rows(words[begin + 1], words[begin + 2], words[begin + 4 : end]))
        self._require_complete()
        for index, word in self.linear.items():
            if not 1 <= index <= len(self.read.rows):
                raise self.error(word, f"there is no row {index}")
        return self.read

    def _require_complete(self) -> None:
        """Refuse the output of an lrs run that may have stopped early, since its rows describe another set."""
        count, is_output = len(self.read.rows), any(_FROM_LRS.match(comment.text) for comment in self.comments)
        for comment in self.comments:
            most, total = _MOST_ROWS.match(comment.text), _TOTAL.match(comment.text)
            is_limited = _CUTTING_OPTION.match(comment.text) or (most and count >= int(most[1]))
            if _CUT_SHORT.match(comment.text) or (is_output and is_limited):
                said = shorten(label(" ".join(comment.text[1:].split())))
                cause = f"lrs may have stopped early ({said!r}), so rows may be missing. Run it without that option"
                raise self.error(comment, cause)
            if total and count < int(total[1]):
                raise self.error(comment, f"lrs counted {total[1]} rows, but only {count} are in the file")

    def _option(self, at: int, *, before: bool) -> None:
        """Free text is skipped. An option that changes the set is obeyed or refused.

        Masses are never negative, so ``nonnegative`` is obeyed whether it stands there or not.
        """
        word, rest = self.words[at], (self.words[later] for later in range(at + 1, len(self.words)))
        alone = at + 1 == len(self.words) or self.words[at + 1].starts_line
        if word.text in ("h-representation", "v-representation") or (
            word.text == "hull" and word.starts_line and alone
        ):
            self.read.by_points, self.read.is_marked = word.text != "h-representation", True
            self.representations.add(self.read.by_points)
            if len(self.representations) > 1:
                raise self.error(word, "the file is marked both as an H-representation and as a V-representation")
        elif word.starts_line and not alone and word.text not in _EQUALITIES and _is_like_linearity(word.text):
            if _COUNT.fullmatch(self.words[at + 1].text):
                raise self.error(word, f"{shorten(word.text)!r} is no option. Did you mean 'linearity'?")
        elif word.text in _EQUALITIES + _UNSUPPORTED:
            numbers = [int(each.text) for each in takewhile(lambda each: _COUNT.fullmatch(each.text), rest)]
            if not numbers and not (word.starts_line and (alone or not before)):
                return
            if word.text in _UNSUPPORTED:
                raise self.error(word, f"the option {word.text!r} changes the set, and is not supported")
            if not numbers or numbers[0] != len(numbers) - 1:
                raise self.error(word, f"{word.text!r} needs a count, and then that many row numbers")
            self.linear |= dict.fromkeys(numbers[1:], word)

    def _rows(self, height: _FileToken, width: _FileToken, body: list[_FileToken]) -> Iterator[FileRow]:
        if not _COUNT.fullmatch(width.text) or not 2 <= int(width.text) <= MAX_OUTCOMES:
            raise self.error(width, f"{shorten(width.text)!r} is no number of columns")
        size, numbers = int(width.text), list(map(self._number, body))
        self.read.dimension = size - 1
        count, left_over = divmod(len(numbers), size)
        if left_over or not (set(height.text) == {"*"} or height.text == str(count)):
            promised = f"{shorten(label(height.text))} rows of {size} numbers"
            raise self.error(height, f"this line announces {promised}, but {len(numbers)} numbers follow")
        for index, start in enumerate(range(0, len(numbers), size), 1):
            yield FileRow(numbers[start : start + size], body[start].line, index in self.linear)

    def _number(self, word: _FileToken) -> Fraction:
        try:
            return rational(word.text)
        except InputError as error:
            raise self.error(word, str(error)) from None


def _is_like_linearity(word: str) -> bool:
    return not word.startswith("in") and bool(get_close_matches(word, ("linearity", "equality"), cutoff=0.75))


def read_polyhedron(path: PathLike) -> PolyhedronFile:
    """The rows of a file, whatever its suffix."""
    return _Reader(path).polyhedron()


def read_credal_set(path: PathLike, space: Space) -> CredalSet:
    r"""The credal set in the cddlib or lrs file at ``path``. Its coordinates are the masses on ``space``, in order.

    An H-representation gives the measures that satisfy its rows, and a V-representation the hull of its points.

    >>> from pathlib import Path
    >>> from exact import Space, read_credal_set
    >>> _ = Path("coin.ine").write_text("begin\n1 3 rational\n-1/4 1 0\nend\n")
    >>> print(read_credal_set("coin.ine", Space(["h", "t"])).upper([0, 1]))
    3/4
    """
    from exact.models.credal.sets import CredalSet

    require_space(space)
    name, read = label(path), read_polyhedron(path)
    if read.dimension != space.size:
        raise InputError(f"{name}: the file has {read.dimension} coordinates, and the space {space.size} outcomes")
    if not read.by_points:
        # As constraints, the rows of measures would say nothing.
        if read.rows and not read.is_marked and all(_is_measure(row.numbers) for row in read.rows):
            raise InputError(f"{name}: the rows look like points. Write V-representation or H-representation above")
        rows = ((P(row.numbers[1:]), -row.numbers[0], row) for row in read.rows)
        constraints = [(p == bound if row.linear else p >= bound).named(f"{name}:{row.line}") for p, bound, row in rows]
        return CredalSet.from_constraints(space, constraints)
    if not read.rows:
        return CredalSet.from_constraints(space, [P(space.everything) <= 0])
    return CredalSet.from_points(space, [_point(name, row, space) for row in read.rows])


def _is_measure(numbers: list[Fraction]) -> bool:
    """Whether a row starts with a scale, and goes on with masses that sum to about that."""
    scale, *masses = numbers
    return min(masses) >= 0 and 50 * abs(sum(masses) - scale) < scale


def _point(name: str, row: FileRow, space: Space) -> Measure:
    scale, *masses = row.numbers
    try:
        if scale <= 0 or row.linear:
            raise InputError("this row is a ray or a line, and a credal set has only points, whose rows start with 1")
        return space.measure([mass / scale for mass in masses])
    except InputError as error:
        raise InputError(f"{name}:{row.line}: {error}") from None


def write_credal_set(path: PathLike, credal_set: CredalSet | Model) -> None:
    """Write the constraints of a credal set or a model to an ``.ine`` file, or its vertices to an ``.ext`` file.

    ``credal_set`` is the set or the model, and the ending of ``path`` chooses the format.

    >>> from pathlib import Path
    >>> from exact import CredalSet, Space, write_credal_set
    >>> write_credal_set("coin.ext", CredalSet(Space(["h", "t"]), [["1/4", "3/4"]]))
    >>> print(Path("coin.ext").read_text())
    V-representation
    begin
    1 3 rational
    1 1/4 3/4
    end
    """

    credal_set, suffix = require_model(credal_set, "a file of measures").credal_set(), Path(path).suffix.lower()
    if varies(credal_set):
        raise ParameterError("these files hold only numbers, so write the set for one value of its parameters")
    size = credal_set.space.size
    rows: list[list[int | Fraction]]
    if suffix == ".ext":
        heading, rows = "V-representation", [[1, *vertex] for vertex in credal_set.vertices()]
    elif suffix == ".ine":
        heading, rows = "H-representation\nlinearity 1 1", [[-1, *[1] * size]]
        rows += [[0, *(int(x == y) for y in range(size))] for x in range(size)]
        for each in credal_set.constraints():
            sign = -1 if each.kind == "upper" else 1
            rows.append([-sign * each.bound, *(sign * value for value in each.gamble)])
    else:
        raise InputError(f"{label(path)}: the name must end in .ine for constraints, or in .ext for vertices")
    with replacing(path) as file:
        file.write(f"{heading}\nbegin\n{len(rows)} {size + 1} rational\n")
        file.writelines(" ".join(map(text, row)) + "\n" for row in rows)
        file.write("end\n")
