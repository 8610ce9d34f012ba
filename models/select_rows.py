"""Chooses the rows of field-definitions that are worth training on, and cuts most of them short.

    select_rows.py CORPUS TAGGED SEED > rows.jsonl

TAGGED is what `definienda tag` finds in the corpus's unmarked rows, at a low threshold. Most of a
book is plainly no definition, and teaches little for its cost. So this keeps every row with a term,
every false alarm and all emphasis that marks no term, but few of the other rows.
"""

import json
import random
import re
import sys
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
    ends = [at for at in ends if text.count("$", 0, at) % 2 == 0 and not any(a < at < b for a, b in whole)]
    before = [0] + [at for at in ends if at <= min(start for start, _ in focus)]
    after = [at for at in ends if at >= max(end for _, end in focus)] + [len(text)]
    start = before[-2:][0] if generator.random() < NEIGHBOUR_SHARE else before[-1]
    end = after[:2][-1] if generator.random() < NEIGHBOUR_SHARE else after[0]

    part = {"id": row["id"], "text": text[start:end].rstrip()}
    part["spans"] = [{**span, "start": span["start"] - start, "end": span["end"] - start} for span in row["spans"]]
    if "emphasis" in row:
        size = len(part["text"])
        part["emphasis"] = [[a - start, min(b - start, size)] for a, b in row["emphasis"] if start <= a < start + size]
    return part


def main(corpus: str, tagged: str, seed: str) -> None:
    alarms = {row["id"]: ranges(row) for row in read(tagged)}
    generator = random.Random(int(seed))
    for row in read(corpus):
        kind = "marked" if row["spans"] else "emphasized" if row.get("emphasis") else "other"
        focus = ranges(row) or alarms.get(row["id"], []) + row.get("emphasis", [])
        if not focus and generator.random() >= EASY_SHARE:
            continue
        chosen = cut(row, focus, generator) if focus and generator.random() < CUT_SHARE else row
        if generator.random() >= STYLED_SHARE[kind]:
            chosen.pop("emphasis", None)
        print(json.dumps(chosen))


if __name__ == "__main__":
    main(*sys.argv[1:])
