"""The public data sets, split into training and test rows. The tests use these splits too."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas
from sklearn.datasets import load_svmlight_files

_BESIDE = Path(__file__).resolve().parent.parent.parent / "shared" / "data"
FOLDER = Path(os.environ.get("NOVIKOFF_DATA", _BESIDE)).resolve()
SPLITS = ("adult", "a9a", "dna", "optdigits", "letterdata", "credit", "loan_train")


class Split(NamedTuple):
    train: Path
    test: Path
    # A name, a position from 1, or None for LIBSVM.
    label: str | int | None

    @property
    def arguments(self) -> tuple[Any, ...]:
        return self.train, "--test", self.test, *(("--label", self.label) if self.label else ())


def split(name: str, scratch: Path) -> Split:
    """letterdata holds out its last 4,000 rows, and credit and loan_train every fourth."""
    train, test = scratch / f"{name}.train", scratch / f"{name}.test"
    if name in ("a9a", "dna"):
        stem = "dna.scale" if name == "dna" else name
        return Split(FOLDER / stem, FOLDER / f"{stem}.t", None)
    if name == "optdigits":
        return Split(FOLDER / "optdigits.tra", FOLDER / "optdigits.tes", 65)
    if name == "adult":
        # Its test file has a title, and a full stop after each label.
        test.write_text((FOLDER / "adult.test").read_text().partition("\n")[2].replace("K.", "K"))
        return Split(FOLDER / "adult.data", test, 15)
    header, *rows = (FOLDER / f"{name}.csv").read_text().splitlines()
    held_out = range(16_000, len(rows)) if name == "letterdata" else range(3, len(rows), 4)
    train.write_text("\n".join([header, *(row for i, row in enumerate(rows) if i not in held_out)]))
    test.write_text("\n".join([header, *(rows[i] for i in held_out)]))
    labels = {"letterdata": "letter", "credit": "default", "loan_train": "Loan_Status"}
    return Split(train, test, labels[name])


def arrays(name: str, scratch: Path) -> tuple[Any, ...]:
    """Training rows and labels, then test ones, of a split that has only numbers."""
    train, test, label = split(name, scratch)
    if label is None:
        return tuple(load_svmlight_files([train, test]))
    parts = []
    for path in train, test:
        frame = pandas.read_csv(path, header=0 if isinstance(label, str) else None)
        y = frame.pop(label if isinstance(label, str) else label - 1)
        parts += [np.ascontiguousarray(frame, np.float64), np.array(y.tolist())]
    return tuple(parts)


# Tables of two classes: the label's column, and any others that a careful user would leave out.
SCORECARD_TABLES = {
    "cs-training.csv.zip": ("SeriousDlqin2yrs", "Unnamed: 0"),
    "hmeq.csv": ("BAD",),
    "UCI_Credit_Card.csv": ("default_payment_next_month", "ID"),
    "telco.csv": ("Churn", "customerID"),
    "credit.csv": ("default",),
    "adult.data": ("14",),
    "pima-indians-diabetes.csv": ("8",),
    "loan_train.csv": ("Loan_Status", "Loan_ID"),
}


def scorecard_folds(name: str) -> Iterator[tuple[Any, Any, Any, Any]]:
    """Training rows and labels, then test ones. Words are categories, and labels 0 or 1.

    Fold k holds out the rows whose number is k modulo 4. A table of over 20,000 rows has one fold.
    """
    label, *left_out = SCORECARD_TABLES[name]
    header = None if label.isdigit() else 0
    X = pandas.read_csv(FOLDER / name, header=header, skipinitialspace=True).rename(columns=str)
    y = pandas.factorize(X.pop(label), sort=True)[0]
    X = X.drop(columns=left_out)
    X = X.astype(dict.fromkeys(X.select_dtypes(exclude="number"), "category"))
    for fold in range(1 if len(X) > 20_000 else 4):
        held_out = np.arange(len(X)) % 4 == fold
        yield X[~held_out], y[~held_out], X[held_out], y[held_out]
