"""The six relations between numbers, by their spelling in Python and in terms."""

import operator
from collections.abc import Callable
from typing import Any

RELATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
TERM_RELATIONS = {sign.replace("==", "="): holds for sign, holds in RELATIONS.items()}
