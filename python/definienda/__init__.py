"""Finds the terms that a scientific text defines.

>>> import definienda
>>> [span.term for span in definienda.tag("A graph is called bipartite if it has no odd cycle.")]
['bipartite']
"""

import os
from collections.abc import Iterable, Iterator
from typing import Any, final

from . import _requests
from ._errors import DefiniendaWarning, DeviceError, Error, FileError, InputError, ModelError
from ._process import Process
from ._results import Entry, Glossary, Results, Span, Spans

__all__ = [
    "DefiniendaWarning",
    "DeviceError",
    "Entry",
    "Error",
    "FileError",
    "Glossary",
    "InputError",
    "Model",
    "ModelError",
    "Results",
    "Span",
    "Spans",
    "glossary",
    "load",
    "tag",
]


@final
class Model:
    """What `load` returns. It can be shared between threads, pickled, and used after a fork."""

    def __init__(self, process: Process) -> None:
        self._process = process

    @property
    def labels(self) -> list[str]:
        """The labels that it gives."""
        return list(self._process.ask().labels)

    def tag(
        self,
        source: Any,
        *,
        syntax: str | None = None,
        emphasis: Any = None,
        encoding: str | None = None,
    ) -> Spans | Results[Spans]:
        """The spans of a text, or of the document or folder at a Path; or of each in a list.

        `syntax` names the markup, such as "latex". `emphasis` lists the (start, end) of what is
        in italics or bold in a plain text. `encoding` is that of a file that is not UTF-8.
        """
        rows = _requests.rows_of(self._process, False, source, syntax, emphasis, encoding)
        results = Results(map(_requests.spans, rows))
        return results[0] if _requests.is_single(source) else results

    def glossary(
        self,
        source: Any,
        *,
        syntax: str | None = None,
        emphasis: Any = None,
        encoding: str | None = None,
    ) -> Glossary | Results[Glossary]:
        """The terms, abbreviations and symbols, with their meanings. It takes what `tag` takes."""
        rows = _requests.rows_of(self._process, True, source, syntax, emphasis, encoding)
        results = Results(map(_requests.glossary, rows))
        return results[0] if _requests.is_single(source) else results

    def tag_jsonl(self, lines: Iterable[str]) -> Iterator[str]:
        """Streams JSON Lines as `definienda tag --format jsonl` does, without the line ends."""
        if _requests.is_single(lines):
            raise TypeError("expected lines, such as those of an open file")
        return _requests.answer_lines(self._process, False, lines, lambda at: f"line {at + 1}")

    def close(self) -> None:
        """Frees the model's memory. A later call loads it again."""
        self._process.stop()

    def __enter__(self) -> "Model":
        return self

    def __exit__(self, *details: object) -> None:
        self.close()


def load(
    model: str | os.PathLike[str] = "default",
    *,
    device: str = "auto",
    min_score: float | None = None,
    gate: bool = True,
    threads: int | None = None,
    binary: str | os.PathLike[str] | None = None,
) -> Model:
    """Loads "default", a folder that `definienda train` wrote, or a Hugging Face folder or name.

    `device`, `min_score` and `gate=False` are the command's --device, --min-score and --no-gate.
    `threads` limits the cores that it uses. `binary` is a command to use instead of the wheel's.
    """
    if threads is not None and not (isinstance(threads, int) and threads > 0):
        raise InputError(f"`threads` is {threads!r}, but must be a whole number of 1 or more")
    # It may be loaded again from another working directory.
    is_folder = isinstance(model, os.PathLike) or (model != "default" and os.path.exists(model))
    flags = [f"--model={os.path.abspath(model) if is_folder else model}", f"--device={device}"]
    flags += [] if min_score is None else [f"--min-score={min_score}"]
    flags += [] if gate else ["--no-gate"]
    if binary is not None:
        binary = os.path.abspath(binary) if os.path.dirname(binary) else os.fspath(binary)
    process = Process(binary, flags, {"RAYON_NUM_THREADS": str(threads)} if threads else {})
    for message in process.ask().warnings:
        _requests.warn(message)
    return Model(process)


# It is loaded by the first call.
_default = Model(Process(None, [], {}))
tag = _default.tag
glossary = _default.glossary
