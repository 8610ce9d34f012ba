"""What a model returns: lists of records, which draw themselves in a notebook."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html import escape
from itertools import groupby
from typing import Literal, TypeVar

# A view is saved with its notebook, so it shows only so much.
MOST_ITEMS = 300
MOST_TEXTS = 20
CONTEXT = 200


@dataclass(frozen=True)
class Span:
    """A term where a text defines it. Offsets are in code points, as Python's are."""

    start: int
    end: int
    text: str
    term: str
    label: str
    score: float
    file: str | None = None
    page: int | None = None


@dataclass(frozen=True)
class Entry:
    """A term, an abbreviation or a symbol, with its meaning."""

    kind: Literal["term", "abbreviation", "symbol"]
    term: str
    meaning: str
    start: int
    end: int
    score: float
    uses: int
    abbreviation: str | None = None
    definition: str | None = None
    file: str | None = None
    page: int | None = None


class Spans(list[Span]):
    """`texts[span.file]` is the text that a span's offsets count in."""

    def __init__(self, spans: Iterable[Span] = (), texts: dict[str | None, str] | None = None):
        super().__init__(spans)
        self.texts = texts or {}

    def _repr_html_(self) -> str:
        shown = sorted(self[:MOST_ITEMS], key=lambda span: (span.file or "", span.start))
        by_file = {file: list(own) for file, own in groupby(shown, lambda span: span.file)}
        parts = [
            (f"<b>{escape(file)}</b>\n" if file else "")
            + "".join(_marked(text, by_file.get(file, [])))
            for file, text in self.texts.items()
            if file in by_file or len(self.texts) == 1
        ]
        # The box scrolls, and so may hide some.
        count = f"<small>{len(self)} terms</small>" if len(self) > 1 else ""
        return count + _box("\n\n".join(parts) or "No terms", len(self) - len(shown))


class Glossary(list[Entry]):
    """In the order of their definitions."""

    def _repr_html_(self) -> str:
        rows = (
            "".join(f'<td style="text-align:left">{escape(cell)}</td>' for cell in _cells(entry))
            for entry in self[:MOST_ITEMS]
        )
        table = "".join(f"<tr>{row}</tr>" for row in rows)
        return _box(f"<table>{table}</table>" if self else "No entries", len(self) - MOST_ITEMS)


Result = TypeVar("Result", Spans, Glossary)


class Results(list[Result]):
    """One result for each of several texts or paths."""

    def _repr_html_(self) -> str:
        views = "<hr>".join(result._repr_html_() for result in self[:MOST_TEXTS])
        return views + _rest(len(self) - MOST_TEXTS)


def _marked(text: str, spans: list[Span]) -> Iterator[str]:
    end = 0
    for span in spans:
        yield _shortened(text[end : span.start])
        title = f"{span.label} {span.score:.2f}" + (f", page {span.page}" if span.page else "")
        label = "" if span.label == "TERM" else f" <small>{escape(span.label)}</small>"
        style = "background:#ffe08a;color:#000;border-radius:3px;padding:0 2px"
        yield f'<mark title="{escape(title)}" style="{style}">{escape(span.text)}{label}</mark>'
        end = span.end
    yield _shortened(text[end:])


def _shortened(text: str) -> str:
    if len(text) <= 3 * CONTEXT:
        return escape(text)
    before, after = text[:CONTEXT].rsplit(" ", 1)[0], text[-CONTEXT:].split(" ", 1)[-1]
    return f'{escape(before)} <span style="opacity:.6">[…]</span> {escape(after)}'


def _cells(entry: Entry) -> tuple[str, str, str]:
    name = entry.term + (f" ({entry.abbreviation})" if entry.abbreviation else "")
    return name, entry.kind, ". ".join(filter(None, [entry.meaning, entry.definition]))


def _box(content: str, left_out: int) -> str:
    # The classes keep MathJax 2 and 3 from running the text's TeX.
    style = "white-space:pre-wrap;line-height:1.5;max-width:50em;max-height:30em;overflow:auto"
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{content}</div>{_rest(left_out)}'


def _rest(count: int) -> str:
    return f"<p><i>and {count} more</i></p>" if count > 0 else ""
