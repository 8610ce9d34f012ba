"""Scores a model on a book's paragraphs as text with their emphasis, and through PDFs made of them.

typeset.py BOOK.jsonl FOLDER [PARAGRAPHS]

It needs `definienda`, pdflatex and chromium. Paragraphs that pdfTeX can't set are left out of every score.
"""

import html
import json
import os
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

Row = dict[str, Any]

PREAMBLE = r"""\documentclass[{}]{{article}}
\usepackage{{amsmath,amssymb}}
\pagestyle{{myheadings}}\markright{{A book, set for the test}}\sloppy
\begin{{document}}
"""
TEX_SIGNS = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
TEX_SIGNS |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': "''"}
TEX_SIGNS |= {sign: "\\" + sign for sign in "#$%&_{}"}
FORMULA = re.compile(r"(\$[^$\s](?:[^$]*[^$\s])?\$(?!\d))")
# A term is known by itself and by so many letters before it, outside formulas.
CONTEXT = 12


def marked(row: Row, escape: Callable[[str], str], opener: str, closer: str) -> str:
    text, parts, at = row["text"], [], 0
    for start, end in sorted(row["emphasis"]):
        if start >= at:
            parts += [escape(text[at:start]), opener, escape(text[start:end]), closer]
            at = end
    return "".join([*parts, escape(text[at:])])


def as_tex(text: str) -> str:
    parts = FORMULA.split(text)
    parts[::2] = ["".join(TEX_SIGNS.get(sign, sign) for sign in part) for part in parts[::2]]
    return "".join(parts)


def pdflatex(rows: list[Row], options: str, path: Path) -> set[int]:
    """Gives the indices of the rows with errors."""
    preamble = PREAMBLE.format(options)
    lines = [" ".join(marked(row, as_tex, r"\emph{", "}").split()) + r"\par" for row in rows]
    source = preamble + "\n".join(lines) + "\n\\end{document}\n"
    path.with_suffix(".tex").write_text(source, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", path.stem]
    log = subprocess.run(command, cwd=path.parent, capture_output=True, check=False).stdout
    numbers = re.findall(rb"^l\.(\d+)", log, re.MULTILINE)
    return {int(number) - 1 - preamble.count("\n") for number in numbers}


def print_page(rows: list[Row], path: Path) -> None:
    paragraphs = (f"<p>{marked(row, html.escape, '<em>', '</em>')}</p>" for row in rows)
    page = path.with_suffix(".html")
    page.write_text("<meta charset=utf-8><title>A book</title>" + "\n".join(paragraphs), "utf-8")
    command = ["chromium", "--headless", "--disable-background-networking"]
    # Chromium's sandbox does not start for root.
    command += ["--no-sandbox"] if os.getuid() == 0 else []
    subprocess.run([*command, f"--print-to-pdf={path}", page], capture_output=True, check=True)


def terms(rows: list[Row]) -> Counter[tuple[str, str]]:
    def letters(text: str) -> str:
        return re.sub(r"[^a-z]", "", FORMULA.sub("", text.replace("$$", "$")).lower())

    def keys(text: str, spans: list[Row]) -> Iterator[tuple[str, str]]:
        for span in spans:
            before = text[: span["start"]].rsplit("\n\n", 1)[-1]
            yield letters(before)[-CONTEXT:], letters(text[span["start"] : span["end"]])

    return Counter(key for row in rows for key in keys(row["text"], row["spans"]))


def f1(gold: list[Row], path: Path) -> float:
    command = ["definienda", "tag", "--format", "jsonl", path]
    output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    found, wanted = terms([json.loads(line) for line in output.splitlines()]), terms(gold)
    return 2 * (found & wanted).total() / (found.total() + wanted.total())


def main(book: str, folder: str, count: str = "600") -> None:
    work = Path(folder).resolve()
    work.mkdir(parents=True, exist_ok=True)
    with open(book, encoding="utf-8") as file:
        rows = [json.loads(line) for line in file][: int(count)]
    while faulty := pdflatex(rows, "11pt", work / "one-column.pdf") & set(range(len(rows))):
        rows = [row for index, row in enumerate(rows) if index not in faulty]
    pdflatex(rows, "twocolumn", work / "two-columns.pdf")
    print_page(rows, work / "chromium.pdf")
    (work / "text.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    print(f"{len(rows)} paragraphs, {terms(rows).total()} terms")
    for name in ["text.jsonl", "one-column.pdf", "two-columns.pdf", "chromium.pdf"]:
        print(f"{name}\t{f1(rows, work / name):.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
