"""The benchmark's peers in PyTorch and NumPy, and its dumps.

Each line of input is a function's name and its arguments, separated by tabs. The answer is one number.
"""

import importlib
import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

torch = importlib.import_module("torch")  # By name, so that checking the types does not need it installed.
DTYPES = {"f16": torch.float16, "bf16": torch.bfloat16, "f32": torch.float32}
TENSOR_LENGTH = 1 << 16  # Long enough that Python's share is small, and short enough to stay in the cache.
BLOCK = 1 << 14  # The fastest for NumPy of the sizes from 2^11 to 2^24.


def time_torch(op: str, dtype: str) -> float:
    """Nanoseconds per element of the fastest of a few calls."""
    a, b, c = ((torch.rand(TENSOR_LENGTH) * 9.99 + 0.01).to(DTYPES[dtype]) for _ in range(3))
    out = torch.empty_like(a)
    half, truth = torch.empty_like(a, dtype=torch.float16), a < b
    calls: dict[str, Callable[[], object]] = {
        "Ln": lambda: torch.log(a, out=out),
        "Relu": lambda: torch.clamp_min(a, 0, out=out),
        "Add": lambda: torch.add(a, b, out=out),
        "Div": lambda: torch.div(a, b, out=out),
        "Lerp": lambda: torch.lerp(a, b, c, out=out),
        "Cast": lambda: half.copy_(a),
        "Compare": lambda: torch.lt(a, b, out=truth),
        "Select": lambda: torch.where(truth, a, b, out=out),
        "ReduceSum": lambda: torch.sum(a),
        "Welford": lambda: torch.var_mean(a),
    }
    unary = None if op in calls else getattr(torch, op.lower())
    call = (lambda: unary(a, out=out)) if unary else calls[op]
    times = []
    for _ in range(50):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times) / TENSOR_LENGTH * 1e9


def write_dump(path: str, count: str) -> float:
    """Writes float inputs x and NumPy's exp of them, y, in the form that the name asks for."""
    file = Path(path)
    x = 3 * np.random.default_rng(1).standard_normal(int(count), dtype=np.float32)
    values = np.exp(x) if file.name.startswith("y") else x
    if file.suffix == ".bin":
        values.tofile(file)
    elif file.suffix == ".pt":
        torch.save(torch.from_numpy(values), file)
    elif file.suffix == ".npz":
        (np.savez_compressed if "compressed" in file.name else np.savez)(file, values)
    elif file.suffix == ".safetensors":
        header = json.dumps({"t": {"dtype": "F32", "shape": [values.size], "data_offsets": [0, values.nbytes]}})
        file.write_bytes(len(header).to_bytes(8, "little") + header.encode() + values.tobytes())
    elif "fortran" in file.name:
        np.save(file, np.asfortranarray(values.reshape(1024, -1)))
    else:
        np.save(file, values.astype(">f4") if "big_endian" in file.name else values)
    return 0


def time_numpy_check(inputs: str, results: str) -> float:
    """Seconds to find the largest error and the misrounded count of a raw dump of Exp, against float64."""
    start = time.perf_counter()
    x, y = np.memmap(inputs, np.float32, "r"), np.memmap(results, np.float32, "r")
    worst = 0.0
    misrounded = 0
    for first in range(0, x.size, BLOCK):
        exact = np.exp(x[first : first + BLOCK].astype(np.float64))
        nearest = exact.astype(np.float32)
        actual = y[first : first + BLOCK]
        worst = max(worst, float((np.abs(actual - exact) / np.spacing(np.abs(nearest))).max()))
        misrounded += int(np.count_nonzero(actual != nearest))
    return time.perf_counter() - start


def main() -> None:
    torch.set_num_threads(1)
    torch.manual_seed(1)
    functions: list[Callable[..., float]] = [time_torch, write_dump, time_numpy_check]
    by_name = {function.__name__: function for function in functions}
    for line in sys.stdin:
        name, *arguments = line.rstrip("\n").split("\t")
        print(by_name[name](*arguments), flush=True)


if __name__ == "__main__":
    main()
