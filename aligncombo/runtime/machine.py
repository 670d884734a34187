"""How many workers this machine has the cores and the memory for."""

from contextlib import suppress
from pathlib import Path

import loky
import psutil

# psutil tells of the whole machine, even in a container.
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
_SHARE_OF_MEMORY = 0.6


def room_for_workers() -> int:
    """A worker is taken to grow as large as this process, which has done some of the same work."""
    own, free = psutil.Process().memory_info().rss, psutil.virtual_memory().available
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # absent, or "max"
            free = min(free, int(Path(path).read_text()) - own)
    return max(1, min(loky.cpu_count(), int(_SHARE_OF_MEMORY * free / own)))
