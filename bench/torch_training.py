"""The PyTorch peer for the training benchmark.

torch_training.py PRECISION VOCABULARY LAYERS HIDDEN HEADS INTERMEDIATE BATCH LENGTH

prints the milliseconds of a step. Word embeddings are frozen, as they are in the product.
"""

import sys
import time

import torch
from transformers import BertConfig, BertForTokenClassification

STEPS = 3


def time_step(precision: str, config: BertConfig, shape: tuple[int, int]) -> float:
    model = BertForTokenClassification(config).train()
    model.bert.embeddings.word_embeddings.requires_grad_(False)
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(weights, lr=1e-4, fused=True)
    ids, tags = (torch.randint(end, shape) for end in [100, config.num_labels])

    def step() -> None:
        with torch.autocast("cpu", dtype=torch.bfloat16, enabled=precision == "bf16"):
            loss = model(input_ids=ids, labels=tags).loss
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimizer.step()
        optimizer.zero_grad()

    step()
    started = time.perf_counter()
    for _ in range(STEPS):
        step()
    return (time.perf_counter() - started) * 1000 / STEPS


if __name__ == "__main__":
    vocabulary, layers, hidden, heads, intermediate, batch, length = map(int, sys.argv[2:])
    bert = BertConfig(
        vocab_size=vocabulary,
        num_hidden_layers=layers,
        hidden_size=hidden,
        num_attention_heads=heads,
        intermediate_size=intermediate,
        num_labels=3,
        # The product has none, and without it PyTorch can use its fused attention.
        attention_probs_dropout_prob=0.0,
    )
    print(time_step(sys.argv[1], bert, (batch, length)))
