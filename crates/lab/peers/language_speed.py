"""Compare the attentive LSTM with the same model in PyTorch and ONNX Runtime.

    language_speed.py faultlens-lab DATA --problems 5

The arguments after the lab's executable go to its `language-speed` command. The forward pass must
agree with PyTorch's. Then the contenders take turns on one thread, and each one's best round counts.
Needs numpy, onnx, onnxruntime, safetensors and torch.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import onnxruntime
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from safetensors.torch import load_file
from torch import Tensor, nn

ROUNDS = 2
BATCH = 32
TOLERANCE = 0.02
BOUNDARY = 0
PADDING = -100

Batch = tuple[Tensor, Tensor]


class Model(nn.Module):  # type: ignore[misc]
    """LSTM-AttM, with the weights of a faultlens model file."""

    def __init__(self, stored: dict[str, Tensor], memory: int) -> None:
        super().__init__()
        words, size = stored["forward.embedding"].shape
        hidden = stored["forward.recurrence"].shape[0]
        self.memory = memory
        self.embedding = nn.Embedding(words, size)
        self.lstm = nn.LSTM(size, hidden, batch_first=True)
        self.mix = nn.Linear(2 * hidden, hidden)
        self.dropout = nn.Dropout(0.15)
        self.next = nn.Linear(hidden, words)
        self.load_state_dict(
            {
                "embedding.weight": stored["forward.embedding"],
                "lstm.weight_ih_l0": stored["forward.input.weight"].T,
                "lstm.weight_hh_l0": stored["forward.recurrence"].T,
                "lstm.bias_ih_l0": stored["forward.input.bias"][0],
                "lstm.bias_hh_l0": torch.zeros(4 * hidden),
                "mix.weight": stored["forward.mix.weight"].T,
                "mix.bias": stored["forward.mix.bias"][0],
                "next.weight": stored["next.weight"].T,
                "next.bias": stored["next.bias"][0],
            }
        )

    def forward(self, words: Tensor) -> Tensor:
        """The log chance of each next word. One masked product is quicker here than a sliding window."""
        states, _ = self.lstm(self.embedding(words))
        steps = torch.arange(words.shape[1])
        age = steps[:, None] - steps[None, :]
        hidden = ((age < 1) | (age > self.memory)) * -1e9
        shares = torch.softmax(states @ states.transpose(1, 2) + hidden, dim=-1)
        context = (shares @ states) * (steps > 0)[:, None]
        mixed = torch.tanh(self.mix(torch.cat([states, context], dim=-1)))
        return torch.log_softmax(self.next(self.dropout(mixed)), dim=-1)


def batches(programs: list[list[int]], size: int) -> list[Batch]:
    """Inputs and targets. The programs come sorted by length, so there is little padding."""

    def padded(rows: list[list[int]], value: int) -> Tensor:
        return nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], True, value)

    groups = [programs[start : start + size] for start in range(0, len(programs), size)]
    return [
        (padded([[BOUNDARY, *p] for p in group], BOUNDARY), padded([[*p, BOUNDARY] for p in group], PADDING))
        for group in groups
    ]


def largest_difference(model: Model, singles: list[Batch], surprises: list[list[float]]) -> float:
    with torch.no_grad():
        theirs = [nn.functional.nll_loss(model(x)[0], y[0], reduction="none") for x, y in singles]
    return max(float((a - torch.tensor(b)).abs().max()) for a, b in zip(theirs, surprises, strict=True))


def train(model: Model, data: list[Batch], bf16: bool) -> None:
    optimizer = torch.optim.AdamW(model.parameters(), fused=True)
    for words, targets in data:
        with torch.autocast("cpu", torch.bfloat16, enabled=bf16):
            loss = nn.functional.nll_loss(model(words).flatten(0, 1), targets.flatten())
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()


def score(session: onnxruntime.InferenceSession, data: list[Batch]) -> None:
    for words, _ in data:
        session.run(None, {"words": words.numpy()})


def sessions(model: Model, example: Tensor, folder: Path) -> dict[str, onnxruntime.InferenceSession]:
    plain, small = folder / "fp32.onnx", folder / "int8.onnx"
    axes = {"words": {0: "batch", 1: "length"}}
    torch.onnx.export(model, (example,), plain, input_names=["words"], dynamic_axes=axes, dynamo=False)
    quantize_dynamic(plain, small, weight_type=QuantType.QInt8)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return {path.stem: onnxruntime.InferenceSession(path, options) for path in (plain, small)}


def ours(lab: list[str], folder: Path) -> dict[str, float]:
    command = [lab[0], "language-speed", *lab[1:], "--export", str(folder)]
    report = subprocess.check_output(command, env={**os.environ, "RAYON_NUM_THREADS": "1"})
    figures: dict[str, float] = json.loads(report)
    return figures


def compare(lab: list[str], folder: Path) -> None:
    tokens = ours(lab, folder)["tokens"]
    work = json.loads((folder / "programs.json").read_text())
    model, learner = (Model(load_file(folder / "model.safetensors"), work["memory"]) for _ in range(2))
    singles, groups = batches(work["programs"], 1), batches(work["programs"], BATCH)
    difference = largest_difference(model.eval(), singles, work["surprises"])
    print(f"largest difference from PyTorch over {tokens:.0f} tokens: {difference:.1e} nats")
    if difference > TOLERANCE:
        sys.exit("the forward passes disagree")

    peers: dict[tuple[str, str], Callable[[], None]] = {
        ("training", "PyTorch fp32"): partial(train, learner, groups, False),
        ("training", "PyTorch bf16"): partial(train, learner, groups, True),
    }
    for name, session in sessions(model, singles[0][0], folder).items():
        peers["scoring one", f"ONNX Runtime {name}"] = partial(score, session, singles)
        peers["scoring a batch", f"ONNX Runtime {name}"] = partial(score, session, groups)
    best: dict[tuple[str, str], float] = {}
    for _ in range(ROUNDS):
        figures = ours(lab, folder)
        speeds = {(job, "faultlens"): figures[job] for job, _ in peers}
        for key, run in peers.items():
            start = time.process_time()
            run()
            speeds[key] = tokens / (time.process_time() - start)
        best = {key: max(speed, best.get(key, 0)) for key, speed in speeds.items()}
    print(f"PyTorch {torch.__version__}, ONNX Runtime {onnxruntime.__version__}")
    for (job, name), speed in sorted(best.items()):
        print(f"| {job} | {name} | {speed:,.0f} | {best[job, 'faultlens'] / speed:.2f} |")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as scratch:
        compare(sys.argv[1:], Path(scratch))
