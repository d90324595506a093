"""`ab --slurm`, on a real Slurm of one node that the tests start on loopback."""

import getpass
import os
import shlex
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from benchmarks.transfer_jobs import ON_ONE_MACHINE
from helpers import ab, is_running, run, script, wait_until
from histories import recorded
from spreading import (
    PLANTED,
    TWO,
    assert_explained,
    assert_planted,
    events,
    gate,
    held,
    outcome,
    rounds_run,
    sides,
    started,
)
from transfers import TRANSFER, needs_transfer
from tunables import best_of_bowl, project, tuning

SEARCHED = os.environ["PATH"] + ":/usr/sbin"
TOOLS = ["mungekey", "munged", "slurmctld", "slurmd", "sbatch"]
pytestmark = pytest.mark.skipif(
    not all(shutil.which(tool, path=SEARCHED) for tool in TOOLS), reason="needs Slurm and munge"
)

CONFIGURATION = """
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
SlurmUser={user}
SlurmdUser={user}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
AuthInfo=socket={home}/munge.sock
StateSaveLocation={home}/state
SlurmdSpoolDir={home}/spool
SlurmctldPidFile={home}/controller.pid
SlurmdPidFile={home}/node.pid
MaxArraySize=9
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4
PartitionName=main Nodes=ALL Default=YES
PartitionName=other Nodes=ALL
"""
# The daemons listen on the address of the host's name, so they are told another name.
LOCAL_NAME = """
#include <string.h>
extern "C" int gethostname(char* name, size_t size) { strncpy(name, "localhost", size); return 0; }
"""
ONE_STATE = {"kernel0": 1000}


def free_ports():
    with (
        socket.create_server(("127.0.0.1", 0)) as one,
        socket.create_server(("127.0.0.1", 0)) as two,
    ):
        return [one.getsockname()[1], two.getsockname()[1]]


def listening_addresses(ports):
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:]]
    bound = [row[1].split(":") for row in rows if row[3] == "0A"]
    return [address for address, port in bound if int(port, 16) in ports]


def queue():
    return run("squeue", "--noheader", "--array", "--format=%i %T").stdout.splitlines()


@pytest.fixture(scope="module", autouse=True)
def _cluster():
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="slurm")))
        home.chmod(0o755)
        patch = stack.enter_context(pytest.MonkeyPatch.context())
        for name in list(os.environ):
            if name.startswith(("SLURM_", "SBATCH_", "SQUEUE_", "SCANCEL_", "SINFO_")):
                patch.delenv(name)
        patch.setenv("SLURM_CONF", str(home / "slurm.conf"))
        patch.setenv("PATH", SEARCHED)
        ports = free_ports()
        (home / "slurm.conf").write_text(
            CONFIGURATION.format(home=home, ports=ports, user=getpass.getuser())
        )
        for folder in ("state", "spool"):
            (home / folder).mkdir()
        compiler = ["c++", "-shared", "-fPIC", "-x", "c++", "-", "-o", home / "name.so"]
        assert run(*compiler, input=LOCAL_NAME).returncode == 0
        assert run("mungekey", "--create", "--keyfile", home / "key").returncode == 0

        def daemon(*words):
            environment = os.environ | {"LD_PRELOAD": str(home / "name.so")}
            process = subprocess.Popen(words, cwd=home, env=environment)
            stack.callback(process.wait)
            stack.callback(process.terminate)

        files = {"key-file": "key", "socket": "munge.sock", "pid-file": "pid", "seed-file": "seed"}
        daemon("munged", "-F", "-f", *(f"--{flag}={home / name}" for flag, name in files.items()))
        wait_until((home / "munge.sock").exists)
        daemon("slurmctld", "-D")
        wait_until(lambda: listening_addresses(ports))
        daemon("slurmd", "-D", "-N", "localhost")
        wait_until(lambda: run("sinfo", "-ho", "%t").stdout.strip() == "idle", seconds=60)
        assert set(listening_addresses(ports)) == {"0100007F"}
        yield
        run("scancel", f"--user={os.getuid()}")
        wait_until(lambda: not queue(), seconds=60)


def in_front(monkeypatch, tool, body):
    """Puts a script before one of Slurm's commands. `$real` is the command itself."""
    script(f"shims/{tool}", f"real={shlex.quote(shutil.which(tool))}\n{body}")
    monkeypatch.setenv("PATH", f"{Path.cwd()}/shims:{os.environ['PATH']}")


def test_four_shards_with_one_cancelled_midway_give_the_verdicts_of_one_race(monkeypatch):
    folder = Path('100%j of "$HOME" `id` \\a').resolve()
    folder.mkdir()
    monkeypatch.chdir(folder)
    whole = ab(*sides(), threshold=None)
    assert_planted(whole)

    Path("trace").unlink()
    closed = gate("kernel1")
    with started(*sides(), "--slurm", "4", "--explain", "--history", "kept") as process:
        cancelled = held()["job"]
        assert run("scancel", cancelled).returncode == 0
        wait_until(lambda: "will run again" in Path("errors").read_text(), seconds=60)
        closed.unlink()
        merged = outcome(process)

    assert_planted(merged)
    assert_explained(merged)
    assert recorded("kept") == [PLANTED]
    assert rounds_run("kernel1") == merged.states["kernel1"]["rounds"]
    for name, state in whole.states.items():
        for key in ("status", "rounds", "delta", "interval"):
            assert merged.states[name][key] == state[key]
    jobs = {seen["job"] for seen in events()}
    array, index = cancelled.split("_")
    (again,) = jobs - {f"{array}_{number}" for number in "1234"}
    assert (len(jobs), again.split("_")[1]) == (5, index)
    assert f"Shard {index} ended as CANCELLED (Slurm job {cancelled})" in merged.notes
    assert "Slurm: 4 of 4 done" in merged.errors
    assert "--slurm 4" in merged.report["command"]


def test_a_tuning_goes_on_when_one_of_its_two_workers_is_cancelled(monkeypatch):
    monkeypatch.setenv("TRACE", str(Path.cwd() / "trace"))
    project()
    closed = gate("4")
    with tuning("--slurm", "2") as (_, finished):
        assert run("scancel", held()["job"]).returncode == 0
        wait_until(lambda: "will run again" in Path("errors").read_text(), seconds=60)
        closed.unlink()
        result = finished()
    assert (result.code, result.winners) == (0, best_of_bowl()), result.errors
    assert (result.search["tried"], result.search["failures"]) == (8, [])
    assert len({seen["job"] for seen in events()} - {"_"}) >= 2
    wait_until(lambda: not queue())


def test_options_reach_sbatch_and_a_passing_failure_of_squeue_is_borne(monkeypatch):
    fail_twice = 'echo >> asked; [ "$(wc -l < asked)" -gt 2 ] || { echo timed out >&2; exit 1; }'
    in_front(monkeypatch, "squeue", f'{fail_twice}\nexec "$real" "$@"')
    monkeypatch.setenv("SQUEUE_PARTITION", "main")
    options = ["--sbatch=--partition=other", "--sbatch", "--comment=it's $mine"]
    result = ab(*sides(ONE_STATE, ONE_STATE), "--slurm", "2", *options)
    assert (result.code, result.statuses) == (0, {"kernel0": "same"}), result.errors
    assert result.errors.count("timed out; asking again") == 1
    assert "run again" not in result.errors
    listed = run("squeue", "-hrt", "all", "--partition=other", "--format=%k").stdout
    assert listed.splitlines() == ["it's $mine"] * 2


def test_a_shard_that_is_cancelled_every_time_is_given_up(monkeypatch):
    cancel = 'id=$("$real" "$@") && echo "$id" && if [ -n "$id" ]; then scancel "$id"; fi'
    in_front(monkeypatch, "sbatch", cancel)
    result = ab(*sides(), "--slurm", "2", "--sbatch=--hold")
    assert (result.code, result.report["states"]) == (3, [])
    assert result.errors.count("Submitted") >= 3
    assert "on the last of 3 attempts" in result.report["unfinished"]


@pytest.mark.parametrize("unseen", ["results", "target"])
def test_a_node_that_cannot_see_the_files_is_named(monkeypatch, unseen):
    in_front(
        monkeypatch,
        "sbatch",
        'for last; do :; done; [ -f "$last" ] || exec "$real" "$@"\n'
        f'id=$("$real" --hold "$@"); rm -rf {unseen}; scontrol release "$id"; echo "$id"',
    )
    result = ab(*sides(), "--slurm", "1", "--output-dir", "results")
    assert result.code == 3
    assert f"node localhost, which cannot see {Path.cwd() / unseen}" in result.report["unfinished"]


def test_no_job_outlives_the_race_which_can_be_resumed():
    """Each job takes the whole node, so one runs and one waits."""
    closed = gate("kernel0", after=1)
    workers = []
    for ending, arguments in {
        signal.SIGKILL: [*sides(TWO, TWO), "--slurm", "2", "--sbatch=--cpus-per-task=4"],
        signal.SIGINT: ["--resume"],
    }.items():
        with started(*arguments) as process:
            workers.append(held(but=workers)["worker"])
            process.send_signal(ending)
            result = outcome(process)
        wait_until(lambda: not queue() and not is_running(workers[-1]), seconds=60)
    assert (result.code, result.report["unfinished"]) == (3, "interrupted")

    closed.unlink()
    resumed = ab("--resume", "--sbatch=--cpus-per-task=1", threshold=None)
    assert (resumed.code, resumed.statuses) == (0, dict.fromkeys(TWO, "same")), resumed.errors
    assert rounds_run("kernel0") == 8


def test_a_plan_names_the_jobs_and_checks_their_options():
    assert ab(*sides(), "--slurm", "3", "--dry-run").report["shards"] == 3
    assert ab(*sides(), "--slurm", "3", "--dry-run", "--sbatch=--partition=none").code == 2


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--slurm", "2", "--sbatch=--partition=none"], "invalid partition"),
        (["--slurm", "2", "--sbatch=gpu"], "'gpu' is no option of sbatch"),
        (["--slurm", "2", "--sbatch=--wait"], "could not be followed"),
        (["--slurm", "9"], "Invalid job array"),
        (["--slurm", "0"], "not a whole number from 1 to 1000"),
        (["--slurm", "2", "--gpu", "0"], "--gpu"),
        (["--sbatch=--hold"], "needs --slurm"),
    ],
)
def test_bad_requests_are_refused_before_anything_is_built(arguments, complaint):
    result = ab(*sides(), *arguments)
    assert (result.code, complaint in result.errors) == (2, True), result.errors
    assert not Path("benchmark_compare").exists()


@needs_transfer
def test_srun_starts_the_ranks_of_a_transfer():
    job = [TRANSFER, "--synthetic", "text", "--size", "2MiB", "--device", "cpu", "-r", 1]
    done = run("srun", "--mpi=pmix", "--ntasks=2", *job, env=os.environ | ON_ONE_MACHINE)
    assert (done.returncode, "Rank 1, on" in done.stdout) == (0, True), done.stderr
