"""Pools on the workers of Dask distributed. Each gets the folders that it needs once, and shares no disk."""

import io
import os
import shutil
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future
from pathlib import Path
from typing import Any, Generic, Protocol, Self

from kbpop.plugin import KbpopError
from kbpop.progress import Progress

from .child import Result, Task
from .pool import Pool

try:
    import distributed
except ImportError as error:
    raise KbpopError("--scheduler needs Dask: pip install distributed") from error

_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 5


class Portable(Protocol):
    """A service that reads from folders."""

    def __call__(self) -> Callable[[list[Any]], Iterable[Any]]: ...

    def folders(self) -> Mapping[str, Path]: ...

    def moved(self, folders: Mapping[str, Path]) -> Self:
        """The same service, reading from copies of its folders."""


class _Outpost(distributed.WorkerPlugin):  # type: ignore[misc]
    """The scheduler hands this to every worker, those that join later included."""

    def __init__(self, service: Portable) -> None:
        self.service, self.names = service, list(service.folders())
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", strict_timestamps=False) as archive:
            for name, folder in service.folders().items():
                for parent, _, files in os.walk(folder, followlinks=True):
                    for path in (Path(parent, file) for file in ("", *files)):
                        archive.write(path, name / path.relative_to(folder))
        self.archive = packed.getvalue()

    def setup(self, worker: Any) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="kbpop-", dir=worker.local_directory))
        with zipfile.ZipFile(io.BytesIO(self.archive)) as archive:
            archive.extractall(self.folder)
        self.archive = b""
        service = self.service.moved({name: self.folder / name for name in self.names})
        self.pool = Pool(service, worker.state.nthreads)

    def teardown(self, worker: Any) -> None:
        self.pool.close()
        shutil.rmtree(self.folder, ignore_errors=True)


def _run(outpost: str, batch: list[Any]) -> Any:
    return distributed.get_worker().plugins[outpost].pool.run(batch)


class Cluster(Generic[Task, Result]):
    """One with the same `name` takes the place of what a killed run has left on the workers."""

    def __init__(self, service: Portable, address: str, name: str, progress: Progress) -> None:
        self._address = address
        self._name = name
        self._counted, self._size = -float("inf"), 0
        try:
            self._client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise KbpopError(f"cannot reach the Dask scheduler {address}: {error}") from error
        try:
            self._client.register_plugin(_Outpost(service), name=self._name)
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

    def submit(self, batch: list[Task]) -> Future[list[Result | KbpopError]]:
        outcomes: Future[list[Result | KbpopError]] = Future()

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
            self._client.submit(lambda: _run(name, batch), pure=False).add_done_callback(relay)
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
