"""The `novikoff` command that the Python package installs."""

import os
import signal
import subprocess
import sys

import pandas
import pytest

from support import EXAMPLES, ROOT, run

LOANS = EXAMPLES / "loans.csv"
WITH_PACKAGE = os.environ | {"PYTHONPATH": str(ROOT / "python")}


def command(*arguments, before=""):
    script = f"import sys\n{before}\nfrom novikoff.__main__ import main\nsys.exit(main())"
    return subprocess.run(
        [sys.executable, "-c", script, *map(str, arguments)],
        capture_output=True,
        text=True,
        env=WITH_PACKAGE,
    )


@pytest.mark.parametrize(
    "arguments", [("train", LOANS), ("train", "no such \udcff"), ("train", "--what"), ("--help",)]
)
def test_it_is_the_program_and_imports_no_array_library(arguments):
    own = command(*arguments, before="sys.modules['numpy'] = None")
    expected = run(*arguments, status=own.returncode)
    assert (own.stdout, own.stderr) == (expected.stdout, expected.stderr)


def test_it_reads_parquet(tmp_path, model):
    path = tmp_path / "loans.parquet"
    pandas.read_csv(LOANS).to_parquet(path, row_group_size=50)
    assert command("train", path, "--test", path, "--cv", 2, "-o", model).returncode == 0
    expected = run("predict", model, LOANS, "--reasons", 1).stdout
    assert command("predict", model, path, "--reasons", 1).stdout == expected
    for subcommand in "eval", "explain":
        assert (
            command(subcommand, model, path, "--json").stdout
            == run(subcommand, model, LOANS, "--json").stdout
        )
    assert (
        "novikoff[parquet]" in command("train", path, before="sys.modules['pyarrow'] = None").stderr
    )
    path.write_bytes(path.read_bytes()[:-20])
    damaged = command("train", path)
    assert damaged.returncode == 1
    assert damaged.stderr.startswith(f"novikoff: {path} is damaged")


def test_ctrl_c_ends_it():
    endless = ["train", LOANS, "--algorithm", "pocket", "--max-updates", "1000000000000"]
    with subprocess.Popen(
        [sys.executable, "-m", "novikoff", *endless], stderr=subprocess.PIPE, env=WITH_PACKAGE
    ) as process:
        assert process.stderr.readline().startswith(b"note:")
        process.send_signal(signal.SIGINT)
        assert process.wait(5) == -signal.SIGINT
