"""Equal sequences, slices and subsequences. Each forgery passes every condition of the checker but one."""

from random import Random

import pytest

from exact import LimitError, Space, from_blocks, geometric, periodic, select, selection_rule, verify
from tests.certificates import accepted, forged, rejected, skips_nothing

coin = Space("ht")
htt = periodic(coin.sequence("htt"))
odd = periodic(selection_rule([1, 0]))
sparse = geometric([selection_rule([0, 0, 0]), selection_rule([1])], 2)

ANSWERS = {
    "slice": lambda: htt.slice(10**30, 10**30 + 3).equals("htth"),
    "select": lambda: select(htt, odd).prefix(4).equals("htth"),
    "sparse": lambda: select(htt, sparse).slice(2, 3).equals("tt"),
    "order": lambda: coin.sequence("hth").equals("hht"),
    "masses": lambda: coin.sequence([[1, 0], "t"]).equals("ht"),
    "long": lambda: (coin.sequence("ht") * 10**20).equals(coin.sequence("ht") * 10**20),
    "empty": lambda: select(coin.sequence("ht"), selection_rule([0, 0])).equals([]),
}
RULE = "problem.sequence.slice.rule"


@pytest.mark.parametrize("name", ANSWERS)
def test_honest_certificates_are_read_whole(name):
    answer = accepted(ANSWERS[name]())
    assert bool(answer) == (name != "order")
    assert skips_nothing(answer)


@pytest.mark.parametrize(
    ("name", "changes", "because"),
    [
        ("order", {"answer": True}, "the opposite"),
        ("masses", {"answer": False}, "the opposite"),
        ("slice", {"problem.sequence.start": str(10**30 + 1), "problem.sequence.stop": str(10**30 + 4)}, "opposite"),
        ("slice", {"problem.other.space.outcomes": ["t", "h"]}, "different spaces"),
        ("slice", {"problem.sequence": htt.to_json(None)}, "has no end"),
        ("select", {f"{RULE}.letters": [0, 1], "problem.sequence.slice.stop": "8"}, "the opposite"),
        ("select", {"problem.sequence.slice.stop": "6"}, "past the end"),
        ("select", {f"{RULE}.space.outcomes": ["1", "0"]}, "zeros and ones"),
        ("select", {f"{RULE}.letters.0": ["1/2", "1/2"]}, "holds a measure"),
        ("long", {"problem.other.rules.0.word": [1, 0]}, "the opposite"),
    ],
)
def test_forgery(name, changes, because):
    assert rejected(forged(ANSWERS[name](), changes), because)


def test_sequences_that_agree_as_far_as_they_are_walked_may_differ(monkeypatch):
    monkeypatch.setattr("exact.checker.topics.sequences.subsequences.MAX_WALK", 1)
    assert rejected(forged(ANSWERS["order"](), {"answer": True}), "too long to walk")


def test_slices_and_subsequences_agree_with_lists():
    random = Random(0)

    def drawn(make, letters):
        words = [make(random.choices(letters, k=random.randint(1, 3))) * random.randint(1, 3) for _ in range(3)]
        return (words[0] + words[1]) * random.randint(1, 3) + words[2]

    for _ in range(60):
        whole, rule = drawn(coin.sequence, "ht"), periodic(drawn(selection_rule, [0, 1]))
        start = random.randint(1, whole.length)
        stop = random.randint(start, whole.length)
        letters = [letter for letter, bit in zip(list(whole)[start - 1 : stop], rule) if bit]
        answer = select(whole.slice(start, stop), rule).equals(letters)
        assert answer
        assert verify(answer.certificate)


def test_an_index_far_beyond_the_blocks_is_refused_early():
    drawn = []
    with pytest.raises(LimitError, match="rate of growth"):
        from_blocks(coin, lambda j: drawn.append(j) or "ht")[10**9]
    assert len(drawn) == 2048
    assert from_blocks(coin, lambda j: coin.sequence("h") * j)[10**7] == "h"
    assert from_blocks(coin, lambda j: coin.sequence("h") * 2 ** (j // 100))[10**14] == "h"
