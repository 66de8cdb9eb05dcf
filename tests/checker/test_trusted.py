"""The manual tells a referee the truth about which files to read."""

import json
import sys
from pathlib import Path

from exact.checker import judge
from tests.checker.trusted import CHECKER, PAGE, TABLE, table, trusted, used_by
from tests.stored.files import stored_certificates

# These hand their parts to any other kind, as the manual says.
COMPOSITE = {"claims", "parameters", "previsions", "choices", "variances"}


def test_the_table_of_trusted_files_is_true():
    [written] = TABLE.findall(PAGE.read_text(encoding="utf-8"))
    assert written == table(), "run python -m tests.checker.trusted"


def files_that_run(document):
    names = set()

    def note(frame, event, _):
        if event == "call" and frame.f_code.co_name != "<module>":
            names.add(frame.f_code.co_filename)

    sys.setprofile(note)
    try:
        judge(document)
    finally:
        sys.setprofile(None)
    return {Path(name).relative_to(CHECKER) for name in names if CHECKER in Path(name).parent.parents}


def test_no_other_file_takes_part():
    one_of_each = {
        document["problem"]["kind"]: document for document in map(json.loads, stored_certificates().values())
    }
    allowed = {topic: trusted(topic) for topic in {kind.partition(".")[0] for kind in one_of_each} - COMPOSITE}
    for kind, document in one_of_each.items():
        if files := allowed.get(kind.partition(".")[0]):
            judge(document)  # loads the modules
            assert set() < files_that_run(document) <= files, kind


def test_the_kernel_knows_no_topic_and_the_arithmetic_no_rule():
    for layer, above in ("kernel", {"topics"}), ("arithmetic", {"kernel", "topics"}):
        used = {each.relative_to(CHECKER).parts[0] for path in CHECKER.glob(f"{layer}/*.py") for each in used_by(path)}
        assert layer in used
        assert not used & above
