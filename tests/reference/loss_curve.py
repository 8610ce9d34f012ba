"""Twenty steps of training in PyTorch, for `definienda train` to follow.

loss_curve.py ENCODER CORPUS OUT

writes OUT/base, a checkpoint of ENCODER with a new head; OUT/train.jsonl, the short passages of
CORPUS that make the one batch; and OUT/losses.json, each step's loss with the CRF and without.
"""

import json
import sys
from pathlib import Path

import torch
from torchcrf import CRF
from transformers import (
    AutoModelForTokenClassification,
    AutoTokenizer,
    BatchEncoding,
    PreTrainedTokenizerBase,
)

TAGS = ["O", "B-TERM", "I-TERM"]
STEPS, WARMUP, BATCH, RATE = 20, 2, 16, 1e-4
IMPOSSIBLE = -1e4


def words_of(row: dict, encoding: BatchEncoding, index: int) -> tuple[list[int], list[int]]:
    """Each word's first piece, and its tag."""
    firsts, tags, previous = [], [], None
    for word in sorted(set(encoding.word_ids(index)) - {None}):
        start, end = encoding.word_to_chars(index, word)
        span = next((s for s in row["spans"] if s["start"] < end and start < s["end"]), None)
        firsts.append(encoding.word_to_tokens(index, word).start)
        tags.append(0 if span is None else 2 if span is previous else 1)
        previous = span
    return firsts, tags


def train(
    base: Path, rows: list[dict], tokenizer: PreTrainedTokenizerBase, head: str
) -> list[float]:
    model = AutoModelForTokenClassification.from_pretrained(base, dtype=torch.float32).eval()
    model.get_input_embeddings().requires_grad_(False)
    crf = CRF(len(TAGS), batch_first=True)
    for parameter in crf.parameters():
        torch.nn.init.zeros_(parameter)
    crf.start_transitions.data[2] = crf.transitions.data[0, 2] = IMPOSSIBLE

    def group(parameters: list[torch.Tensor], rate: float) -> dict:
        return {"params": [each for each in parameters if each.requires_grad], "lr": rate}

    encoder, classifier = list(model.base_model.parameters()), model.classifier
    groups = [
        group([each for each in encoder if each.dim() > 1], RATE),
        group([each for each in encoder if each.dim() == 1], RATE) | {"weight_decay": 0},
        group([classifier.weight, *crf.parameters()], 10 * RATE),
        group([classifier.bias], 10 * RATE) | {"weight_decay": 0},
    ]
    optimizer = torch.optim.AdamW(groups, weight_decay=0.01)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda done: min((done + 1) / WARMUP, (STEPS - done) / (STEPS - WARMUP))
    )

    encoding = tokenizer([row["text"] for row in rows], padding=True, return_tensors="pt")
    words = [words_of(row, encoding, index) for index, row in enumerate(rows)]
    losses = []
    for _ in range(STEPS):
        loss = torch.zeros(())
        for logits, (firsts, tags) in zip(model(**encoding).logits, words, strict=True):
            emissions, gold = logits[firsts], torch.tensor(tags)
            if head == "crf":
                loss = loss - crf(emissions[None], gold[None])
            else:
                loss = loss + torch.nn.functional.cross_entropy(emissions, gold, reduction="sum")
        loss = loss / sum(len(tags) for _, tags in words)
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_([each for g in groups for each in g["params"]], 1.0)
        optimizer.step()
        schedule.step()
        losses.append(round(loss.item(), 6))
    return losses


def main(encoder: str, corpus: Path, out: Path) -> None:
    torch.manual_seed(1)
    tokenizer = AutoTokenizer.from_pretrained(encoder)
    model = AutoModelForTokenClassification.from_pretrained(encoder, id2label=dict(enumerate(TAGS)))
    # Stored in half the bytes, and trained in 32 bits.
    model.half().save_pretrained(out / "base")
    tokenizer.save_pretrained(out / "base")

    rows = [json.loads(line) for line in corpus.read_text(encoding="utf-8").splitlines()]
    rows = [row for row in rows if len(tokenizer(row["text"]).input_ids) <= 48][:BATCH]
    (out / "train.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    losses = {head: train(out / "base", rows, tokenizer, head) for head in ["crf", "softmax"]}
    (out / "losses.json").write_text(json.dumps(losses) + "\n")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
