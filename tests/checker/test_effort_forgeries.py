"""A short certificate cannot ask for much work or memory, and an honest one that needs more can be allowed it."""

import json

import pytest

from exact import Adaptive, Exchangeable, InputError, P, Space, Variables, verify, weak_law
from exact.checker import allowance as effort
from exact.checker import judge
from exact.cli.commands import main
from tests.certificates import written
from tests.checker.costly import COSTLY, consistent, plain, repeated


@pytest.mark.parametrize("name", COSTLY)
def test_a_costly_certificate_is_given_up(name):
    message = judge(json.loads(json.dumps(written(*COSTLY[name]))), effort=1 / 200).text()
    assert message.startswith(("not checked", "REJECTED: the space is too large"))


def test_the_allowance_is_for_all_parts_together():
    part = consistent(plain({"counts": {"outcomes": ["h", "t"]}, "total": 99_999}))
    assert judge(written(*part), effort=1 / 1000).accepted
    problem, answer, proof = repeated(part, 9)
    totals = range(99_991, 100_000)  # the same model would be read only once
    problem["parts"] = [consistent(plain({"counts": {"outcomes": ["h", "t"]}, "total": n}))[0] for n in totals]
    assert "more work" in judge(written(problem, answer, proof), effort=1 / 1000).message


def test_memory_is_counted_until_its_part_ends():
    with effort.allowance("", 1000 / effort.BYTES):
        with effort.released():
            effort.keep(100)
        effort.keep(100)
        with pytest.raises(effort.TooCostly):
            effort.keep(100)


def test_the_allowance_grows_with_the_largest_object_alone(monkeypatch):
    """With hardly any fixed part left, each of these is accepted only because its size earns what it takes."""
    die, coin = Space(range(4)), Space("ht")
    x = Variables(die, 40)
    sixes = [x.at(die.event([3]), number) for number in (1, 2, 3)]
    urns = Exchangeable(die, 40, [P(sixes[0]) >= "1/8", P(sixes[0] * sixes[1]) <= "1/2"]).observe([0, 1])
    coins = [coin.measure(["1/3", "2/3"]), coin.measure(["2/3", "1/3"])]
    answers = [urns.upper(sixes[2]), Adaptive(coins).lower(weak_law(coins, 300, "1/20"))]
    for name, value in {"STEPS": 50_000, "STEPS_PER_CHARACTER": 0, "BYTES": 100_000, "BYTES_PER_CHARACTER": 0}.items():
        monkeypatch.setattr(effort, name, value)
    for answer in answers:
        assert verify(answer.certificate)
        part = [answer.certificate.to_dict()[key] for key in ("problem", "answer", "proof")]
        assert "more work" in judge(json.loads(json.dumps(written(*repeated(part, 40))))).message


@pytest.mark.parametrize("use", [lambda: effort.spend(1.1e9), lambda: effort.room(200_000_000)])
def test_a_short_certificate_earns_at_most_a_billion_steps_and_1500_megabytes(use):
    with effort.allowance("", 1):
        effort.grant(1e12, 10**12)
        with pytest.raises(effort.TooCostly):
            use()
    with effort.allowance("", 1, is_own=True):
        effort.grant(1e12, 10**12)
        use()


def test_a_greater_effort_checks_an_honest_certificate(tmp_path, monkeypatch, capsys):
    coin = Space("ht")
    certificate = Exchangeable(coin, 5000, []).avoids_nonpositivity().certificate
    monkeypatch.setattr(effort, "STEPS", 1000)
    monkeypatch.setattr(effort, "MOST_GRANTED_STEPS", 0)
    monkeypatch.setattr(effort, "STEPS_PER_CHARACTER", 0)
    assert "not checked" in verify(certificate).reason
    assert verify(certificate, effort=1000)
    (path := tmp_path / "proof.json").write_text(certificate.to_json())
    assert [main(["verify", str(path), *more]) for more in ([], ["--effort", "1000"])] == [3, 0]


@pytest.mark.parametrize("bad", [0, -1, "2", float("nan"), 10**400])
def test_the_effort_is_a_positive_number(bad):
    with pytest.raises(InputError, match="effort"):
        verify("{}", effort=bad)
