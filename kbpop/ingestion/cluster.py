"""Extraction on Dask distributed. A worker gets the model and name index once, and needs no shared disk."""

import io
import shutil
import socket
import tarfile
import tempfile
import time
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path
from typing import Any

from kbpop.model import Model
from kbpop.plugin import KbpopError
from kbpop.progress import Progress
from kbpop.store.vocabulary import digest

from .workers import Batch, Job, Outcomes, Pool

try:
    import distributed
except ImportError as error:
    raise KbpopError("--scheduler needs Dask: pip install distributed") from error

_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 5


class _Outpost(distributed.WorkerPlugin):  # type: ignore[misc]
    """The scheduler hands this to every worker, those that join later included."""

    def __init__(self, job: Job) -> None:
        self.job = job
        packed = io.BytesIO()
        with tarfile.open(fileobj=packed, mode="w", dereference=True) as archive:
            archive.add(Model.open(job.setup.model).folder, "model")
            if job.kb:
                archive.add(job.kb, "kb")
        self.archive = packed.getvalue()

    def setup(self, worker: Any) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="kbpop-", dir=worker.local_directory))
        with tarfile.open(fileobj=io.BytesIO(self.archive)) as archive:
            archive.extractall(self.folder, filter="data")
        self.archive = b""
        setup = replace(self.job.setup, model=self.folder / "model")
        self.pool = Pool(
            replace(self.job, setup=setup, kb=self.job.kb and self.folder / "kb"), worker.state.nthreads
        )

    def teardown(self, worker: Any) -> None:
        self.pool.close()
        shutil.rmtree(self.folder, ignore_errors=True)


def _extract(outpost: str, batch: Batch) -> Outcomes:
    pool: Pool = distributed.get_worker().plugins[outpost].pool
    return pool.extract(batch)


class Cluster:
    def __init__(self, job: Job, address: str, store: Path, progress: Progress) -> None:
        self._address = address
        # Named after the store, so that a rerun takes the place of what a killed run left behind.
        self._name = f"kbpop-{digest(socket.gethostname(), str(store))}"
        self._counted, self._size = -float("inf"), 0
        try:
            self._client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise KbpopError(f"cannot reach the Dask scheduler {address}: {error}") from error
        try:
            self._client.register_plugin(_Outpost(job), name=self._name)
        except Exception as error:
            self._client.close()
            raise KbpopError(
                f"cannot set up the workers of {address}; each needs kbpop installed: {error}"
            ) from error
        if not self._client.nthreads():
            progress.note(f"Waiting for workers to join {address}.")

    @property
    def size(self) -> int:
        if time.monotonic() - self._counted > _RECOUNT_SECONDS and self._client.status == "running":
            self._counted, self._size = time.monotonic(), sum(self._client.nthreads().values())
        return max(self._size, 1)

    def submit(self, batch: Batch) -> Future[Outcomes]:
        outcomes: Future[Outcomes] = Future()

        def relay(task: Any) -> None:
            try:
                outcomes.set_result(task.result())
            except distributed.KilledWorker:
                outcomes.set_result([KbpopError("every cluster worker that was given it died.")] * len(batch))
            except BaseException as error:
                outcomes.set_exception(self._explained(error))

        try:
            # In a closure, Dask takes the batch as one value and does not search it for task keys.
            name = self._name
            self._client.submit(lambda: _extract(name, batch), pure=False).add_done_callback(relay)
        except Exception as error:
            raise self._explained(error) from error
        return outcomes

    def close(self) -> None:
        try:
            if self._client.status == "running":
                self._client.unregister_worker_plugin(self._name)
        finally:
            self._client.close()

    def _explained(self, error: BaseException) -> KbpopError:
        if isinstance(error, KbpopError):
            return error
        return KbpopError(
            f"the cluster at {self._address} failed ({type(error).__name__}: {error}). "
            "Run the command again to finish."
        )
