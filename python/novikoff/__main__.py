"""The `novikoff` command: the compiled program, which can here read Parquet too."""

import os
import signal
import sys

from novikoff import _core, _parquet
from novikoff._messages import DataError


def _open_parquet(name: bytes) -> object:
    path = os.fsdecode(name)
    try:
        return _parquet.stream_of(path) if _parquet.is_parquet(path) else None
    except (ImportError, DataError) as error:
        return str(error).removeprefix(path)


def main() -> int:
    # Python ignores this signal, by which a program ends quietly when its pipe is closed.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    return _core.run_command([b"novikoff", *map(os.fsencode, sys.argv[1:])], _open_parquet)


if __name__ == "__main__":
    sys.exit(main())
