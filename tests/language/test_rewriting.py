"""A claim's verdict stays when its file is rewritten in a way that keeps its meaning."""

from collections import Counter
from dataclasses import replace

import pytest

from tests.language import rewriting
from tests.language.rewriting_topics import TOPICS


@pytest.mark.parametrize("topic", TOPICS, ids=lambda topic: topic.name)
def test_rewritten_files_get_the_same_verdicts(topic):
    tally = rewriting.run(50, seed=0, topics=[topic])
    assert not tally.failures, "\n".join(tally.cases(*rewriting.FAILURES))
    assert tally.count("same") >= 45, "\n".join(tally.cases("refused", "undecided"))


def test_the_claims_are_a_mix_of_true_and_false(monkeypatch):
    monkeypatch.setattr(rewriting, "REWRITES", {})
    statuses = Counter(status for _, status in rewriting.run(56, seed=1).verdicts.elements())
    assert min(statuses["holds"], statuses["refuted"]) >= statuses.total() / 3


def test_a_rewrite_that_changes_the_meaning_is_caught_and_shrunk(monkeypatch):
    def mirrored(file, random):
        return replace(file, lines=tuple(map(swapped, file.lines)))

    def swapped(term):
        form = {"lower": "upper", "upper": "lower"}.get(term.form, term.form)
        return replace(term, form=form, parts=tuple(map(swapped, term.parts)))

    monkeypatch.setattr(rewriting, "REWRITES", {"swap lower and upper": mirrored})
    tally = rewriting.run(20, seed=0, topics=TOPICS[:1])
    original, rewritten, name = tally.examples["different", "plain, swap lower and upper"]
    smaller, _ = rewriting.shrunk(original, rewritten, name, "different")
    assert len(str(smaller)) < len(str(original))
