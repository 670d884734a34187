"""Times a command as a whole process, with its children."""

import os
import subprocess
import sys
import time
from typing import NamedTuple

ALIGNCOMBO = (sys.executable, "-m", "aligncombo")
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Usage(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


def timed(*command: object) -> Usage:
    start = time.perf_counter()
    arguments = list(map(str, command))
    process = subprocess.Popen(arguments, env=os.environ | ONE_THREAD, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(arguments)}")
    return Usage(
        usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss / 1024
    )
