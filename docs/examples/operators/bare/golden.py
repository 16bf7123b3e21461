"""The exact results, as NumPy computes them in float64."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def centre(x: Array, weight: Array) -> tuple[Array, Array]:
    mean = x.mean(axis=-1, keepdims=True)
    return (x - mean) * weight, mean
