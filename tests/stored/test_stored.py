"""Every later release opens the stored files, and reads them as the release that stored them did."""

import json
import re
from importlib import import_module

import jsonschema
import pytest

from exact import check_text, fixture_schema
from exact.checker.dispatch import TOPICS
from tests.certificates import faultless
from tests.stored.files import VERSIONS, stored_certificates

CERTIFICATES = stored_certificates()


def stored(pattern):
    paths = [path for folder in VERSIONS for path in sorted(folder.glob(pattern))]
    return pytest.mark.parametrize("path", paths, ids=lambda path: f"{path.parent.name}/{path.name}")


@pytest.mark.parametrize("name", CERTIFICATES)
def test_a_certificate_is_accepted(name):
    faultless(CERTIFICATES[name])


def test_every_kind_has_a_certificate():
    kinds = {
        f"{topic}.{name}" for topic in TOPICS for name in import_module(f"exact.checker.topics.{TOPICS[topic]}").KINDS
    }
    documents = map(json.loads, CERTIFICATES.values())
    assert kinds == {document["problem"]["kind"] for document in documents}


@stored("*.claims.txt")
def test_a_claim_file_has_the_verdicts_in_its_comments(path):
    text = path.read_text(encoding="utf-8")
    lines = ((number, line) for number, line in enumerate(text.split("\n"), 1) if re.match("claim|refute", line))
    expected = {number: "refuted" if line.endswith("# refuted") else "holds" for number, line in lines}
    claims = check_text(text).claims
    assert {claim.line: claim.status for claim in claims} == expected
    assert all(faultless(claim.certificate).reason for claim in claims)


@stored("fixtures.json")
def test_fixtures_meet_the_schema_and_their_certificates_are_accepted(path):
    batch = json.loads(path.read_text(encoding="utf-8"))
    jsonschema.validate(batch, fixture_schema())
    assert len([faultless(json.dumps(case["certificate"])) for case in batch["cases"]]) == 8
