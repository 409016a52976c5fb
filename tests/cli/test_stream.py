"""--stream: a file several times larger than the memory that the program may use."""

import os
import resource
import subprocess

import numpy as np
import pytest

from support import EXAMPLES, PROGRAM, fields, plain_build_only, refusal, run

CAP = 200 << 20


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP))


@pytest.fixture(scope="module")
def sorted_file(tmp_path_factory):
    """700 MB of text, and as much as doubles, with all of one class first."""
    random = np.random.default_rng(1)
    X = random.standard_normal((30_000, 40))
    y = X @ random.standard_normal(40) + 2 * random.standard_normal(len(X)) > 1
    path = tmp_path_factory.mktemp("stream") / "sorted.csv"
    with path.open("w") as file:
        for label in (False, True):
            block = "".join(
                ",".join(f"{x:.5f}" for x in row) + f",{label}\n" for row in X[y == label]
            )
            for _ in range(68):
                file.write(block)
    assert path.stat().st_size > 3 * CAP
    yield path
    path.unlink()


@plain_build_only
def test_a_sorted_file_trains_as_well_as_in_memory(sorted_file, model):
    options = ("train", sorted_file, "--max-epochs", 2, "--threads", 2)
    assert "--stream" in refusal(*options, preexec_fn=capped)
    streamed = fields(*options, "--stream", "-o", model, preexec_fn=capped)
    assert (
        streamed["training_errors"]
        <= fields(*options)["training_errors"] + 0.003 * streamed["rows"]
    )
    scored = fields("eval", model, sorted_file, "--threads", 2, preexec_fn=capped)
    assert scored["errors"] == streamed["training_errors"]
    predict = [PROGRAM, "predict", model, sorted_file, "--json", "--threads", "2"]
    subprocess.run(predict, stdout=subprocess.DEVNULL, preexec_fn=capped, check=True)


@plain_build_only
def test_pla_in_file_order_gives_the_identical_model(sorted_file):
    options = ("train", sorted_file, "--algorithm", "pla", "--max-epochs", 2, "--threads", 2)
    streamed, whole = fields(*options, "--stream", preexec_fn=capped), fields(*options)
    assert streamed.pop("loss") == pytest.approx(whole.pop("loss"))
    assert streamed == whole


@pytest.mark.parametrize(
    "options",
    [
        ("--algorithm", "pla", "--max-updates", 1000),
        ("--order", "cyclic", "--class-weight", "balanced"),
        ("--order", "cyclic", "--weight", "age", "--label", "employment"),
    ],
)
def test_categories_gaps_and_weights_stream(options):
    command = ("train", EXAMPLES / "loans.csv", *options)
    assert fields(*command, "--stream") == fields(*command)


def test_libsvm_streams_from_a_pipe():
    text = b"1 1:0.5 9:300\n-1 2:1\n1\n-1 2:2 9:1\n"
    options = ("train", "-", "--order", "cyclic")
    assert fields(*options, "--stream", input=text) == fields(*options, input=text)


def test_the_cache_leaves_nothing_and_a_full_disk_is_named(tmp_path):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    command = ("train", EXAMPLES / "loans.csv", "--stream")
    folder = os.environ | {"TMPDIR": str(tmp_path)}
    run(*command, env=folder)
    message = refusal(*command, env=folder, preexec_fn=small_disk)
    assert f"temporary file in {tmp_path}" in message
    assert "TMPDIR" in message
    assert list(tmp_path.iterdir()) == []
