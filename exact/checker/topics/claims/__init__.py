"""The kinds ``claims.*``: a line of a claim file, as a statement about answers that have their own proofs.

``statement`` is the present form. ``steps`` reads the form of ``exact-certificate/1``.
"""

from .statement import statement
from .steps import claim, unfounded

KINDS = {"statement": statement, "claim": claim, "unfounded": unfounded}
