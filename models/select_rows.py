"""Chooses the rows of field-definitions to train on, and writes them to standard output.

select_rows.py everything CORPUS            every row, as plain text
select_rows.py unmarked CORPUS              the rows without a term, as plain text
select_rows.py students CORPUS TAGGED       TAGGED is what `definienda tag` finds in those
select_rows.py teacher CORPUS
select_rows.py taught CORPUS TAGGED ALARMS  with the teacher's scores in TAGGED as soft labels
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

TEACHER_WEIGHT = 0.6
# The teacher saw more terms than a book has. This makes its scores true on rows that it has not seen.
TEACHER_ODDS = 0.55
# A span that the teacher gives less teaches next to nothing.
LEAST_DOUBT = 0.08


def read(path: str) -> list[Row]:
    with open(path, encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def ranges(row: Row) -> list[Range]:
    return [(span["start"], span["end"]) for span in row["spans"]]


def cut(
    row: Row, focus: list[Range], generator: random.Random, neighbours: float = NEIGHBOUR_SHARE
) -> Row:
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
    start = before[-2:][0] if generator.random() < neighbours else before[-1]
    end = after[:2][-1] if generator.random() < neighbours else after[0]

    part = {"id": row["id"], "text": text[start:end].rstrip()}
    size = len(part["text"])
    part["spans"] = [
        {**span, "start": span["start"] - start, "end": span["end"] - start}
        for span in row["spans"]
        if start <= span["start"] and span["end"] <= start + size
    ]
    if "emphasis" in row:
        part["emphasis"] = [
            [a - start, min(b - start, size)]
            for a, b in row["emphasis"]
            if start <= a < start + size
        ]
    return part


def plain(row: Row) -> Row:
    return {key: value for key, value in row.items() if key != "emphasis"}


def everything(corpus: str) -> Iterator[Row]:
    return (plain(row) for row in read(corpus))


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


def blended(row: Row, beliefs: dict[Range, float]) -> Row:
    """The row as plain text, with scores between the author's and the teacher's. Where they overlap, the author's bounds hold."""
    own = ranges(row)
    scores = {
        (start, end): TEACHER_WEIGHT * score
        for (start, end), score in beliefs.items()
        if not any(a < end and start < b for a, b in own)
    }
    scores |= {span: 1 - TEACHER_WEIGHT * (1 - beliefs.get(span, 0)) for span in own}
    spans = [
        {"start": start, "end": end, "label": "TERM", "score": round(score, 3)}
        for (start, end), score in sorted(scores.items())
    ]
    return {**plain(row), "spans": spans}


def beliefs_in(row: Row) -> dict[Range, float]:
    scores = (span["score"] for span in row["spans"])
    scaled = (TEACHER_ODDS * score / (TEACHER_ODDS * score + 1 - score) for score in scores)
    return dict(zip(ranges(row), scaled, strict=True))


def taught(corpus: str, tagged: str, alarmed: str) -> Iterator[Row]:
    """The sentences in which the author, the teacher or a student sees a term, and a tenth of the other rows.

    The teacher can't see emphasis, so the rows that keep theirs keep the author's labels too.
    """
    all_beliefs = {row["id"]: beliefs_in(row) for row in read(tagged)}
    alarms = {row["id"]: ranges(row)[:1] for row in read(alarmed)}
    generator = random.Random(1)
    for row in read(corpus):
        own, beliefs = ranges(row), all_beliefs[row["id"]]
        if row.get("emphasis") and generator.random() < (0.18 if own else 0.5):
            yield (
                cut(row, own or row["emphasis"], generator, 0.35)
                if generator.random() < 0.85
                else row
            )
            continue
        least = max(LEAST_DOUBT, max(beliefs.values(), default=0) / 2)
        doubts = [span for span, score in beliefs.items() if score >= least]
        soft = blended(row, beliefs)
        if focus := own + doubts + alarms.get(row["id"], []):
            yield cut(soft, focus, generator, 0.25) if generator.random() < 0.92 else soft
        elif generator.random() < 0.1:
            yield row if row.get("emphasis") == [] and generator.random() < 0.4 else soft


if __name__ == "__main__":
    choices = {own.__name__: own for own in (everything, unmarked, students, teacher, taught)}
    select = choices[sys.argv[1]]
    sys.stdout.writelines(json.dumps(row) + "\n" for row in select(*sys.argv[2:]))
