from collections.abc import Iterable, Iterator
from os import PathLike
from typing import Literal, Protocol, TypeAlias, TypeVar, final, overload, type_check_only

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

_Source: TypeAlias = str | PathLike[str]
_Syntax: TypeAlias = Literal["text", "markdown", "mdx", "notebook", "rst", "latex", "html", "pdf"]
_Ranges: TypeAlias = Iterable[tuple[int, int] | list[int]]
_Result = TypeVar("_Result", Spans, Glossary)

@type_check_only
class _Finder(Protocol[_Result]):
    # A str is also an iterable of them, and this comes first.
    @overload
    def __call__(  # type: ignore[overload-overlap]
        self,
        source: _Source,
        *,
        syntax: _Syntax | None = None,
        emphasis: _Ranges | None = None,
        encoding: str | None = None,
    ) -> _Result: ...
    @overload
    def __call__(
        self,
        source: Iterable[_Source],
        *,
        syntax: _Syntax | None = None,
        emphasis: Iterable[_Ranges | None] | None = None,
        encoding: str | None = None,
    ) -> Results[_Result]: ...

@final
class Model:
    tag: _Finder[Spans]
    glossary: _Finder[Glossary]
    def __init__(self, process: Process) -> None: ...
    @property
    def labels(self) -> list[str]: ...
    def tag_jsonl(self, lines: Iterable[str]) -> Iterator[str]: ...
    def close(self) -> None: ...
    def __enter__(self) -> Model: ...
    def __exit__(self, *details: object) -> None: ...

def load(
    model: _Source = "default",
    *,
    device: str = "auto",
    min_score: float | None = None,
    gate: bool = True,
    threads: int | None = None,
    binary: _Source | None = None,
) -> Model: ...

tag: _Finder[Spans]
glossary: _Finder[Glossary]
