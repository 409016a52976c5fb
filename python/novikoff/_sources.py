"""Paths, data frames and arrays of cells, as sources that the core reads."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from novikoff import _core, _parquet
from novikoff._messages import DataError

Result = TypeVar("Result")

# Besides the words that the core takes for missing itself, `pandas.read_csv` does so with these.
_LOST_BY_PANDAS = ["None", "#NA", "#N/A N/A", "1.#IND", "-1.#IND", "1.#QNAN", "-1.#QNAN"]
_STORED = ("i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8")
_ARROW_FORMATS = dict(zip(_STORED, "cCsSiIlLfg", strict=True))
_NUMBERS = (float, int, type(None))


@dataclass(frozen=True)
class File:
    """A path, with what the reader cannot find out or has wrong. It serves wherever a path does.

    The fields are the command line's options of the same names. None is found from the file.
    """

    path: str | os.PathLike[str]
    encoding: str | None = None
    separator: str | None = None
    header: bool | None = None
    decimal: str | None = None
    sheet: str | None = None

    def __fspath__(self) -> str:
        return os.fspath(self.path)


class _WithGaps(NamedTuple):
    """Marks a frame of numbers that has turned out to have gaps."""

    frame: Any


def minding_gaps(X: Any, work: Callable[[Any], Result]) -> Result:
    """A frame of numbers is taken as an array, whose first pass finds any gap at no cost."""
    try:
        return work(X)
    except DataError as error:
        if error.code != "not_finite" or not is_frame(X):
            raise
    return work(_WithGaps(X))


def as_table(X: Any) -> _core.Source | None:
    """X as a source, if it is a path or a frame that has more than numbers."""
    if type(X) is np.ndarray:
        return None
    is_raw = isinstance(X, _WithGaps) or is_path(X) or hasattr(type(X), "collect")
    return source_of(X) if is_raw or (is_frame(X) and not _has_only_numbers(X)) else None


def refuse_bare_texts(X: Any) -> None:
    """scikit-learn's own vectorizers take a list of texts, so that is what users will try."""
    is_column = isinstance(X, list) or getattr(X, "ndim", 0) == 1
    if is_column and isinstance(next(iter(X), None), str):
        raise ValueError('X must be a table; for texts, pass pandas.DataFrame({"text": texts})')


def set_option(settings: _core.Settings, name: str, value: Any) -> None:
    """Give the core an option as the command line's text. None leaves its default."""
    if isinstance(value, bool | np.bool_) and name not in ("positive", "label"):
        settings.set(name, "yes" if value else "no")
    elif value is not None:
        settings.set(name, os.fspath(value) if isinstance(value, os.PathLike) else str(value))


def is_path(X: Any) -> bool:
    """Whether X names a file."""
    return isinstance(X, str | os.PathLike)


def is_frame(X: Any) -> bool:
    """Whether X is a table of columns: from pandas, Polars, pyarrow, DuckDB or the like."""
    kind = type(X)
    is_column = hasattr(kind, "dtype") or hasattr(kind, "chunks")
    return hasattr(kind, "iloc" if _is_pandas(X) else "__arrow_c_stream__") and not is_column


def is_plain_frame(X: Any, columns: Iterable[str | int]) -> bool:
    """Whether X is a pandas frame of just these columns, which hold NumPy's own numbers."""
    return (
        _is_pandas(X)
        and is_frame(X)
        # The types come first, since pandas.NA cannot be compared.
        and [(type(c), c) for c in X.columns.tolist()] == [(type(c), c) for c in columns]
        and all(isinstance(dtype, np.dtype) and dtype.kind in "iuf" for dtype in set(X.dtypes))
    )


def _has_only_numbers(frame: Any) -> bool:
    """Whether a frame can be taken as an array."""
    if _is_pandas(frame):
        dtypes = set(frame.dtypes)
        if np.dtype(object) in dtypes and len(frame) and str not in map(type, frame.iloc[0]):
            dtypes = set(frame.infer_objects().dtypes)
        # scikit-learn takes a sparse column only if what it leaves out is zeros.
        return all(d.kind in "biuf" and getattr(d, "fill_value", 0) == 0 for d in dtypes)
    if _package(frame) == "pyarrow" and hasattr(frame, "shape"):
        kinds = ("int", "uint", "float", "double", "halffloat", "bool")
        return all(str(field.type).startswith(kinds) for field in frame.schema) and not any(
            name.startswith("__index_level_") for name in frame.schema.names
        )
    return _package(frame) == "polars" and all(
        dtype.is_numeric() or str(dtype) == "Boolean" for dtype in frame.dtypes
    )


def column_of(X: Any, column: Any) -> Any:
    """A column as the core names it. In a frame whose columns are numbered, a number is a name."""
    is_numbered = _is_pandas(X) and not any(isinstance(name, str) for name in X.columns)
    if not is_numbered or isinstance(column, str | None):
        return column
    if column not in X.columns:
        raise DataError(f"the frame has no column {column!r}", "column_mismatch")
    return list(X.columns).index(column) + 1


def is_text_column(X: Any, position: int) -> bool:
    """Whether X is a frame in memory that holds this column as strings."""
    if _is_pandas(X):
        return isinstance(X.iloc[0, position], str)
    if _package(X) not in ("polars", "pyarrow") or not hasattr(X, "shape"):
        return False
    column = X.to_series(position) if _package(X) == "polars" else X.column(position)
    return isinstance(np.asarray(column[:1]).tolist()[0], str)


def source_of(X: Any, settings: _core.Settings | None = None) -> _core.Source:
    """A path, a frame, or a two-dimensional array of cells without names."""
    settings = _core.Settings() if settings is None else settings.copy()
    X = X.frame if isinstance(X, _WithGaps) else X
    if is_path(X):
        for name, value in vars(X).items() if isinstance(X, File) else ():
            set_option(settings, name, None if name == "path" else value)
        path = os.fspath(X)
        if _parquet.is_parquet(path):
            return _core.stream_source(_parquet.stream_of(path), path, settings)
        return _core.file_source(path, settings)
    if hasattr(X, "collect") and not is_frame(X):
        raise TypeError("X is a lazy frame; pass X.collect()")
    if not is_frame(X):
        refuse_bare_texts(X)
        cells = X if isinstance(X, np.ndarray) else np.asarray(X, dtype=object)
        if cells.ndim != 2:
            raise ValueError(f"Expected a table of rows, but X has the shape {cells.shape}")
        columns = [_array_column(column) for column in np.asarray(cells).T]
        return _core.column_source([""] * len(columns), columns, False, [], settings)
    if not _is_pandas(X):
        return _core.stream_source(X.__arrow_c_stream__(), "the frame", settings)
    # A frame whose columns are only numbered has no header.
    has_header = any(isinstance(name, str) for name in X.columns)
    columns = [_pandas_column(series) for _, series in X.items()]
    names = [str(name) for name in X.columns]
    return _core.column_source(names, columns, has_header, _LOST_BY_PANDAS, settings)


def frame_like(X: Any, values: Any, names: list[str] | None = None) -> Any:
    """An array with the names of its columns, or a dict of columns, as a frame.

    It is a Polars frame if X is one, and else a pandas frame, with X's index if it has one.
    """
    if _package(X) == "polars":
        import polars

        # A column of both numbers and words becomes text.
        return polars.DataFrame(values, names, strict=False, orient="row" if names else "col")
    import pandas

    index = X.index if _is_pandas(X) else None
    return pandas.DataFrame(values, columns=names, index=index, copy=False)


def _package(X: Any) -> str:
    return type(X).__module__.partition(".")[0]


def _is_pandas(X: Any) -> bool:
    return hasattr(type(X), "iloc")


def _bits(flags: NDArray[Any] | None) -> NDArray[np.uint8] | None:
    return None if flags is None else np.packbits(flags, bitorder="little")


def _array_column(values: NDArray[Any], present: NDArray[Any] | None = None) -> _core.Column:
    kind, rows = values.dtype.kind, len(values)
    if kind == "b":
        return "b", rows, [_bits(present), _bits(values)], None
    if kind in "mM":
        seconds = values.astype(f"{kind}8[s]")
        return "tss:", rows, [_bits(~np.isnat(values)), seconds.view(np.int64)], None
    if kind in "iuf":
        stored = f"{kind}{values.itemsize}"
        stored = stored if stored in _ARROW_FORMATS else "f8"
        buffers = [_bits(present), np.ascontiguousarray(values, stored)]
        return _ARROW_FORMATS[stored], rows, buffers, None
    cells = values.astype(str).tolist() if kind == "S" else values.tolist()
    if all(type(cell) in _NUMBERS for cell in cells):
        return _array_column(np.array(cells, np.float64))
    return "U", rows, [None, *_core.texts_of(cells)], None


def _pandas_column(series: Any) -> _core.Column:
    dtype = series.dtype
    if getattr(dtype, "storage", None) == "pyarrow":
        chunks = series.array.__arrow_array__()
        whole = chunks.chunk(0) if chunks.num_chunks == 1 else chunks.combine_chunks()
        capsules: _core.Column = whole.__arrow_c_array__()
        return capsules
    if dtype.name == "category":
        codes = np.ascontiguousarray(series.array.codes)
        stored = _ARROW_FORMATS[f"i{codes.itemsize}"]
        return stored, len(codes), [_bits(codes >= 0), codes], _pandas_column(dtype.categories)
    if dtype.kind == "M":
        return _array_column(series.to_numpy("datetime64[s]"))
    if hasattr(dtype, "numpy_dtype"):
        values = series.to_numpy(dtype.numpy_dtype, na_value=0)
        return _array_column(values, np.asarray(series.notna()))
    return _array_column(np.asarray(series))
