"""Reading text, and writing files so that none is left half written."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, TypeAlias

from exact.core.tables import label
from exact.errors import InputError

PathLike: TypeAlias = str | os.PathLike[str]


def read_text(path: PathLike) -> str:
    """The text of a UTF-8 file, without its byte order mark and with its line ends made ``\\n``."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"give the path of a file, not a {type(path).__name__}")
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"{label(path)}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{label(path)}:{line}: this is not UTF-8 text. Save the file as UTF-8") from None


@contextmanager
def replacing(path: PathLike, *, binary: bool = False) -> Iterator[IO[Any]]:
    """A file to write, which takes the place of ``path`` only once it is whole."""
    target = Path(path)
    opened = partial(open, mode="wb") if binary else partial(open, mode="w", encoding="utf-8", newline="")
    try:
        if target.exists() and not target.is_file():  # a pipe or a device must not be replaced
            with opened(target) as file:
                yield file
            return
        target = target.resolve()
        draft = target.with_name(f".{os.urandom(8).hex()}.part")
        try:
            with opened(draft) as file:
                if target.exists():
                    shutil.copymode(target, draft)
                yield file
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{label(path)}: {error.strerror or error}") from None
