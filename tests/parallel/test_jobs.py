import itertools
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from gbcore import Error
from gbcore.parallel import run_jobs

on_the_cluster = pytest.mark.xdist_group("ray")


CLUSTER = """
import sys
from ray.cluster_utils import Cluster

cluster, node = Cluster(), dict(num_cpus=1, object_store_memory=80_000_000, node_ip_address="127.0.0.1")
cluster.add_node(**node, include_dashboard=False)
cluster.add_node(**node)
print(cluster.address, flush=True)
sys.stdin.read()
cluster.shutdown()
"""


@pytest.fixture(scope="module")
def cluster():
    """The address of a Ray cluster of two nodes, which stays on loopback."""
    # The folder is Ray's home, and is short enough for the names of its sockets.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home, pytest.MonkeyPatch.context() as patch:
        # Without this file Ray asks the cloud providers' metadata servers where it is, even with usage stats off.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_USAGE_STATS_REPORT_URL", "nowhere")  # or Ray still reports that they are off
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # on any system, this keeps Ray to loopback
        patch.setenv("RAY_TMPDIR", home)
        patch.setenv("RAY_AUTH_MODE", "token")
        patch.setenv("RAY_AUTH_TOKEN", os.urandom(32).hex())
        pytest.importorskip("ray", reason="needs Ray")
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([sys.executable, "-c", CLUSTER], env=os.environ | {"HOME": home}, **pipes) as nodes:
            address = nodes.stdout.readline().strip()
            assert address.startswith("127.0.0.1:")
            yield address


@pytest.fixture(params=["processes", pytest.param("ray", marks=on_the_cluster)])
def where(request):
    return {"ray": request.getfixturevalue("cluster")} if request.param == "ray" else {"workers": 2}


def test_results_come_in_order_also_when_a_worker_is_killed(where, tmp_path):
    def square(number):
        if number == 7 and not (tmp_path / "killed").exists():
            (tmp_path / "killed").touch()
            os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))  # on Windows that is as sudden
        return number * number

    assert list(run_jobs(square, range(40), **where)) == [number * number for number in range(40)]
    assert (tmp_path / "killed").exists()


def test_a_jobs_exception_is_raised_in_its_turn(where):
    def job(number):
        if number == 2:
            raise Error("two")
        return number

    results = run_jobs(job, itertools.count(), **where)
    assert [next(results), next(results)] == [0, 1]
    with pytest.raises(Error, match=r"^two$"):
        next(results)


def test_a_job_that_always_kills_its_worker_ends_the_run():
    with pytest.raises(Error, match="worker died 6 times"):
        list(run_jobs(os._exit, [1], workers=2))


@on_the_cluster
def test_both_nodes_work(cluster):
    def node(_):
        import ray

        time.sleep(0.1)
        return ray.get_runtime_context().get_node_id()

    assert len(set(run_jobs(node, range(16), ray=cluster))) == 2


@on_the_cluster
@pytest.mark.parametrize("command", ["explore", "bot"])
def test_commands_give_the_same_on_ray(cluster, walker_rom, tmp_path, command):
    (rules := tmp_path / "rules.py").write_text("def check_x(gb):\n    return gb.structs.wX < 12")
    arguments = {
        "explore": [
            "gbcore.cli",
            "explore",
            walker_rom,
            "--invariants",
            rules,
            "--seeds",
            "1-6",
            "--frames",
            "300",
        ],
        "bot": ["isaac.cli", "bot", "--seeds", "1-2", "--json"],
    }
    module, *options = arguments[command]
    outputs = []
    for name, place in (("here", []), ("there", ["--ray", cluster])):
        (folder := tmp_path / name).mkdir()
        line = [sys.executable, "-c", f"from {module} import main; main()", *options, *place]
        result = subprocess.run(line, cwd=folder, capture_output=True, text=True, timeout=240)
        assert "seed" in result.stdout, result.stderr
        outputs.append((result.returncode, result.stdout, [path.read_bytes() for path in folder.rglob("*.replay")]))
    assert outputs[0] == outputs[1]


@on_the_cluster
@pytest.mark.usefixtures("cluster")
def test_an_address_with_no_cluster_is_refused():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for address in (f"127.0.0.1:{deaf.getsockname()[1]}", "no port"):
            with pytest.raises(Error, match="No Ray cluster answers"):
                list(run_jobs(abs, [1], ray=address))


def test_a_job_that_cannot_be_sent_is_refused(tmp_path):
    with open(tmp_path / "log", "w") as log, pytest.raises(Error, match="open file"):
        list(run_jobs(lambda item: log.write("a"), [1], workers=2))
