"""The onnxruntime peer: a BERT token classifier with random weights, and its native time.

onnx_peer.py write FOLDER ARCHITECTURE    writes it at 8 and at 4 bits; ARCHITECTURE is JSON
onnx_peer.py count MODEL                  prints the tokens of each text in standard input's JSON
onnx_peer.py time MODEL THREADS LENGTHS   prints the milliseconds for passages of these LENGTHS
"""

import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic
from tokenizers import BertWordPieceTokenizer

POSITIONS = 512
TAGS = 3
BLOCK = 32
FUSED = "com.microsoft"


def build(
    architecture: dict[str, int], packed: bool = False, kind: type = np.float32
) -> onnx.ModelProto:
    """Uses the fused operators that onnxruntime's transformer optimizer would put in.

    A `packed` model has 4-bit weights in blocks of 32, and all else of this `kind`.
    """
    hidden, inner = architecture["hidden_size"], architecture["intermediate_size"]
    random = np.random.default_rng(0)
    nodes: list[onnx.NodeProto] = []
    weights: list[onnx.TensorProto] = []

    def constant(values: np.ndarray) -> str:
        weights.append(numpy_helper.from_array(values, f"weight{len(weights)}"))
        return weights[-1].name

    def weight(*shape: int, mean: float = 0) -> str:
        return constant(random.normal(mean, 0.02, shape).astype(kind))

    def node(operator: str, *inputs: str, **attributes: int | str) -> str:
        nodes.append(helper.make_node(operator, inputs, [f"value{len(nodes)}"], **attributes))
        return nodes[-1].output[0]

    def project(x: str, inputs: int, outputs: int) -> str:
        if not packed:
            return node("MatMul", x, weight(inputs, outputs))
        blocks = inputs // BLOCK
        codes = constant(random.integers(0, 256, (outputs, blocks, BLOCK // 2), np.uint8))
        scales = constant(np.full(outputs * blocks, 0.005, kind))
        # Level 4 lets it round activations to bytes, for packed dot products.
        sizes = {"K": inputs, "N": outputs, "bits": 4, "block_size": BLOCK, "accuracy_level": 4}
        return node("MatMulNBits", x, codes, scales, domain=FUSED, **sizes)

    def attend(x: str) -> str:
        settings = {"num_heads": architecture["heads"], "domain": FUSED}
        if not packed:
            return node("Attention", x, weight(hidden, 3 * hidden), weight(3 * hidden), **settings)
        parts = [project(x, hidden, hidden) for _ in range(3)]
        return node("MultiHeadAttention", *parts, weight(3 * hidden), **settings)

    def project_and_norm(x: str, width: int, residual: str) -> str:
        product = project(x, width, hidden)
        gain, shift, bias = weight(hidden, mean=1), weight(hidden), weight(hidden)
        return node("SkipLayerNormalization", product, residual, gain, shift, bias, domain=FUSED)

    words = node("Gather", weight(architecture["vocab_size"], hidden), "ids")
    x = node("Add", words, node("Gather", weight(POSITIONS, hidden), "positions"))
    x = node("LayerNormalization", x, weight(hidden, mean=1), weight(hidden))
    for _ in range(architecture["layers"]):
        x = project_and_norm(attend(x), hidden, x)
        widened = project(x, hidden, inner)
        x = project_and_norm(node("BiasGelu", widened, weight(inner), domain=FUSED), inner, x)
    scores = node("Add", node("MatMul", x, weight(hidden, TAGS)), weight(TAGS))
    if kind != np.float32:
        scores = node("Cast", scores, to=TensorProto.FLOAT)

    inputs = [
        helper.make_tensor_value_info(name, TensorProto.INT32, [1, "tokens"])
        for name in ("ids", "positions")
    ]
    output = helper.make_tensor_value_info(scores, TensorProto.FLOAT, [1, "tokens", TAGS])
    graph = helper.make_graph(nodes, "bert", inputs, [output], weights)
    operators = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
    return helper.make_model(graph, opset_imports=operators, ir_version=8)


def write(folder: Path, architecture: dict[str, int]) -> None:
    onnx.save(build(architecture), folder / "f32.onnx")
    quantize_dynamic(
        folder / "f32.onnx",
        folder / "int8.onnx",
        weight_type=QuantType.QInt8,
        extra_options={"DefaultTensorType": TensorProto.FLOAT},
    )
    for name, kind in {"f32": np.float32, "f16": np.float16}.items():
        onnx.save(build(architecture, packed=True, kind=kind), folder / f"q4-{name}.onnx")


def count_tokens(model: Path, texts: list[str]) -> list[int]:
    tokenizer = BertWordPieceTokenizer(str(next(model.glob("vocab-*.txt"))))
    return [min(len(encoded.ids), POSITIONS) for encoded in tokenizer.encode_batch(texts)]


def time_passages(model: str, threads: int, lengths: list[int]) -> float:
    """A passage to each thread, unpadded: no work is wasted and no thread waits for another."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options)

    def run(length: int) -> None:
        positions = np.arange(length, dtype=np.int32)[np.newaxis]
        session.run(None, {"ids": positions % 100, "positions": positions})

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(run, lengths[:10]))
        started = time.perf_counter()
        list(pool.map(run, lengths))
        return (time.perf_counter() - started) * 1000


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["write", folder, architecture]:
            write(Path(folder), json.loads(architecture))
        case ["count", model]:
            print(count_tokens(Path(model), json.load(sys.stdin)))
        case ["time", model, threads, lengths]:
            print(time_passages(model, int(threads), json.loads(lengths)))
        case _:
            sys.exit(__doc__)
