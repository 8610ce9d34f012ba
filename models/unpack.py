"""Writes a file of models/data to standard output as a corpus.

unpack.py FILE                      one that has its own texts
unpack.py FILE SPLIT CORPUS...      one that has only labels, for the rows of those corpora
"""

import bz2
import json
import sys
from collections.abc import Iterator

from select_rows import Row, read


def labelled(labels: list[Row], split: str, corpora: list[str]) -> Iterator[Row]:
    rows = {row["id"]: row for corpus in corpora for row in read(corpus)}
    for own in (own for own in labels if own["split"] == split):
        spans = [{"start": start, "end": end, "label": label} for start, end, label in own["spans"]]
        row = {**rows[own["id"]], "spans": spans}
        # `site` asks about a heading's topic as if it were emphasized.
        if own.get("emphasize"):
            row["emphasis"] = [span[:2] for span in own["spans"]]
        yield row


if __name__ == "__main__":
    with bz2.open(sys.argv[1], "rt", encoding="utf-8") as file:
        unpacked = [json.loads(line) for line in file]
    chosen = labelled(unpacked, sys.argv[2], sys.argv[3:]) if sys.argv[2:] else unpacked
    sys.stdout.writelines(json.dumps(row) + "\n" for row in chosen)
