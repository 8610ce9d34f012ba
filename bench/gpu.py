"""Checks an NVIDIA GPU against the CPU, and times it beside PyTorch.

gpu.py COMMAND MODEL CORPUS.jsonl [PART ...]

The parts are parity, tagging and training. Nothing is downloaded: the encoders that train
have MODEL's vocabulary and random weights.
"""

import json
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import torch
from torch_training import time_step
from transformers import BertConfig, BertForTokenClassification, BertModel, BertTokenizer

GPUS = ["cuda", "wgpu"]
LENGTH = 128
STEPS = 40
# Layers, and the passages of a step.
SHAPES = [(4, 16), (12, 64)]
# The corpus is tagged this many times over, so that the start counts for little.
REPEATS = 8

command, model, corpus = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
vocabulary = next(model.glob("vocab-*.txt"))
encoder = json.loads((model / "manifest.json").read_text())["encoder"]


def run(*arguments: object) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(
        [command, *map(str, arguments)], capture_output=True, text=True, check=False
    )
    if done.returncode:
        sys.exit(done.stderr)
    return done


def config(layers: int) -> BertConfig:
    sizes = {name: encoder[name] for name in ["vocab_size", "hidden_size", "intermediate_size"]}
    return BertConfig(
        **sizes,
        num_hidden_layers=layers,
        num_attention_heads=encoder["heads"],
        num_labels=3,
        attention_probs_dropout_prob=0.0,
    )


def parity(_: Path) -> None:
    def spans(device: str) -> dict[tuple[int, int, int], float]:
        rows = run("tag", corpus, "--model", model, "--device", device, "--format", "jsonl").stdout
        found = enumerate(json.loads(row)["spans"] for row in rows.split("\n") if row)
        return {
            (row, span["start"], span["end"]): span["score"] for row, own in found for span in own
        }

    right = spans("cpu")
    for device in GPUS:
        found = spans(device)
        gaps = [abs(found[span] - right[span]) for span in found.keys() & right.keys()]
        print(
            f"{device}: {len(gaps)} spans shared, of its {len(found)} and the CPU's {len(right)}; "
            f"scores differ by {statistics.mean(gaps):.4f}, at most {max(gaps):.4f}"
        )


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def tagging(_: Path) -> None:
    rows = corpus.read_text().removesuffix("\n").split("\n")
    tokenizer = BertTokenizer(
        {piece: at for at, piece in enumerate(vocabulary.read_text().split("\n")[:-1])}
    )
    ids = tokenizer([json.loads(row)["text"] for row in rows], truncation=True, max_length=512)[
        "input_ids"
    ]
    tokens = REPEATS * sum(map(len, ids))

    def ours(device: str) -> float:
        """From the last answer of a first pass, which compiles the kernels, to the last of all."""
        arguments = [
            command,
            "tag",
            *[corpus] * (1 + REPEATS),
            "--model",
            model,
            "--device",
            device,
        ]
        with subprocess.Popen([*arguments, "--format", "jsonl"], stdout=subprocess.PIPE) as process:
            times = [time.perf_counter() for _ in process.stdout or []]
        return times[-1] - times[len(rows) - 1]

    for device in [*GPUS, "cpu"]:
        print(f"tagging, definienda on {device}: {tokens / ours(device):,.0f} tokens/s")

    # The peer starts from token ids, sorted by length and already on the GPU.
    ids.sort(key=len)
    batches = [
        tokenizer.pad({"input_ids": ids[at : at + 64]}, return_tensors="pt")
        for at in range(0, len(ids), 64)
    ]
    batches = [batch.to("cuda") for batch in batches]
    for precision in [torch.float32, torch.float16]:
        peer = BertForTokenClassification(config(encoder["layers"])).to("cuda", precision).eval()

        @torch.inference_mode()
        def once(peer: BertForTokenClassification = peer) -> None:
            for batch in batches:
                peer(**batch).logits.cpu()

        once()
        print(
            f"tagging, PyTorch in {precision}: {tokens / sum(seconds(once) for _ in range(REPEATS)):,.0f} tokens/s"
        )


def training(folder: Path) -> None:
    row = json.dumps(
        {"text": "a graph " * (LENGTH // 2 - 1), "spans": [{"start": 2, "end": 7, "label": "TERM"}]}
    )
    (folder / "dev.jsonl").write_text(row)
    base = folder / "base"
    BertModel(config(max(layers for layers, _ in SHAPES))).save_pretrained(base)
    shutil.copy(vocabulary, base / "vocab.txt")
    # As in the product's own products on 32-bit operands.
    torch.set_float32_matmul_precision("high")
    for layers, batch in SHAPES:
        (folder / "train.jsonl").write_text(f"{row}\n" * batch * STEPS)
        for flags in [["cuda", "--bf16"], ["cuda"], ["wgpu"]]:
            log = run(
                *[
                    "train",
                    "--base",
                    base,
                    "--layers",
                    layers,
                    "--batch-size",
                    batch,
                    "--epochs",
                    1,
                ],
                *["--train", folder / "train.jsonl", "--dev", folder / "dev.jsonl"],
                *["--out", folder / "out", "--overwrite", "--device", *flags],
            ).stderr
            rate, gap = (
                re.findall(pattern, log)[0] for pattern in [r"learnt at (\d+)", r"within (\S+)"]
            )
            step = 1000 * batch * LENGTH / int(rate)
            print(
                f"{layers} layers, {batch} passages, definienda on {' '.join(flags)}: {step:.1f} ms; gradient off by {gap}"
            )
        for precision in ["bf16", "f32"]:
            step = time_step(precision, config(layers), (batch, LENGTH), "cuda", STEPS)
            print(f"{layers} layers, {batch} passages, PyTorch in {precision}: {step:.1f} ms")


parts = {part.__name__: part for part in [parity, tagging, training]}
print(torch.cuda.get_device_name(), "with PyTorch", torch.__version__)
with tempfile.TemporaryDirectory() as scratch:
    for name in sys.argv[4:] or parts:
        parts[name](Path(scratch))
