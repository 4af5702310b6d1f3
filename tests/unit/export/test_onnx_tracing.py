"""Each NumPy operation that can be traced gives NumPy's result in the graph, and the others are refused."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from traced import as_graph
from xemo.errors import XemoError
from xemo.export.onnx.functions import FUNCTIONS

KERNEL = np.array([1.0, -2.0, 0.5, 4.0])


def rows(x):
    return x.reshape(-1, 4)


def in_place(x):
    doubled = alias = x * 2
    doubled /= KERNEL[1]
    return alias


FUNCTION_CASES = {
    np.any: lambda x: (rows(x) > 1).any(axis=1),
    np.arange: lambda x: np.arange(1, x.size, 5, like=x),
    np.argmax: lambda x: x.argmax(),
    np.argmin: lambda x: np.abs(x).argmin(),
    np.average: lambda x: np.average(rows(x), axis=0, weights=np.abs(x[::4])),
    np.clip: lambda x: x.clip(-1, 0.5),
    np.concatenate: lambda x: np.concatenate([KERNEL, x]),
    np.convolve: lambda x: np.concatenate([np.convolve(x, KERNEL, way) for way in ("full", "same", "valid")]),
    np.cumsum: lambda x: x.cumsum() + (x > 0).cumsum(),
    np.diff: np.diff,
    np.einsum: lambda x: np.einsum("ij,ij->i", rows(x), rows(x)),
    np.fft.rfft: lambda x: np.fft.rfft(rows(x), 8).real + 3 * np.fft.rfft(rows(x), 8).imag,
    np.flatnonzero: np.flatnonzero,
    np.hstack: lambda x: np.hstack([rows(x), rows(x)[:, :1]]),
    np.linalg.norm: lambda x: np.linalg.norm(rows(x), axis=1, keepdims=True),
    np.max: lambda x: rows(x).max(axis=-1, keepdims=True),
    np.mean: lambda x: rows(x).mean(axis=0) - x.mean(),
    np.min: lambda x: (rows(x) > -1).min(axis=1),
    np.pad: lambda x: np.pad(np.pad(x, 2), (0, -x.size % 7)),
    np.percentile: lambda x: np.percentile(x.astype(np.float64), 15),
    np.ptp: lambda x: np.ptp(rows(x), axis=1),
    np.ravel: lambda x: rows(x).T.ravel(),
    np.searchsorted: lambda x: np.searchsorted(np.sort(x), x[5]),
    np.sort: np.sort,
    np.stack: lambda x: np.stack([x, -x]),
    np.std: lambda x: rows(x).std(axis=1),
    np.sum: lambda x: rows(x).sum(axis=0) * (x > 0).sum(),
    np.take: lambda x: rows(x).take(np.array([3, 0, 0]), axis=1),
    np.trim_zeros: np.trim_zeros,
    np.var: lambda x: rows(x).var(axis=0, ddof=1),
    np.where: lambda x: np.where(x > 0, x, 0.5),
}
OTHER_CASES = {
    "arithmetic": lambda x: np.tanh(np.exp(1 - x) / 3) + np.log10(np.sqrt(x**2 + 1)),
    "whole numbers": lambda x: (3 - x.size) // 5 * 100 + (3 - x.size) % 5 + x.size / 7,
    "masks": lambda x: x[(x >= 0) & ~(x == 0) | (x <= -1)],
    "slices": lambda x: rows(x)[None, ::-1, 1 : x.size // 8][0, -2],
    "sliding windows": lambda x: sliding_window_view(x, 5)[:-1:3],
    "groups": lambda x: np.add.reduceat(rows(x), np.array([0, 1, 3]), axis=1),
    "in place": in_place,
    "fixed shapes": lambda x: x * len((x[:6].reshape(2, 3) @ np.ones((3, 5))).T[1:]),
}
CASES = {function.__name__: case for function, case in FUNCTION_CASES.items()} | OTHER_CASES


def test_every_function_has_a_case():
    assert set(FUNCTION_CASES) == set(FUNCTIONS)


@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_one_graph_gives_numpys_numbers_type_and_shape_at_any_length(name, dtype):
    run = as_graph(lambda _, x: [CASES[name](x)], dtype, ["length"])
    for length in (16, 44):
        numbers = np.pad(np.random.default_rng(length).normal(size=length), (1, 3)).astype(dtype)
        (found,) = run(numbers)
        np.testing.assert_allclose(found, CASES[name](numbers), rtol=1e-5, atol=1e-5, strict=True)


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (np.median, "numpy.median"),
        (np.sin, "numpy.sin"),
        (np.asarray, "a NumPy array"),
        (lambda x: x[: len(x) // 2], "length varies"),
        (lambda x: x if x.max() > 0 else -x, "a Python condition"),
    ],
)
def test_what_cannot_be_traced_is_refused_and_not_fixed_at_one_value(function, cause):
    with pytest.raises(XemoError, match=cause):
        as_graph(lambda _, x: [function(x)], np.float32, ["length"])
