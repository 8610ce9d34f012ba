"""Tags JSON Lines on Apache Spark, by piping each partition through the command.

spark-submit examples/spark.py papers.jsonl tagged --partitions 64
"""

import argparse
import os
import shlex

from pyspark import SparkContext


def main() -> None:
    parser = argparse.ArgumentParser(description="Tags JSON Lines on Apache Spark.")
    parser.add_argument(
        "input", help="JSON Lines with a `text` in each row: a file, a folder or a glob"
    )
    parser.add_argument("output", help="a new folder, which gets a file for each partition")
    parser.add_argument("--partitions", type=int, help="the least number of partitions")
    parser.add_argument(
        "--binary", default="definienda", help="where every executor has the command"
    )
    parser.add_argument("--model", default="default", help="a model that every executor has")
    arguments = parser.parse_args()

    command = [arguments.binary, "tag", "--model", arguments.model, "--device", "cpu"]
    command += ["--from", "jsonl", "--format", "jsonl"]
    # Spark runs a task on each core, and gives its command no environment but this.
    environment = {"RAYON_NUM_THREADS": "1", "PATH": os.environ["PATH"]}
    with SparkContext(appName="definienda") as spark:
        rows = spark.textFile(arguments.input, arguments.partitions)
        # Without checkCode, a partition with a bad row would be cut short in silence.
        rows.pipe(shlex.join(command), environment, checkCode=True).saveAsTextFile(arguments.output)


if __name__ == "__main__":
    main()
