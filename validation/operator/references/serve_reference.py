"""Answers ulpgate's calls of a user's reference function.

The arguments are the file, the function's name or nothing, and the operator's name. Each call arrives as a socket that
is sent over standard input. A message on it is a line of JSON, followed by the arrays that the line lists.
"""

from __future__ import annotations

import array
import importlib.util
import inspect
import json
import os
import socket
import sys
import traceback
from collections.abc import Callable
from typing import Any

NARROW_FLOATS = {"float16": "f16", "bfloat16": "bf16", "float32": "f32"}


def load(path: str, name: str, op: str) -> Callable[..., Any]:
    sys.dont_write_bytecode = True
    sys.path.insert(0, os.path.dirname(os.path.abspath(path)))
    spec: Any = importlib.util.spec_from_file_location(os.path.basename(path)[:-3], path)
    module = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(spec.name, module)
    spec.loader.exec_module(module)
    own = [key for key, value in vars(module).items() if inspect.isfunction(value) and value.__module__ == spec.name]
    public = [key for key in own if not key.startswith("_") and key != "main"]
    for candidate in (
        [name] if name else ["golden", "reference", op, op + "_golden", *(public if len(public) == 1 else [])]
    ):
        if callable(getattr(module, candidate, None)) and (name or candidate in own):
            function: Callable[..., Any] = getattr(module, candidate)
            return function
    wanted = f"it has no function {name}" if name else f"name the function, as in {os.path.basename(path)}:FUNCTION"
    raise LookupError(f"{wanted}; it defines: {', '.join(own) or 'none'}")


def accepted(function: Callable[..., Any], positional: int, attributes: dict[str, Any]) -> dict[str, Any]:
    parameters = list(inspect.signature(function).parameters.values())
    if any(each.kind is each.VAR_KEYWORD for each in parameters):
        return attributes
    by_position = [each.name for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD][:positional]
    return {
        each.name: attributes[each.name]
        for each in parameters
        if each.name in attributes and each.name not in by_position
    }


def read_array(stream: Any, described: dict[str, Any]) -> Any:
    import numpy

    values = numpy.empty(described["shape"], described["type"])
    stream.readinto(values.reshape(-1).view(numpy.uint8).data)
    return values.astype(numpy.int64) if values.dtype.kind in "iu" and values.itemsize < 8 else values


def arranged(request: dict[str, Any], values: list[Any]) -> list[Any]:
    """A dynamic input is a list, and an optional one that is left out is None."""
    rest = iter(values)
    groups = [[next(rest) for _ in range(each["count"])] for each in request["parameters"]]
    return [
        group if each["is_list"] else group[0] if group else None for each, group in zip(request["parameters"], groups)
    ]


def as_doubles(result: Any) -> tuple[str, Any]:
    import numpy

    precision = NARROW_FLOATS.get(str(getattr(result, "dtype", "")).replace("torch.", ""), "f64")
    if hasattr(result, "detach"):
        result = result.detach().cpu()
        result = result.resolve_conj().numpy() if result.is_complex() else result.double().numpy()
    values = numpy.asarray(result)
    if values.dtype.kind in "OSU":
        raise TypeError(f"it returns {type(result).__name__}, where an array of numbers is needed")
    if values.dtype.kind == "c":
        precision = "f32" if values.itemsize == 8 else "f64"
        values = numpy.stack([values.real, values.imag], axis=-1)
    return precision, numpy.asarray(values, numpy.float64, order="C")


class Server:
    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.takes_tensors = False

    def call(self, request: dict[str, Any], values: list[Any]) -> Any:
        inputs = arranged(
            request, [sys.modules["torch"].from_numpy(each) for each in values] if self.takes_tensors else values
        )
        return self.function(*inputs, **accepted(self.function, len(inputs), request["attributes"]))

    def results(self, request: dict[str, Any], values: list[Any]) -> list[tuple[str, Any]]:
        try:
            found = self.call(request, values)
        except (TypeError, AttributeError) as with_arrays:
            if self.takes_tensors or "torch" not in sys.modules:
                raise
            self.takes_tensors = True  # It may be written for PyTorch.
            try:
                found = self.call(request, values)
            except (TypeError, AttributeError):
                self.takes_tensors = False
                raise with_arrays from None
        if isinstance(found, dict):
            found = [found[name] for name in request["scored"]]
        return [as_doubles(each) for each in (found if isinstance(found, (tuple, list)) else [found])]

    def answer(self, stream: Any) -> tuple[dict[str, Any], list[Any]]:
        import numpy

        request = json.loads(stream.readline())
        values = [read_array(stream, each) for each in request["inputs"]]
        try:
            with numpy.errstate(all="ignore"):
                found = self.results(request, values)
        except (Exception, SystemExit) as error:  # noqa: BLE001 - it is reported.
            return {"error": report_of(error)}, []
        return {"outputs": [{"precision": precision, "shape": each.shape} for precision, each in found]}, [
            each for _, each in found
        ]


def report_of(error: BaseException) -> str:
    """The cause, and then the traceback without the frames of this script."""
    frames = [each for each in traceback.extract_tb(error.__traceback__) if not each.filename.startswith("<")]
    cause = "".join(traceback.format_exception_only(type(error), error)).strip()
    return "\n".join(
        [
            cause,
            *(
                ["Traceback (most recent call last):", "".join(traceback.format_list(frames)).rstrip()]
                if frames
                else []
            ),
        ]
    )


def next_call(control: socket.socket) -> socket.socket | None:
    descriptors = array.array("i")
    _, messages, _, _ = control.recvmsg(1, socket.CMSG_LEN(descriptors.itemsize))
    if not messages:
        return None
    descriptors.frombytes(messages[0][2])
    return socket.socket(fileno=descriptors[0])


def main() -> None:
    control = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    path, name, op = sys.argv[1:]
    sys.argv = [path]
    server: Server | None = None
    failure = ""
    try:
        importlib.import_module("numpy")
        server = Server(load(path, name, op))
    except (Exception, SystemExit) as error:  # noqa: BLE001 - it is reported.
        failure = report_of(error)
    while True:
        connection = next_call(control)
        if connection is None:
            return
        try:
            with connection, connection.makefile("rwb") as stream:
                stream.write(json.dumps({"error": failure}).encode() + b"\n")
                stream.flush()
                if server is None:
                    continue
                header, arrays = server.answer(stream)
                stream.write(json.dumps(header).encode() + b"\n")
                for each in arrays:
                    stream.write(each.reshape(-1).data)
        except (OSError, ValueError):
            pass  # The caller has ended. Others may still come.


if __name__ == "__main__":
    main()
