"""Runs shards here, in worker processes, or on a Dask cluster. Only paths are sent."""

from collections.abc import Iterator, Sequence
from concurrent.futures import as_completed

from aligncombo.alignment.model import Model
from aligncombo.core.errors import AligncomboError
from aligncombo.tables.shards import Job, run_shard
from aligncombo.tables.work import Shard


def run_shards(
    job: Job, shards: Sequence[Shard], model: Model | None, jobs: int, scheduler: str | None
) -> Iterator[None]:
    """Yields once for each shard that is finished."""
    tasks = [(job, shard.pairs, shard.out, shard.first) for shard in shards]
    if scheduler:
        yield from _on_dask(tasks, scheduler)
    elif jobs == 1:
        for task in tasks:
            run_shard(*task, model)
            yield
    else:
        from aligncombo.alignment.workers import process_pool

        with process_pool(jobs) as pool:
            for future in as_completed([pool.submit(run_shard, *task) for task in tasks]):
                yield future.result()


def _on_dask(tasks: Sequence[tuple[object, ...]], address: str) -> Iterator[None]:
    try:
        import distributed
    except ImportError:
        raise AligncomboError("--scheduler needs Dask: pip install '.[cluster]'") from None
    try:
        client = distributed.Client(address, timeout=10)
    except (OSError, ValueError):
        raise AligncomboError(
            f"no Dask scheduler answers at {address}; start one with `dask scheduler`"
        ) from None
    with client:
        try:
            futures = [client.submit(run_shard, *task, pure=False) for task in tasks]
            for future in distributed.as_completed(futures):
                yield future.result()
        except (distributed.KilledWorker, distributed.CancelledError) as error:
            raise AligncomboError(
                f"the cluster lost a shard ({type(error).__name__}); run the same command to go on"
            ) from None
