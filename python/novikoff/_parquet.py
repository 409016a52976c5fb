"""Parquet files, which pyarrow reads. The command imports this, so it imports little itself."""

import os

from novikoff._messages import DataError


def is_parquet(path: str) -> bool:
    # A look into a pipe would use it up. pathlib would slow the command's start.
    if not os.path.isfile(path) or not os.access(path, os.R_OK):  # noqa: PTH113
        return False
    with open(path, "rb") as file:  # noqa: PTH123
        return file.read(5) == b"PAR1\x15"


def stream_of(path: str) -> object:
    """The file's batches, as the capsule of an Arrow stream."""
    try:
        import pyarrow.parquet
    except ImportError as error:
        raise ImportError(
            f"{path} is a Parquet file; install novikoff[parquet] to read it"
        ) from error
    try:
        file = pyarrow.parquet.ParquetFile(path, page_checksum_verification=True)
    except (pyarrow.ArrowException, OSError) as error:
        raise DataError(f"{path} is damaged or cut short: {error}", "bad_file") from error
    batches = pyarrow.RecordBatchReader.from_batches(
        file.schema_arrow, file.iter_batches(use_threads=False)
    )
    return batches.__arrow_c_stream__()
