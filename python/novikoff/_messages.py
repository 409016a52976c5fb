"""The library's errors and notes, as exceptions and warnings."""

from __future__ import annotations

import sys
import warnings


class _Problem(Exception):
    def __init__(self, text: str, code: str = "other", line: int = 0, column: int = 0) -> None:
        super().__init__(text)
        self.code, self.line, self.column = code, line or None, column or None


class DataError(_Problem, ValueError):
    """The data or a model file cannot be used. The command line would fail.

    `code` names the kind of fault. `line` and `column` count from 1, and may be None.
    """


class DataWarning(_Problem, UserWarning):
    """The data was read in a way that its user should know of: one of the command line's notes.

    It has the attributes of `DataError`.
    """


def warn(warning: Warning) -> None:
    """Warn at the line that called into this package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("novikoff."):
        frame, level = frame.f_back, level + 1
    warnings.warn(warning, stacklevel=level)
