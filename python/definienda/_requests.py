"""From a caller's texts and paths to the command's rows, and from its rows to records."""

import json
import operator
import os
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import fields
from itertools import groupby, islice
from pathlib import Path
from typing import Any, TypeVar

from ._errors import DefiniendaWarning, Error, InputError
from ._process import Process
from ._results import Entry, Glossary, Span, Spans

SYNTAXES = ("text", "markdown", "mdx", "notebook", "rst", "latex", "html")
# Rows in a request. Other threads get their turn between two.
BATCH = 256

Row = dict[str, Any]
Record = TypeVar("Record", Span, Entry)


def rows_of(
    process: Process,
    wants_glossary: bool,
    source: Any,
    syntax: str | None,
    emphasis: Any,
    encoding: str | None,
) -> Iterator[list[Row]]:
    """The rows of each text or path. A path has one for each file that it stands for."""
    is_one = is_single(source)
    if isinstance(source, bytes | Mapping) or hasattr(source, "columns"):
        raise TypeError(f"expected a str, a Path or a list of them, not {type(source).__name__}")
    sources = [source] if is_one else list(source)
    emphases = [emphasis] * len(sources) if is_one or emphasis is None else list(emphasis)
    if len(emphases) != len(sources):
        raise InputError(
            f"there are {len(sources)} texts, but `emphasis` has {len(emphases)} entries"
        )
    if syntax not in (None, *SYNTAXES, "pdf"):
        raise InputError(f"`syntax` is {syntax!r}, but must be {', '.join(SYNTAXES)} or pdf")

    def name(index: int) -> str:
        return "the text" if is_one else f"text {index}"

    # All are checked before any is read.
    items = [_item(*pair, syntax, name(index)) for index, pair in enumerate(zip(sources, emphases))]
    for is_text, group in groupby(enumerate(items), lambda pair: isinstance(pair[1], str)):
        indices, own = zip(*group)
        if is_text:
            lines = answer_lines(process, wants_glossary, own, name, indices[0])
            yield from ([json.loads(line) | {"id": None}] for line in lines)
        else:
            yield from (_read(process, wants_glossary, path, syntax, encoding) for path in own)


def is_single(source: object) -> bool:
    return isinstance(source, str | os.PathLike)


def answer_lines(
    process: Process,
    wants_glossary: bool,
    lines: Iterable[str],
    name: Callable[[int], str],
    first: int = 0,
) -> Iterator[str]:
    """Messages call a line what `name` makes of its index, which starts at `first`."""

    def rename(message: str) -> str:
        return re.sub(r"^rows, line (\d+)", lambda found: name(first + int(found[1]) - 1), message)

    rest = iter(lines)
    while batch := [line.rstrip("\r\n") for line in islice(rest, BATCH)]:
        request = {"wants_glossary": wants_glossary, "from": "jsonl", "rows": "\n".join(batch)}
        yield from _ask(process, request, rename)
        first += len(batch)


def spans(rows: list[Row]) -> Spans:
    found = (_record(Span, span) for row in rows for span in row["spans"])
    return Spans(found, {row["id"]: row["text"] for row in rows})


def glossary(rows: list[Row]) -> Glossary:
    return Glossary(_record(Entry, entry) for row in rows for entry in row["glossary"])


def warn(message: str) -> None:
    """Names the caller's line, however deep in the package this is."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, DefiniendaWarning, level)


def _item(source: object, emphasis: Any, syntax: str | None, name: str) -> str | Path:
    """A line of JSON for a text, or else a path."""
    if emphasis is not None and (syntax not in (None, "text") or isinstance(source, os.PathLike)):
        raise InputError("`emphasis` is for plain text, as a document has its own")
    if isinstance(source, os.PathLike):
        return Path(source)
    if not isinstance(source, str):
        raise TypeError(f"{name} must be a str or a Path, not {type(source).__name__}")
    if syntax == "pdf":
        raise InputError("a PDF is read from its file; pass a pathlib.Path")
    if len(source) < 1024 and re.search(r"\.\w+\Z", source) and os.path.isfile(source):
        warn(f"{source!r} is read as a text; to read that file, pass a pathlib.Path")
    row: Row = {"text": source, "syntax": syntax or "text"}
    if emphasis is not None:
        try:
            row["emphasis"] = [(operator.index(a), operator.index(b)) for a, b in emphasis]
        except (TypeError, ValueError):
            raise InputError(f"the emphasis of {name} must be a list of (start, end)") from None
    if found := re.search("[\ud800-\udfff]", source):
        raise InputError(f"{name} has a surrogate, which is no character, at {found.start()}")
    return json.dumps(row, ensure_ascii=False)


def _read(
    process: Process, wants_glossary: bool, path: Path, syntax: str | None, encoding: str | None
) -> list[Row]:
    # The child does not follow `os.chdir`, and would take "-" for its own input.
    paths = [str(path.absolute())]
    request = {
        "wants_glossary": wants_glossary,
        "paths": paths,
        "from": syntax,
        "encoding": encoding,
    }
    rows = [json.loads(line) for line in _ask(process, request, _as_arguments)]
    here = "" if path.is_absolute() else os.path.join(os.getcwd(), "")
    for row in rows:
        row["id"] = row["id"].removeprefix(here)
        for record in row["glossary" if wants_glossary else "spans"]:
            record["file"] = record.get("file", row["id"]).removeprefix(here)
    return rows


def _as_arguments(message: str) -> str:
    return re.sub(r"--encoding (windows-1252)", r'encoding="\1"', message)


def _ask(
    process: Process, request: Mapping[str, object], reword: Callable[[str], str]
) -> list[str]:
    try:
        answer = process.ask(json.dumps(request).encode())
    except Error as error:
        raise type(error)(reword(str(error))) from None
    for message in answer.warnings:
        warn(reword(message))
    return answer.rows


def _record(kind: type[Record], written: Row) -> Record:
    return kind(**{own.name: written[own.name] for own in fields(kind) if own.name in written})
