"""Small neural networks for onnxruntime, built from arrays, so that nothing needs torch."""

import zlib
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aligncombo.core.arrays import Floats32
from aligncombo.runtime import devices
from aligncombo.storage.cache import cached_file

_FUSED = {"Gelu", "MatMulIntegerToFloat", "MultiHeadAttention"}


def seven_bits(matrix: Floats32) -> tuple[NDArray[np.int8], Floats32]:
    """Codes, and a scale for each row. With eight, the sums of processors without VNNI overflow."""
    scales = np.abs(matrix).max(1).clip(1e-8) / np.float32(63)
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales


class Graph:
    """`graph.Add(a, b)` adds that ONNX operator and gives its output. An array is a constant."""

    def __init__(self, on_gpu: bool = False) -> None:
        import onnx

        self._onnx, self._on_gpu = onnx, on_gpu
        self._inputs, self._nodes, self._constants = dict[str, Any](), list[Any](), list[Any]()

    def input(self, name: str, shape: Sequence[int | str], kind: str = "float32") -> str:
        code = self._onnx.helper.np_dtype_to_tensor_dtype(np.dtype(kind))
        self._inputs[name] = self._onnx.helper.make_tensor_value_info(name, code, shape)
        return name

    def linear(
        self,
        x: str,
        weight: Floats32,
        bias: Floats32,
        int8: bool = False,
        limits: Floats32 | None = None,
    ) -> str:
        """`weight` is outputs × inputs.

        In int8, each row of `x` is rounded on a scale of its own, or, which is faster, within
        fixed `limits`: the lowest and the highest input. So no row's result depends on another.
        Limits for each column must all have 0 at the same share of their range.
        """
        if not int8 or self._on_gpu:  # CUDA lacks these int8 operators
            return str(self.Add(self.MatMul(x, weight.T), bias))
        if limits is None:
            sizes = self.Max(self.ReduceMax(self.Abs(x), axes=[-1]), np.float32(1e-6))
            scaled = self.Mul(x, self.Reciprocal(sizes))
            products = self._int8_product(scaled, weight, "", 1 / 127, 128)
            return str(self.Add(self.Mul(products, sizes), bias))
        low, high = limits
        step = (high - low) / np.float32(255)
        zero = round(float(np.mean(-low / step)))
        if step.ndim:
            return self._int8_product(self.Mul(x, 1 / step), weight * step, bias, 1, zero)
        return self._int8_product(x, weight, bias, step, zero)

    def _int8_product(self, x: str, weight: Floats32, bias: Any, step: float, zero: int) -> str:
        codes, scales = seven_bits(weight)
        unit, offset = np.float32(step), np.uint8(zero)
        rounded = self.QuantizeLinear(x, unit, offset)
        return str(self.MatMulIntegerToFloat(rounded, codes.T, unit, scales, offset, "", bias))

    def __getattr__(self, operator: str) -> Any:
        def add(*inputs: Any, outputs: int = 1, **attributes: Any) -> Any:
            names = [f"n{len(self._nodes)}.{k}" for k in range(outputs)]
            domain = "com.microsoft" if operator in _FUSED else ""
            given = list(map(self._name, inputs))
            self._nodes.append(
                self._onnx.helper.make_node(operator, given, names, domain=domain, **attributes)
            )
            return names if outputs > 1 else names[0]

        return add

    def _name(self, value: Any) -> str:
        if isinstance(value, str):
            return value
        name = f"c{len(self._constants)}"
        self._constants.append(self._onnx.numpy_helper.from_array(np.array(value, order="C"), name))
        return name

    def _model(self, output: str) -> bytes:
        helper = self._onnx.helper
        result = helper.make_tensor_value_info(output, self._onnx.TensorProto.FLOAT, None)
        inputs = list(self._inputs.values())
        graph = helper.make_graph(self._nodes, "main", inputs, [result], self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=8)
        return bytes(model.SerializeToString())


class Network:
    """A graph that runs on one thread. Call it with its inputs, by name.

    `build` adds the operators and gives the output. It runs only if the cache lacks a graph with
    this name and `key`: the arrays and other values that the graph is made of. With
    `may_use_gpu`, it runs where `--device` says.
    """

    def __init__(
        self,
        name: str,
        key: Iterable[object],
        build: Callable[[Graph], str],
        may_use_gpu: bool = False,
    ) -> None:
        import onnxruntime

        onnxruntime.disable_telemetry_events()  # the user may have imported it before us
        code, device = 0, devices.chosen() if may_use_gpu else "cpu"
        for part in key:
            data = part.tobytes() if isinstance(part, np.ndarray) else repr(part).encode()
            code = zlib.crc32(data, code)

        def write(path: Path) -> None:
            graph = Graph(on_gpu=device != "cpu")
            path.write_bytes(graph._model(build(graph)))

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # each sentence length would get a plan of its own
        options.log_severity_level = 3
        path = cached_file(f"networks/{name}-{device}-{code:08x}.onnx", write)
        slower = ["SkipLayerNormFusion"]  # the fused kernel is not vectorised
        self._session = devices.session(device, path, options, disabled_optimizers=slower)

    def __call__(self, **inputs: NDArray[Any]) -> Floats32:
        result: Floats32 = self._session.run(None, inputs)[0]
        return result
