"""Scores one dump with `ulpgate check` and with NumPy, and prints the best time of each."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

COUNT = 1 << 28
BLOCK = 1 << 14  # The fastest for NumPy of the sizes from 2^11 to 2^24.


def write_dump(inputs: Path, results: Path) -> None:
    generator = np.random.default_rng(1)
    with inputs.open("wb") as x_file, results.open("wb") as y_file:
        for _ in range(COUNT // BLOCK):
            x = 3 * generator.standard_normal(BLOCK, dtype=np.float32)
            x.tofile(x_file)
            np.exp(x).tofile(y_file)


def score_with_numpy(inputs: Path, results: Path) -> tuple[float, int]:
    x = np.memmap(inputs, np.float32, "r")
    y = np.memmap(results, np.float32, "r")
    worst = 0.0
    misrounded = 0
    for first in range(0, COUNT, BLOCK):
        exact = np.exp(x[first : first + BLOCK].astype(np.float64))
        nearest = exact.astype(np.float32)
        actual = y[first : first + BLOCK]
        worst = max(worst, float((np.abs(actual - exact) / np.spacing(np.abs(nearest))).max()))
        misrounded += np.count_nonzero(actual != nearest)
    return worst, misrounded


def best_nanoseconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times) / COUNT * 1e9


def main() -> None:
    with tempfile.TemporaryDirectory() as directory:
        inputs, results = Path(directory, "x_f32.bin"), Path(directory, "y_f32.bin")
        write_dump(inputs, results)
        command = [sys.argv[1], "check", "--op", "exp", "--max-ulp", "8", "--threads", "1"]
        command += ["--input", str(inputs), "--actual", str(results)]
        ours = best_nanoseconds(lambda: subprocess.run(command, check=True, capture_output=True))
        theirs = best_nanoseconds(lambda: score_with_numpy(inputs, results))
    print(f"ulpgate {ours:.2f} ns per element, NumPy {theirs:.2f}: {theirs / ours:.2f}x")


if __name__ == "__main__":
    main()
