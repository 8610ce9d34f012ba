"""Chooses the rows of field-definitions to train on, and writes them to standard output.

select_rows.py unmarked CORPUS            the rows without a term, as plain text
select_rows.py students CORPUS TAGGED     TAGGED is what `definienda tag` finds in those
select_rows.py teacher CORPUS
"""

import json
import random
import re
import sys
from collections.abc import Iterator
from typing import Any

Row = dict[str, Any]
Range = tuple[int, int]

EASY_SHARE = 0.12
# The rest stay whole, so that a model also sees long paragraphs.
CUT_SHARE = 0.75
NEIGHBOUR_SHARE = 0.45
# A row that keeps its emphasis is learnt twice. That is quickly learnt, above all where there is none.
STYLED_SHARE = {"marked": 0.7, "emphasized": 1.0, "other": 0.15}


def read(path: str) -> list[Row]:
    with open(path, encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def ranges(row: Row) -> list[Range]:
    return [(span["start"], span["end"]) for span in row["spans"]]


def cut(row: Row, focus: list[Range], generator: random.Random) -> Row:
    """Keeps the sentences from the first range of `focus` to the last, and at times their neighbours."""
    text, whole = row["text"], ranges(row) + row.get("emphasis", [])
    ends = (match.end() for match in re.finditer(r"(?<=[a-z)$]{2}[.?!]) +(?=[A-Z])", text))
    ends = [
        at
        for at in ends
        if text.count("$", 0, at) % 2 == 0 and not any(a < at < b for a, b in whole)
    ]
    before = [0] + [at for at in ends if at <= min(start for start, _ in focus)]
    after = [at for at in ends if at >= max(end for _, end in focus)] + [len(text)]
    start = before[-2:][0] if generator.random() < NEIGHBOUR_SHARE else before[-1]
    end = after[:2][-1] if generator.random() < NEIGHBOUR_SHARE else after[0]

    part = {"id": row["id"], "text": text[start:end].rstrip()}
    part["spans"] = [
        {**span, "start": span["start"] - start, "end": span["end"] - start}
        for span in row["spans"]
    ]
    if "emphasis" in row:
        size = len(part["text"])
        part["emphasis"] = [
            [a - start, min(b - start, size)]
            for a, b in row["emphasis"]
            if start <= a < start + size
        ]
    return part


def plain(row: Row) -> Row:
    return {key: value for key, value in row.items() if key != "emphasis"}


def unmarked(corpus: str) -> Iterator[Row]:
    return (plain(row) for row in read(corpus) if not row["spans"])


def students(corpus: str, tagged: str) -> Iterator[Row]:
    """Every term, every false alarm and all emphasis that marks no term, but little else.

    Most of a book is plainly no definition, and teaches little for its cost.
    """
    alarms = {row["id"]: ranges(row) for row in read(tagged)}
    generator = random.Random(1)
    for row in read(corpus):
        kind = "marked" if row["spans"] else "emphasized" if row.get("emphasis") else "other"
        focus = ranges(row) or alarms.get(row["id"], []) + row.get("emphasis", [])
        if not focus and generator.random() >= EASY_SHARE:
            continue
        chosen = cut(row, focus, generator) if focus and generator.random() < CUT_SHARE else row
        yield chosen if generator.random() < STYLED_SHARE[kind] else plain(chosen)


def teacher(corpus: str) -> Iterator[Row]:
    """Short paragraphs, which give a slow model the most examples for its time."""
    rows = read(corpus)
    random.Random(1).shuffle(rows)
    short = [plain(row) for row in rows if 60 < len(row["text"]) <= 520]
    yield from [row for row in short if row["spans"]][:4800]
    yield from [row for row in short if not row["spans"]][:6400]


if __name__ == "__main__":
    select = {"unmarked": unmarked, "students": students, "teacher": teacher}[sys.argv[1]]
    sys.stdout.writelines(json.dumps(row) + "\n" for row in select(*sys.argv[2:]))
