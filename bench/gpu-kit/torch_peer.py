"""PyTorch at the sizes of `definienda bench`, on CUDA if there is that.

Standard input is what `definienda info --json` gives. Each line of output is JSON.
The peer has random weights, and its token ids are on the device already.
"""

import json
import statistics
import sys
import time
from collections.abc import Callable

import torch
from torch import nn

LENGTH = 128
TAGS = 3
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
# Passages at a time. The first makes a batch of definienda's size on CUDA.
TAGGED, TRAINED = (64, 16) if DEVICE == "cuda" else (4, 1)


class Tagger(nn.Module):
    def __init__(self, sizes: dict[str, int]) -> None:
        super().__init__()
        width, inner = sizes["hidden_size"], sizes["intermediate_size"]
        self.words = nn.Embedding(sizes["vocab_size"], width).requires_grad_(False)
        self.positions = nn.Parameter(torch.zeros(LENGTH, width))
        self.norm = nn.LayerNorm(width)
        layer = nn.TransformerEncoderLayer(
            width, sizes["heads"], inner, 0, "gelu", batch_first=True
        )
        self.encoder = nn.TransformerEncoder(layer, sizes["layers"], enable_nested_tensor=False)
        self.classifier = nn.Linear(width, TAGS)

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        return self.classifier(self.encoder(self.norm(self.words(ids) + self.positions)))


def report(work: str, ids: torch.Tensor, once: Callable[[], object]) -> None:
    def seconds() -> float:
        started = time.perf_counter()
        once()
        return time.perf_counter() - started

    rate = round(ids.numel() / statistics.median(seconds() for _ in range(10)))
    peer = f"PyTorch {torch.__version__} on {DEVICE}"
    print(json.dumps({"peer": peer, "work": work, "tokens_per_second": rate}), flush=True)


@torch.inference_mode()
def tag(sizes: dict[str, int], precision: torch.dtype) -> None:
    model = Tagger(sizes).to(DEVICE, precision).eval()
    ids = torch.randint(sizes["vocab_size"], (TAGGED, LENGTH), device=DEVICE)
    report(f"tagging in {precision}", ids, lambda: model(ids).cpu())


def train(sizes: dict[str, int], precision: torch.dtype) -> None:
    model = Tagger(sizes).to(DEVICE)
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(weights, lr=1e-5, fused=True)
    ids = torch.randint(sizes["vocab_size"], (TRAINED, LENGTH), device=DEVICE)

    def step() -> float:
        with torch.autocast(DEVICE, torch.bfloat16, enabled=precision == torch.bfloat16):
            loss = nn.functional.cross_entropy(model(ids).flatten(0, 1), ids.flatten() % TAGS)
        loss.backward()
        nn.utils.clip_grad_norm_(weights, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        return loss.item()

    report(f"a training step in {precision}", ids, step)


if __name__ == "__main__":
    # definienda's f32 products use TF32 too.
    torch.set_float32_matmul_precision("high")
    architecture = json.load(sys.stdin)
    for work, narrow in [(tag, torch.float16), (train, torch.bfloat16)]:
        for kind in [torch.float32, narrow] if DEVICE == "cuda" else [torch.float32]:
            work(architecture, kind)
