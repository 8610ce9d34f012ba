"""Tags JSON Lines on Apache Spark, with a model for each partition.

spark-submit examples/spark.py papers.jsonl tagged --partitions 64
"""

import argparse
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from pyspark import SparkContext

SOURCE = Path(__file__).resolve().parent.parent / "python"


def main() -> None:
    parser = argparse.ArgumentParser(description="Tags JSON Lines on Apache Spark.")
    parser.add_argument(
        "input", help="JSON Lines with a `text` in each row: a file, a folder or a glob"
    )
    parser.add_argument("output", help="a new folder, which gets a file for each partition")
    parser.add_argument("--partitions", type=int, help="the least number of partitions")
    parser.add_argument(
        "--binary", help="where every executor has the command, if not from the wheel or on PATH"
    )
    parser.add_argument("--model", default="default", help="a model that every executor has")
    arguments = parser.parse_args()

    def tag(rows: Iterable[str]) -> Iterator[str]:
        from definienda import load

        # Spark runs a task on each core.
        with load(arguments.model, device="cpu", threads=1, binary=arguments.binary) as model:
            yield from model.tag_jsonl(rows)

    with tempfile.TemporaryDirectory() as folder, SparkContext(appName="definienda") as spark:
        # From a clone, this also serves executors that have the command without the wheel.
        if (SOURCE / "definienda").is_dir():
            spark.addPyFile(shutil.make_archive(f"{folder}/definienda", "zip", SOURCE))
        rows = spark.textFile(arguments.input, arguments.partitions)
        rows.mapPartitions(tag).saveAsTextFile(arguments.output)


if __name__ == "__main__":
    main()
