"""Runs the program as a user would."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from bench.public_data import FOLDER as DATA

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = Path(os.environ.get("NOVIKOFF_PROGRAM", ROOT / "build" / "novikoff")).resolve()
EXAMPLES = ROOT / "examples"
# The plain hyperplane, which has one weight for a column of numbers.
AVERAGED = ("--algorithm", "averaged")

# A sanitizer needs a vast address space, and is slow.
plain_build_only = pytest.mark.skipif("NOVIKOFF_PROGRAM" in os.environ, reason="a sanitized build")


def shared(name):
    if not (DATA / name).exists():
        pytest.skip(f"{name} is not in NOVIKOFF_DATA")
    return DATA / name


def run(*arguments, status=0, **keywords):
    done = subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, **keywords)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert done.returncode in (status if isinstance(status, tuple) else (status,)), done.stderr
    assert "Sanitizer" not in done.stderr
    assert "runtime error" not in done.stderr
    return done


def fields(*arguments, **keywords):
    return json.loads(run(*arguments, "--json", **keywords).stdout)


def refusal(*arguments, status=1, **keywords):
    """The message of a run that must fail."""
    done = run(*arguments, status=status, **keywords)
    assert done.stdout == ""
    return done.stderr.splitlines()[-1]


def words(text):
    """Text without its line breaks and padding."""
    return " ".join(text.split())
