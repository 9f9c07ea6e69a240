"""Running plugins in a child process, so that one that crashes takes nothing else with it.

Unlike `multiprocessing`, this never runs the user's script again, and knows which task a dead child had.
"""

import gc
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import IO, Any, Generic, TypeVar

from kbpop.extraction.contracts import on_entry
from kbpop.plugin import KbpopError, PluginError

Task = TypeVar("Task")
Result = TypeVar("Result")
Service = Callable[[], Callable[[Task], Iterable[Result]]]
"""Picklable. It is called once in each process, and makes the function that does the tasks."""

_MAIN = "import sys; sys.path[:] = sys.argv[1:]; from kbpop.runtime.child import serve; serve()"
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class CannotStart(KbpopError):
    """The service itself failed, so no task can succeed."""


class Inline(Generic[Task, Result]):
    """Does the tasks in this process."""

    def __init__(self, service: Service[Task, Result]) -> None:
        self._service = service
        self._do: Callable[[Task], Iterable[Result]] | None = None

    def start(self) -> None:
        """Get ready in the background, if that is possible."""

    def run(self, task: Task) -> Iterator[Result]:
        """Begin a task. Take all of its results before beginning another."""
        return self._results(task)

    def stop(self) -> None:
        pass

    def _results(self, task: Task) -> Iterator[Result]:
        yield from self.prepared()(task)

    def prepared(self) -> Callable[[Task], Iterable[Result]]:
        try:
            self._do = self._do or self._service()
        except KbpopError as error:
            raise CannotStart(str(error)) from error
        return self._do


class Child(Inline[Task, Result]):
    """Does the tasks in a process that starts when first needed, and again after it dies."""

    def __init__(self, service: Service[Task, Result]) -> None:
        super().__init__(service)
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        self._stopped = False

    def start(self) -> None:
        self._running()

    def run(self, task: Task) -> Iterator[Result]:
        process = self._running()
        _send(process.stdin, task)
        return self._receive(process)

    def stop(self) -> None:
        """End the process for good. Any thread may call this."""
        with self._lock:
            self._stopped = True
            if self._process:
                _end(self._process)

    def _running(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._stopped:
                raise CannotStart("the worker was stopped.")
            if not self._process or self._process.poll() is not None:
                self._process = subprocess.Popen(
                    [sys.executable, "-c", _MAIN, *map(str, sys.path)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=_ONE_THREAD | dict(os.environ),
                    # Ctrl-C is for the parent to handle. Unix and Windows each have their way to say so.
                    start_new_session=True,
                    creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
                )
                _send(self._process.stdin, self._service)
            return self._process

    def _receive(self, process: subprocess.Popen[bytes]) -> Iterator[Result]:
        assert process.stdout
        plugin = ""
        while True:
            try:
                kind, content = pickle.load(process.stdout)
            except (EOFError, pickle.UnpicklingError, ValueError):
                status = _end(process)
                how = f"signal {-status}" if status < 0 else f"status {status}"
                where = f" in plugin '{plugin}'" if plugin else ""
                raise PluginError(f"the worker died{where} ({how}).") from None
            if kind == "result":
                yield content
            elif kind == "plugin":
                plugin = content
            elif kind == "error":
                raise content
            else:
                return


def _send(pipe: IO[bytes] | None, message: object) -> None:
    assert pipe
    with suppress(OSError, ValueError):  # the other end is dead, as the next read will show
        pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
        pipe.flush()


def _end(process: subprocess.Popen[bytes]) -> int:
    process.kill()
    for pipe in filter(None, (process.stdin, process.stdout)):
        with suppress(OSError):
            pipe.close()
    return process.wait()


def serve() -> None:
    """The child's main loop."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what a plugin prints must not mix with the replies
    tasks: queue.SimpleQueue[Any] = queue.SimpleQueue()
    worker = Inline[Any, Any](pickle.load(requests))

    def listen() -> None:
        try:
            while True:
                tasks.put(pickle.load(requests))
        finally:
            os._exit(0)  # the parent has gone

    threading.Thread(target=listen, daemon=True).start()
    gc.disable()  # what is loaded now stays, so looking for garbage in it is wasted
    on_entry.set(lambda plugin: _send(replies, ("plugin", plugin)))
    with suppress(CannotStart):  # the first task reports it
        worker.prepared()
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)
    gc.enable()
    while True:
        _reply(worker.run(tasks.get()), replies)


def _reply(results: Iterable[object], replies: IO[bytes]) -> None:
    try:
        for result in results:
            _send(replies, ("result", result))
        _send(replies, ("done", None))
    except Exception as error:
        known = isinstance(error, KbpopError)
        _send(replies, ("error", error if known else KbpopError(f"{type(error).__name__}: {error}")))
