"""Trivial predictions, to stand beside a trained model's. Both files are JSON Lines.

python3 bench/baselines.py TASK train.jsonl test.jsonl >guesses.jsonl
definienda eval test.jsonl --predictions guesses.jsonl --task TASK
"""

import argparse
import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

Row = dict[str, Any]
Guess = Callable[[Row], Row]
LONGEST_PHRASE = 6


def phrases(text: str) -> Iterator[tuple[int, int, str]]:
    """Every short run of words, with its offsets, in lower case."""
    words = [word.span() for word in re.finditer(r"\w+", text)]
    for index, (start, _) in enumerate(words):
        for _, end in words[index : index + LONGEST_PHRASE]:
            yield start, end, text[start:end].lower()


def classify(train: list[Row]) -> Guess:
    """The most frequent labels, as many as give the best F1 in training."""
    counts = Counter(label for row in train for label in row["labels"])
    top = max(
        (dict(counts.most_common(size)) for size in range(1, len(counts) + 1)),
        key=lambda top: sum(top.values()) / (len(top) * len(train) + counts.total()),
    )
    return lambda _: {"labels": list(top)}


def tag(train: list[Row]) -> Guess:
    """The phrases that had one label in most of their places in training."""
    seen = Counter(phrase for row in train for _, _, phrase in phrases(row["text"]))
    marked = Counter(
        (span["text"].lower(), span["label"]) for row in train for span in row["spans"]
    )
    known = {phrase: label for (phrase, label), n in marked.items() if 2 * n > seen[phrase]}
    return lambda row: {
        "spans": [
            {"start": start, "end": end, "label": known[phrase]}
            for start, end, phrase in phrases(row["text"])
            if phrase in known
        ]
    }


def neighbours(row: Row) -> Iterator[tuple[int, int, tuple[str, str]]]:
    spans = row["spans"]
    for first, second in pairwise(sorted(range(len(spans)), key=lambda at: spans[at]["start"])):
        yield first, second, (spans[first]["label"], spans[second]["label"])


def relate(train: list[Row]) -> Guess:
    """Between neighbouring entities, the relation that their types most often had in training."""
    counts: defaultdict[tuple[str, str], Counter[tuple[str, bool]]] = defaultdict(Counter)
    for row in train:
        labels = {(each["head"], each["tail"]): each["label"] for each in row.get("relations", [])}
        for first, second, types in neighbours(row):
            for pair, is_forward in (((first, second), True), ((second, first), False)):
                if pair in labels:
                    counts[types][labels[pair], is_forward] += 1

    def guess(row: Row) -> Row:
        relations = []
        for first, second, types in neighbours(row):
            for (label, is_forward), _ in counts[types].most_common(1):
                head, tail = (first, second) if is_forward else (second, first)
                relations.append({"head": head, "tail": tail, "label": label})
        return {"spans": row["spans"], "relations": relations}

    return guess


def keyphrases(train: list[Row]) -> Guess:
    """The keywords of other documents that occur in this one."""
    known = {keyword.strip().lower() for row in train for keyword in row["keywords"].split(";")}

    def guess(row: Row) -> Row:
        found = (phrase for _, _, phrase in phrases(f"{row['title']}\n{row['abstract']}"))
        return {"keyphrases": [phrase for phrase in dict.fromkeys(found) if phrase in known]}

    return guess


def read(path: Path) -> list[Row]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def main() -> None:
    tasks = {task.__name__: task for task in (classify, tag, relate, keyphrases)}
    parser = argparse.ArgumentParser(description="Prints trivial predictions for TEST.")
    parser.add_argument("task", choices=tasks)
    parser.add_argument("train", type=Path)
    parser.add_argument("test", type=Path)
    arguments = parser.parse_args()

    guess = tasks[arguments.task](read(arguments.train))
    for row in read(arguments.test):
        passage = {key: row[key] for key in ("id", "text") if key in row}
        print(json.dumps(passage | guess(row)))


if __name__ == "__main__":
    main()
