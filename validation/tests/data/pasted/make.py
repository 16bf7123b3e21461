"""Writes this folder: what NumPy and PyTorch give for pasted formulas, and files as they save them."""

import argparse
import collections
import json
import math
from pathlib import Path
from typing import Any

import numpy as np
import torch  # type: ignore[import]

HERE = Path(__file__).parent
POINTS = [0.0, -0.0, 0.3125, -0.75, 2.5, -3.0, 7.0, 21.0, math.inf, -math.inf, math.nan]
PAIRED = [0.0, -0.0, 0.75, -3.0, 7.0, math.inf, -math.inf, math.nan]
UNARY = """F.relu6(x); F.relu(x, inplace=False); F.leaky_relu(x); F.leaky_relu(x, negative_slope=0.2); F.elu(x)
F.elu(x, alpha=0.5); F.celu(x, 2); F.selu(x); F.gelu(x); F.gelu(x, approximate='tanh'); F.silu(x); F.mish(x)
torch.nn.functional.softplus(x); F.softplus(x, beta=2, threshold=4); F.hardswish(x); F.hardsigmoid(x); F.hardtanh(x)
F.hardtanh(x, min_val=-2, max_val=3); F.logsigmoid(x); F.softsign(x); F.tanhshrink(x); F.softshrink(x)
F.hardshrink(x, 1); F.threshold(x, 1, -5); torch.clamp(x, min=-1); x.clamp(max=2).pow(2); torch.round(x)
torch.special.expit(x); torch.logit(x); torch.frac(x); np.clip(x, None, 1); np.clip(x, a_min=-1, a_max=2)
np.arctan(x); np.cbrt(x); np.round(x); np.square(x); np.reciprocal(x); np.signbit(x); np.isfinite(x)
np.where((x > 0) & ~(x >= 7) | (x < -1), x, float('-inf')); np.cos(math.pi * x / 8); np.power(x, 3)"""
BINARY = """np.mod(x, y); np.fmod(x, y); np.floor_divide(x, y); np.arctan2(x, y); np.hypot(x, y); np.copysign(x, y)
np.logaddexp(x, y); np.fmax(x, y); np.maximum(x, y); torch.min(x, y); torch.add(x, y, alpha=2); np.logical_or(x, y)"""
REDUCING = """np.sum(x); np.sum(x, axis=1); np.mean(x, axis=(0, 2), keepdims=True); np.var(x, axis=-1); np.std(x, 0, ddof=1)
torch.var(x, dim=-1); x.var(dim=1, unbiased=False); np.cumsum(x, axis=1); np.cumsum(x); torch.amax(x, dim=[0, 1])
torch.max(x, dim=1, keepdim=True).values - x; np.min(x, axis=0); F.softmax(x, dim=1); F.log_softmax(x, -1)
torch.logsumexp(x, 0); x * torch.rsqrt(x.pow(2).mean(-1, keepdim=True) + 1e-6); np.sum(np.sum(x, axis=0), axis=0)"""


def results(formulas: str, **inputs: Any) -> dict[str, str]:
    found = {}
    for formula in formulas.replace("\n", "; ").split("; "):
        convert = np.array if formula.startswith("np.") else torch.tensor
        names = {name: convert(np.array(values, np.float64)) for name, values in inputs.items()}
        value = eval(formula, {"np": np, "torch": torch, "F": torch.nn.functional, "math": math, **names})
        found[formula] = " ".join(repr(float(each)) for each in value.reshape(-1))
    return found


np.seterr(all="ignore")
cube = (np.arange(24).reshape(2, 3, 4) * 7 % 11 - 4.25) / 2
first, second = np.repeat(PAIRED, len(PAIRED)), np.tile(PAIRED, len(PAIRED))
groups = {
    "unary": results("x; " + UNARY, x=POINTS),
    "binary": results("x; y; " + BINARY, x=first, y=second),
    "reducing": results("x; " + REDUCING, x=cube),
}
(HERE / "values.json").write_text(json.dumps(groups, indent=1) + "\n")

Pair = collections.namedtuple("Pair", "x y")
x = torch.tensor([[0.1, -2.7, 3e-5], [1234.5, 1 / 3, -8.0]])
noted = 2 * x
noted.note = "a Python attribute"
np.save(HERE / "x.npy", x.numpy())
np.save(HERE / "positive.npy", (x > 0).numpy())
np.save(HERE / "objects.npy", np.array({"x": 1}))
torch.save(
    {
        "positive": x > 0,
        "noted": noted,
        "pair": Pair(x, 2 * x),
        "largest": torch.max(x, dim=1),
        "object": argparse.Namespace(y=2 * x),
        "sparse": x.to_sparse(),
        "array": x.numpy(),
    },
    HERE / "saved.pt",
)
torch.save(x, HERE / "legacy.pt", _use_new_zipfile_serialization=False)
