"""The public data sets, split into training and test rows. The tests use these splits too."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any, NamedTuple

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
