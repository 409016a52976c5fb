"""A linear model or a scorecard as an ONNX graph, in doubles."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from novikoff import _core

try:
    from onnx import TensorProto, helper, numpy_helper
except ImportError as error:
    raise ImportError("install novikoff[onnx] to export ONNX") from error

_OUTPUTS = ("label", "score", "probability")


class _Graph:
    def __init__(self, input_names: list[str]) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        # Inputs share their names' space with all other values.
        self._prefix = "_"
        while any(name.startswith(self._prefix) for name in input_names):
            self._prefix += "_"

    def add(
        self, operator: str, *inputs: str | ArrayLike, name: str = "", **attributes: Any
    ) -> str:
        """Add a node, and return the name of its result. An input that is no name is a constant."""
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        name = name or f"{self._prefix}v{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [name], **attributes))
        return name

    def _constant(self, values: ArrayLike) -> str:
        name = f"{self._prefix}c{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(values), name))
        return name


def _is_missing(graph: _Graph, model: _core.ExportedModel, x: str) -> str:
    missing = graph.add("IsNaN", x)
    for number in model.missing_numbers:
        missing = graph.add("Or", missing, graph.add("Equal", x, number))
    return missing


def _points_of(model: _core.ExportedModel, column: _core.ExportedColumn) -> NDArray[np.float64]:
    return np.reshape(column.points, (-1, len(model.biases)))


def _lines(graph: _Graph, model: _core.ExportedModel, columns: list[Any], x: str) -> str:
    """The points of all the columns that are straight lines, which x has side by side."""
    slopes, fills = np.stack([_points_of(model, column) for column in columns], axis=1)
    missing = _is_missing(graph, model, x)
    if np.isnan(fills).any():
        return graph.add("MatMul", graph.add("Where", missing, np.nan, x), slopes)
    return graph.add(
        "Add",
        graph.add("MatMul", graph.add("Where", missing, 0.0, x), slopes),
        graph.add("MatMul", graph.add("Cast", missing, to=TensorProto.DOUBLE), fills),
    )


def _curve(graph: _Graph, model: _core.ExportedModel, column: _core.ExportedColumn, x: str) -> str:
    points, knots = _points_of(model, column), np.array(column.knots)
    clipped = graph.add("Clip", x, knots[0], knots[-1])
    reached = graph.add("Cast", graph.add("GreaterOrEqual", clipped, knots), to=TensorProto.INT32)
    count = graph.add("ReduceSum", reached, [1], keepdims=0)
    # A count of 0 has only NaN, whose points are replaced at the end.
    line = graph.add("Sub", count, np.int32(1))
    own = graph.add("Gather", points[:-1], line)
    if column.kind == "curve":
        start = graph.add("Gather", knots[:, None], line)
        width = graph.add("Gather", np.append(np.diff(knots), 1)[:, None], line)
        rise = graph.add("Gather", np.diff(points[:-1], axis=0, append=points[-2:-1]), line)
        fraction = graph.add("Div", graph.add("Sub", clipped, start), width)
        own = graph.add("Add", own, graph.add("Mul", fraction, rise))
    return graph.add("Where", _is_missing(graph, model, x), points[-1], own)


def _categories(
    graph: _Graph, model: _core.ExportedModel, column: _core.ExportedColumn, x: str
) -> str:
    points = _points_of(model, column)
    lines: dict[str, int] = {}
    # ONNX cannot trim a text or fold its case, so the usual forms are listed.
    for word, line in [] if column.keeps_case else column.spellings:
        lines |= dict.fromkeys((word.lower(), word.upper(), word.title(), word.capitalize()), line)
    lines |= dict(column.spellings)
    lines = {f" {word}": line for word, line in lines.items()} | lines
    found = graph.add(
        "LabelEncoder",
        graph.add("Reshape", x, [-1]),
        domain="ai.onnx.ml",
        keys_strings=list(lines),
        values_int64s=list(lines.values()),
        default_int64=len(points) - 2,
    )
    return graph.add("Gather", points, found)


def _decide(graph: _Graph, model: _core.ExportedModel, scores: str, classes: NDArray[Any]) -> None:
    is_binary = len(model.biases) == 1
    if is_binary:
        graph.add("Reshape", scores, [-1], name="score")
        is_positive = graph.add(
            "GreaterOrEqual" if model.zero_is_positive else "Greater", "score", 0.0
        )
        best = graph.add("Cast", is_positive, to=TensorProto.INT64)
    else:
        graph.add("Identity", scores, name="score")
        best = graph.add("ArgMax", "score", axis=1, keepdims=0)
    graph.add("Gather", classes, best, name="label")
    if model.offsets:
        log_odds = graph.add(
            "Mul", graph.add("Add", "score", model.offsets), model.log_odds_per_point
        )
        graph.add("Sigmoid" if is_binary else "Softmax", log_odds, name="probability")


def onnx_of(model: _core.ExportedModel, classes: NDArray[Any], *, has_columns: bool) -> bytes:
    """With columns, the graph has an input of that name for each. Without, it has one, X."""
    columns = model.columns
    names: list[str] = []
    for column in columns if has_columns else []:
        names.append(column.name)
        while names[-1] in _OUTPUTS or (
            names[-1] != column.name and any(names[-1] == other.name for other in columns)
        ):
            names[-1] += "_input"
    inputs = [
        helper.make_tensor_value_info(
            name,
            TensorProto.STRING if column.kind == "categories" else TensorProto.DOUBLE,
            ["rows", 1],
        )
        for name, column in zip(names, columns, strict=False)
    ] or [helper.make_tensor_value_info("X", TensorProto.DOUBLE, ["rows", len(columns)])]

    graph = _Graph(names)
    parts = []
    if lines := [j for j, column in enumerate(columns) if column.kind == "line"]:
        x = graph.add("Concat", *(names[j] for j in lines), axis=1) if has_columns else "X"
        parts.append(_lines(graph, model, [columns[j] for j in lines], x))
    for j, column in enumerate(columns):
        if column.kind != "line":
            x = names[j] if has_columns else graph.add("Gather", "X", [j], axis=1)
            parts.append(
                (_categories if column.kind == "categories" else _curve)(graph, model, column, x)
            )
    labels = (
        classes.astype(np.int64)
        if classes.dtype.kind in "iu"
        else classes.astype(str).astype(object)
    )
    _decide(graph, model, graph.add("Sum", *parts, model.biases), labels)

    shape: list[str | int] = ["rows", len(classes)] if len(classes) > 2 else ["rows"]
    label_type = TensorProto.STRING if labels.dtype == object else TensorProto.INT64
    outputs = [helper.make_tensor_value_info("label", label_type, ["rows"])] + [
        helper.make_tensor_value_info(name, TensorProto.DOUBLE, shape)
        for name in _OUTPUTS[1 : 3 if model.offsets else 2]
    ]
    whole = helper.make_model(
        helper.make_graph(graph.nodes, "novikoff", inputs, outputs, graph.constants),
        producer_name="novikoff",
        producer_version=_core.version(),
        ir_version=9,
        opset_imports=[helper.make_opsetid("", 20), helper.make_opsetid("ai.onnx.ml", 2)],
    )
    serialized: bytes = whole.SerializeToString()
    return serialized
