"""Training, prediction and separability on Dask arrays and data frames.

The rows stay where they lie, and the work runs on the current Dask client or, if there is none, on
Dask's local scheduler. docs/large-data.md has the method.
"""

from novikoff.dask._fit import fit
from novikoff.dask._prediction import decision_function, predict, predict_proba
from novikoff.dask._separability import separability

__all__ = ["decision_function", "fit", "predict", "predict_proba", "separability"]
