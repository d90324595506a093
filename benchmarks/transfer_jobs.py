"""Starts photofinish-transfer's ranks on this machine, with Open MPI, over shared memory."""

import os
import subprocess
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
    program: Path, *arguments: object, ranks: int = 2, timeout: float = 300
) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [*launcher(ranks), str(program), *map(str, arguments)],
        env=ON_ONE_MACHINE | dict(os.environ),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=timeout,
        check=False,
    )
