"""Running a job's parts on a Dask cluster: the same functions, with the same results, as in one process."""

import logging
import operator
import tempfile
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa
from pyarrow import parquet

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.threads import in_order
from topiclattice.loader.progress import Progress

if TYPE_CHECKING:
    from topiclattice.analysis.batches import Batch, Mapper

CONNECT_SECONDS = 10
TASKS_PER_THREAD = 4  # in flight: enough to keep workers busy, and few enough to bound the results held


class Cluster:
    def __init__(self, address: str, partitions: str | Path | None, progress: Progress) -> None:
        if not find_spec("distributed"):
            raise TopicLatticeError("--scheduler needs Dask: run `pip install distributed`.")
        if partitions is not None and not Path(partitions).is_dir():
            raise TopicLatticeError(f"--partitions {partitions} is not a folder.")
        import distributed

        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # a failure is raised, and said once
        self.address, self._partitions = address, partitions
        try:
            self._client: Any = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise TopicLatticeError(
                f"No Dask scheduler answers at {address}: --scheduler looks like tcp://HOST:8786."
            ) from error
        with progress.step("Waiting for a Dask worker"):
            self._client.wait_for_workers(1)
        ours = version("topiclattice")
        for worker, theirs in self._client.run(version, "topiclattice", on_error="return").items():
            if theirs != ours and not isinstance(theirs, OSError):  # one that has just died does no harm
                self.close()
                raise TopicLatticeError(f"The Dask worker {worker} needs topiclattice {ours} installed.")

    def close(self) -> None:
        self._client.close()

    def map(self, job: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        """Like `map`. The scheduler gives the tasks of a worker that dies to another."""
        import distributed

        try:
            shared = self._submit(partial, job)  # sent once, since a job may carry a whole model
            most = TASKS_PER_THREAD * max(1, sum(self._client.nthreads().values()))
            yield from in_order((self._submit(operator.call, shared, item) for item in items), most)
        except distributed.KilledWorker as error:
            raise TopicLatticeError(
                "Several Dask workers died on one task, probably for lack of memory: raise --shards."
            ) from error
        except (distributed.CancelledError, OSError) as error:
            raise TopicLatticeError(
                f"The Dask scheduler at {self.address} was lost: run this again."
            ) from error

    def _submit(self, function: Callable[..., Any], *arguments: Any) -> Any:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(function, *arguments, pure=False)

    @contextmanager
    def partitioned(self, texts: Sequence[str]) -> Iterator["Mapper"]:
        """A mapper that saves each batch's texts once, as a Parquet file which its worker reads."""
        with tempfile.TemporaryDirectory(prefix="topiclattice-", dir=self._partitions) as temporary:
            folder = Path(temporary).resolve()
            if self._partitions:  # then it is that folder which says who may read the texts
                folder.chmod(0o755)
            paths: dict[Batch, Path] = {}

            def partition(batch: "Batch") -> Path:
                if batch not in paths:
                    paths[batch] = folder / f"{len(paths)}.parquet"
                    column = pa.array(batch.texts(texts), pa.large_string())
                    parquet.write_table(pa.table({"text": column}), paths[batch])
                return paths[batch]

            yield lambda job, batches: self.map(partial(_on_partition, job), map(partition, batches))


def _on_partition(job: Callable[[Sequence[str]], Any], path: Path) -> Any:
    try:
        texts = parquet.read_table(path)["text"].to_pylist()
    except OSError as error:
        raise TopicLatticeError(
            f"A Dask worker cannot read {path}: name a folder that all workers share with --partitions."
        ) from error
    return job(texts)
