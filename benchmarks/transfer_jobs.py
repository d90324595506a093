"""Starts photofinish-transfer's ranks on this machine, with Open MPI, over shared memory."""

import os
import shlex
import subprocess
import time
from pathlib import Path

ON_ONE_MACHINE = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "^tcp,openib,ofi,uct",
    "OMPI_MCA_osc": "sm",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "UCX_NET_DEVICES": "lo",
    # Open MPI would wait a second between its signals to the ranks of a failed job.
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    # Its plugins probe every GPU and OpenCL device at each start.
    "HWLOC_PLUGINS_PATH": os.devnull,
}


def launcher(ranks: int) -> list[str]:
    return ["mpirun", "--oversubscribe", "--bind-to", "none", "-n", str(ranks)]


def run_job(
    program: Path, *arguments: object, ranks: int = 2, cap: float = 120
) -> subprocess.CompletedProcess[str]:
    """Stops it after `cap` seconds. All that it said is added to $TRANSFER_LOG, if that is set."""
    command = [*launcher(ranks), str(program), *map(str, arguments)]
    start = time.monotonic()
    done = subprocess.run(
        # Given SIGTERM first, mpirun takes its ranks with it, and none is left on the GPU.
        ["timeout", "--foreground", "--kill-after=5", str(cap), *command],
        env=ON_ONE_MACHINE | dict(os.environ),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    seconds = time.monotonic() - start
    if seconds >= cap:
        done.stderr += f"The job was stopped at its cap of {cap} s.\n"
    with Path(os.environ.get("TRANSFER_LOG", os.devnull)).open("a", errors="replace") as log:
        log.write(f"== exit code {done.returncode} after {seconds:.1f} s: {shlex.join(command)}\n")
        log.write((done.stderr + done.stdout).replace("\0", ""))  # Open MPI 5 prints some
    return done
