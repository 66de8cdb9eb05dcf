import socket
from itertools import count, islice
from types import SimpleNamespace

import pytest

from exact import ExactError, rational
from exact.cli import main
from exact.cli.workers import executor
from tests.cli.tasks import corners_of_cube, die, square_after_one_death


@pytest.fixture(scope="module")
def scheduler():
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 60}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        yield cluster.scheduler_address


@pytest.fixture(params=["processes", "cluster"])
def workers(request):
    place = {"jobs": 2} if request.param == "processes" else {"scheduler": request.getfixturevalue("scheduler")}
    with executor(**place) as workers:
        yield workers


def test_results_come_in_order_from_endless_items_and_errors_pass_through(workers):
    assert list(islice(workers.map(abs, count(0, -1)), 20)) == list(range(20))
    with pytest.raises(ExactError, match="divides by zero"):
        list(workers.map(rational, ["1", "1/0"]))


def test_the_work_of_a_dead_worker_is_done_again(workers, tmp_path):
    marker = tmp_path / "died"
    assert list(workers.map(square_after_one_death, ((n, str(marker)) for n in range(12)))) == [
        n * n for n in range(12)
    ]
    assert marker.exists()


def test_a_task_that_always_kills_its_worker_is_an_error():
    with executor(2) as workers, pytest.raises(ExactError, match="died twice"):
        list(workers.map(die, [1]))


def test_a_cluster_lists_many_vertices(scheduler):
    with executor(scheduler=scheduler) as workers:
        assert list(workers.map(corners_of_cube, [12])) == [2**12]


def test_a_cluster_gives_the_same_report(scheduler, tmp_path, capsys):
    (path := tmp_path / "f.claims").write_text("outcomes a, b\nfor k in 1..5:\n  claim upper(k*a) = 2")
    reports = [
        (main(["check", str(path), *options]), capsys.readouterr().out)
        for options in ([], ["--scheduler", scheduler], ["--scheduler", scheduler, "--timeout", "60"])
    ]
    assert reports[0] == reports[1] == reports[2]
    assert reports[0][1].endswith("5 claims: 1 holds, 4 refuted.\n")


@pytest.mark.parametrize("address", ["foo://127.0.0.1:1", "tcp://127.0.0.1:x"])
def test_a_malformed_address_is_named(address):
    pytest.importorskip("distributed")
    with pytest.raises(ExactError, match=address):
        executor(scheduler=address)


def test_an_address_with_no_scheduler_is_named(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("exact.cli.workers._CONNECTING", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(ExactError, match=r"no Dask scheduler answers at tcp://127\.0\.0\.1"):
            executor(scheduler=f"tcp://127.0.0.1:{unused.getsockname()[1]}")


def test_windows_gets_no_more_processes_than_it_allows(monkeypatch):
    sizes = []
    monkeypatch.setattr("concurrent.futures.ProcessPoolExecutor", lambda size, *_: sizes.append(size))
    monkeypatch.setattr("exact.cli.workers.sys", SimpleNamespace(platform="win32"))
    executor(200)
    assert sizes == [61]
