"""Features for a model that was trained on a file, from the same data as Python holds it."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from novikoff import _core, _inputs

_FEATURE_ROLES = ("number", "category")


def features_for(model: _core.Model, X: Any) -> Any:
    """X as the float array or CSR matrix of the model's own features."""
    if model.source == "libsvm":
        return _select_indices(model, _inputs.as_matrix(X))
    if sparse.issparse(X):
        return _inputs.as_matrix(X)
    is_frame = hasattr(X, "columns")
    if not is_frame:
        X = X if isinstance(X, np.ndarray) else np.asarray(X, dtype=object)
        if X.ndim != 2:
            raise ValueError(f"Expected a table of rows, but X has the shape {X.shape}")
    names = list(X.columns) if is_frame else []
    # A frame whose columns are only numbered has no header.
    has_header = any(isinstance(name, str) for name in names)
    positions = model.feature_positions(list(map(str, names)) if has_header else [], X.shape[1])
    roles = [role for _, role in model.columns if role in _FEATURE_ROLES]
    columns = [
        _cells(np.asarray(X[names[j]] if is_frame else X[:, j]), role)
        for j, role in zip(positions, roles, strict=True)
    ]
    return _inputs.from_rows(model.encode(columns, X.shape[0]))


def _select_indices(model: _core.Model, X: Any) -> Any:
    """The columns of load_svmlight_file count from index 1, unless the file has an index 0."""
    wanted = model.indices - min(model.indices[0], 1)
    given = sparse.coo_array(X)
    places = np.searchsorted(wanted, given.col).clip(max=len(wanted) - 1)
    known = wanted[places] == given.col
    entries = (given.data[known], (given.row[known], places[known]))
    return sparse.csr_array(entries, shape=(X.shape[0], len(wanted)))


def _cells(column: NDArray[Any], role: str) -> tuple[NDArray[np.float64], list[str] | None]:
    """Numbers, or indices into a list of words."""
    if role == "number" and column.dtype.kind in "biuf":
        return column.astype(np.float64), None
    words: dict[str, int] = {}
    texts = ("" if cell is None else str(cell) for cell in column)
    codes = [words.setdefault(text, len(words)) for text in texts]
    return np.array(codes, dtype=np.float64), list(words)
