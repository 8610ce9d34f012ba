"""The child process that holds a model. src/cli/serve.rs describes what it reads and writes.

Python only waits on a pipe, so the GIL is free, and a crash or a GPU's driver can't take it down.
"""

import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import weakref
from importlib import metadata
from typing import Any, NamedTuple, cast

from ._errors import BY_KIND, Error


class Answer(NamedTuple):
    rows: list[str]
    warnings: list[str]
    labels: list[str]


class Process:
    """Starts when it is first asked, and again after it was stopped. It is pickled as not started."""

    def __init__(self, binary: str | None, flags: list[str], environment: dict[str, str]) -> None:
        self._settings = (binary, flags, environment)
        self._lock = threading.Lock()
        self._child: _Child | None = None
        _processes.add(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return Process, self._settings

    def ask(self, request: bytes = b"") -> Answer:
        """Without a request, it only loads the model."""
        with self._lock:
            answer = Answer([], [], [])
            try:
                error = None
                if self._child is None or self._child.process.poll() is not None:
                    self._stop()
                    self._child = _Child(*self._settings)
                    if failure := self._child.read(answer):
                        raise failure
                if request:
                    self._child.write(request + b"\n")
                    error = self._child.read(answer)
            except BaseException:
                # After Ctrl-C, the rest of this answer must not be taken for the next.
                self._stop()
                raise
            if error:
                raise error
            return answer._replace(labels=self._child.labels)

    def stop(self) -> None:
        with self._lock:
            self._stop()

    def _stop(self) -> None:
        child, self._child = self._child, None
        if child:
            child.end()

    def _forget(self) -> None:
        """After a fork, the child is still the parent's, and so is any thread that held the lock."""
        self._lock = threading.Lock()
        if self._child:
            # Then `end` only closes this copy of the pipes.
            self._child.process.returncode = 0
        self._stop()


class _Child:
    def __init__(self, binary: str | None, flags: list[str], environment: dict[str, str]) -> None:
        command = binary or _find_command()
        self._log = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115, as `end` closes it
        try:
            # Unbuffered, so that a fork has nothing to flush. In a group of its own, so that it
            # outlives a Ctrl-C that was meant for other code.
            self.process = subprocess.Popen(
                [command, "serve", *flags],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                env=os.environ | environment,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as cause:
            self._log.close()
            raise Error(f"{command} could not be started: {cause.strerror}") from None
        self.end = weakref.finalize(self, _end, self.process, self._log)
        self.labels: list[str] = []
        self._lines = io.BufferedReader(cast(io.FileIO, self.process.stdout))

    def write(self, request: bytes) -> None:
        pipe, rest = cast(io.FileIO, self.process.stdin), memoryview(request)
        try:
            while rest:
                rest = rest[pipe.write(rest) :]
        except OSError:
            raise self._failure() from None

    def read(self, answer: Answer) -> Error | None:
        """Adds to the answer until it is whole. It returns an error that the process reports."""
        while (line := self._lines.readline()).endswith(b"\n"):
            if line.startswith(b"{"):
                answer.rows.append(line[:-1].decode())
            elif line.startswith(b'["'):
                match json.loads(line):
                    case ["warning", message]:
                        answer.warnings.append(message)
                    case ["error", kind, message]:
                        return BY_KIND.get(kind, Error)(message)
                    case ["done", labels]:
                        self.labels = labels
                        return None
        raise self._failure()

    def _failure(self) -> Error:
        status = self.process.wait()
        self._log.seek(0)
        log = self._log.read().decode(errors="replace").strip()
        if status == 2:
            return BY_KIND["Usage"](log.removeprefix("error: ").partition("\n")[0])
        how = f"by signal {-status}" if status < 0 else f"with status {status}"
        return Error(
            f"the model's process ended {how}; the next call starts another\n{log}".strip()
        )


def _end(process: "subprocess.Popen[bytes]", log: io.IOBase) -> None:
    with log, process:
        process.kill()


def _find_command() -> str:
    """The wheel's own comes before PATH, which a notebook's kernel often lacks it on."""
    name = "definienda.exe" if sys.platform == "win32" else "definienda"
    try:
        files = metadata.files("definienda") or []
    except metadata.PackageNotFoundError:
        files = []
    places = [str(file.locate()) for file in files if file.name == name]
    # `pip install --target` puts it beside the package, and records another place.
    places += [os.path.join(os.path.dirname(os.path.dirname(__file__)), "bin", name), name]
    for command in filter(None, map(shutil.which, places)):
        return command
    raise Error(
        "the definienda command was not found; install the wheel, or pass `binary` to `load`"
    )


def _forget_all() -> None:
    for process in _processes:
        process._forget()


_processes: weakref.WeakSet[Process] = weakref.WeakSet()
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_forget_all)
