"""Writes tests/fixtures/pytorch: the token ids and hidden states that transformers gives.

With arguments, only for the checkpoints of those names.
"""

import json
import sys
from pathlib import Path

import torch
from safetensors.torch import save_file
from transformers import AutoModel, AutoTokenizer

FIXTURES = Path(__file__).parent.parent / "fixtures"

# The rows kept of each sequence, so that files stay small. The first and last are among them.
CHECKPOINTS = {
    str(FIXTURES / "tiny-bert"): 8,
    str(FIXTURES / "tiny-roberta"): 8,
    str(FIXTURES / "tiny-xlm-roberta"): 8,
    "sentence-transformers/all-MiniLM-L6-v2": 8,
    "sentence-transformers/allenai-specter": 8,
    "FacebookAI/roberta-base": 2,
    "FacebookAI/xlm-roberta-base": 2,
}

# One value in so many is kept of those. It divides no width, so each row keeps other columns.
STRIDE = 7

# A sentence, and the words that the scientific rules make of it.
SENTENCE = "The Hahn–Banach norm (of $f(x)$) isn't \\emph{étale}, see H2O."
WORDS = [
    "The",
    "Hahn-Banach",
    "norm",
    "(",
    "of",
    "x",
    ")",
    "isn't",
    "étale",
    ",",
    "see",
    "H2O",
    ".",
]


def write(checkpoint: str, texts: list[str]) -> None:
    tokenizer = AutoTokenizer.from_pretrained(checkpoint, split_special_tokens=True)
    of_words = AutoTokenizer.from_pretrained(checkpoint, add_prefix_space=True)
    model = AutoModel.from_pretrained(checkpoint, dtype=torch.float32).eval()
    ids = [tokenizer(text)["input_ids"] for text in texts]

    # A sentence, and a sequence that takes every position.
    longest = model.config.max_position_embeddings
    if model.config.model_type != "bert":
        longest -= model.config.pad_token_id + 1
    full = tokenizer(" ".join(texts), truncation=True, max_length=longest)["input_ids"]
    assert len(full) == longest
    sequences = []
    first, last = [], []
    for sequence in [ids[0], full]:
        rows = torch.linspace(0, len(sequence) - 1, CHECKPOINTS[checkpoint]).round().long()
        with torch.no_grad():
            states = model(torch.tensor([sequence]), output_hidden_states=True).hidden_states
        sequences.append({"ids": sequence, "rows": rows.tolist()})
        first.append(states[1][0, rows])
        last.append(states[-1][0, rows])

    inputs = {
        "texts": list(zip(texts, ids, strict=True)),
        "scientific": [SENTENCE, of_words(WORDS, is_split_into_words=True)["input_ids"]],
        "mask": tokenizer.mask_token_id,
        "sequences": sequences,
    }
    layers = {"first_layer": first, "last_layer": last}
    save_file(
        {name: torch.cat(rows).flatten()[::STRIDE].clone() for name, rows in layers.items()},
        FIXTURES / "pytorch" / f"{Path(checkpoint).name}.safetensors",
        metadata={"inputs": json.dumps(inputs, separators=(",", ":"))},
    )


def main() -> None:
    cases = json.loads((FIXTURES / "cases.json").read_text(encoding="utf-8"))
    (FIXTURES / "pytorch").mkdir(exist_ok=True)
    for checkpoint in CHECKPOINTS:
        if Path(checkpoint).name in sys.argv or len(sys.argv) == 1:
            write(checkpoint, [case["text"] for case in cases if case["text"].strip()])


if __name__ == "__main__":
    main()
