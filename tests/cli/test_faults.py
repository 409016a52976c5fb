"""Bad usage, failed writes, interrupts, damaged files and limits."""

import json
import os
import pty
import re
import resource
import signal
import subprocess
import time

import pytest

from support import AVERAGED, EXAMPLES, PROGRAM, ROOT, fields, plain_build_only, refusal, run

LOANS = EXAMPLES / "loans.csv"
ENDLESS = ("train", LOANS, "--algorithm", "pla", "--max-epochs", "1e12")


def limited(kind, size):
    return {"preexec_fn": lambda: resource.setrlimit(kind, (size, size))}


@pytest.mark.parametrize(
    "arguments",
    [
        (),
        ("train",),
        ("learn", LOANS),
        ("train", LOANS, "--eta", "0"),
        ("train", LOANS, "--eta", "nan"),
        ("train", LOANS, "--max-epochs", "-1"),
        ("train", LOANS, "--algorithm", "forest"),
        ("train", LOANS, "--algorithm", "pla", "--kernel", "rbf"),
        ("train", LOANS, "--init", "1,2"),
        ("train", LOANS, "--encoding", "klingon"),
        ("train", LOANS, "--stream", "--algorithm", "pocket"),
        ("explain", "model.json", "--row", "1"),
    ],
)
def test_bad_usage(arguments):
    assert "--help" in refusal(*arguments, status=2)


def test_the_example_in_the_help_works(tmp_path):
    example = re.search(r"Example:\n(.*?)\n\n", run("--help").stdout, re.DOTALL)[1]
    path = {"PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}
    output = subprocess.check_output(["sh", "-ec", example], cwd=tmp_path, env=path, text=True)
    assert "after 7 updates" in output


def test_every_option_is_in_the_manual():
    options = set(re.findall(r"--[a-z][a-z0-9-]+", run("--help-all").stdout))
    manual = (ROOT / "docs" / "command-line.md").read_text()
    assert [option for option in options if f"`{option}" not in manual] == []


@pytest.mark.parametrize("option", ["-o", "--report"])
def test_an_input_is_never_overwritten(option, write, tmp_path):
    path = write("1,a|2,b")
    (tmp_path / "link").symlink_to(path)
    assert "input file" in refusal("train", path, option, tmp_path / "link", status=2)
    assert "input file" in refusal("train", LOANS, "--test", path, option, path, status=2)
    with path.open() as file:
        assert "input file" in refusal("train", "-", option, path, status=2, stdin=file)
    assert path.read_text() == "1,a\n2,b\n"


def test_a_failed_write_leaves_the_old_model(model):
    model.write_text("the old model")
    full = limited(resource.RLIMIT_FSIZE, 300)
    assert "cannot write" in refusal("train", LOANS, "-o", model, **full)
    assert model.read_text() == "the old model"
    assert list(model.parent.iterdir()) == [model]
    assert "cannot write" in refusal("train", LOANS, "-o", "/dev/full")
    assert "cannot write" in refusal(*ENDLESS, "-o", model.parent / "absent" / "model.json")


def test_saving_keeps_a_private_file_private(model):
    model.touch(0o600)
    run("train", LOANS, "-o", model)
    assert model.stat().st_mode & 0o777 == 0o600


def test_the_progress_bar_and_an_interrupt(model):
    model.write_text("the old model")
    screen, terminal = pty.openpty()
    process = subprocess.Popen([PROGRAM, *ENDLESS, "-o", model], stderr=terminal)
    os.close(terminal)
    shown = b""
    while b"Training [" not in shown:
        shown += os.read(screen, 1000)
    process.send_signal(signal.SIGINT)
    assert process.wait(timeout=1) == -signal.SIGINT
    assert model.read_text() == "the old model"
    os.close(screen)


def test_a_kill_at_any_moment_leaves_a_whole_model(write, model):
    path = write(
        "|".join(f"{i % 2} " + " ".join(f"{i * 500 + j}:1" for j in range(500)) for i in range(200))
    )
    start = time.monotonic()
    run("train", path, "--max-epochs", 1, "-o", model)
    duration, whole = time.monotonic() - start, model.read_bytes()
    for tenth in range(3, 11):
        process = subprocess.Popen(
            [PROGRAM, "train", path, "--max-epochs", "1", "-o", model], stdout=subprocess.DEVNULL
        )
        time.sleep(duration * tenth / 10)
        process.kill()
        process.wait()
        assert model.read_bytes() == whole


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[: len(text) // 2], "cut short"),
        (lambda text: "x,y\n1,2\n", "not valid JSON"),
        (lambda text: text.replace('"version": 1', '"version": 99'), "newer"),
        (lambda text: text.replace("novikoff-model", "novikoff-certificate"), "its format"),
        (lambda text: json.dumps(json.loads(text) | {"biases": [1, 2]}), "one bias per plane"),
        (lambda text: json.dumps(json.loads(text) | {"weights": [["a"]]}), "'weights' must be"),
        (lambda text: json.dumps(json.loads(text) | {"columns": []}), "columns"),
        (lambda text: "[" * 1_000_000, "limit"),
    ],
)
def test_a_damaged_model(damage, cause, model):
    run("train", LOANS, *AVERAGED, "-o", model)
    model.write_text(damage(model.read_text()))
    message = refusal("predict", model, LOANS)
    assert "model.json" in message
    assert cause in message


def test_stored_files_of_every_format_open():
    stored = ROOT / "tests" / "stored"
    for name in (
        "linear-1",
        "kernel-1",
        "voted-1",
        "linear-2",
        "network-2",
        "scorecard-2",
        "bands-2",
    ):
        predicted = fields("predict", stored / f"{name}.json", stored / "rows.csv")
        assert predicted["predictions"] == ["no", "no", "yes", "yes"]
    assert predicted["points"] == [585, 581, 618, 616]
    for name in ("certificate-1", "certificate-2", "errors-2"):
        rows = EXAMPLES / "xor.csv" if name == "errors-2" else stored / "rows.csv"
        assert fields("verify", stored / f"{name}.json", rows)["verified"]


@pytest.mark.parametrize("size", ["1e308", "1e-308"])
@pytest.mark.parametrize(
    "algorithm",
    [
        "scorecard",
        "averaged",
        "pla",
        "pocket",
        "dual",
        "fewest-errors",
        "adaline",
        "svm",
        "network",
    ],
)
def test_extreme_values_give_the_right_model_or_a_message(size, algorithm, write, model):
    path = write(f"{size},1,a|-{size},1,b|{size},-1,a|-{size},-1,b")
    command = [PROGRAM, "train", path, "--algorithm", algorithm, "--max-updates", "99", "-o", model]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode == 1:
        assert re.search("overflowed|too extreme|values beyond", done.stderr)
        assert not model.exists()
    else:
        assert "null" not in model.read_text()
        assert fields("eval", model, path)["errors"] == 0 or "reached the limit" in done.stdout


@plain_build_only
def test_limits(write):
    assert "limit of 64 MB" in refusal("train", write(b"1,a\n2,b\n" + b"1" * (80 << 20)))
    assert "limit of 1000000" in refusal("train", write(b"1," * 1_100_000 + b"a\n"))
    labels = "|".join(f"1,c{i % 11_000}" for i in range(44_000))
    assert "limit is 10000" in refusal("train", write(labels))


@plain_build_only
def test_running_out_of_memory_names_the_way_out(write):
    path = write((b"1," * 100 + b"a\n" + b"0," * 100 + b"b\n") * 200_000)
    assert "--stream" in refusal("train", path, **limited(resource.RLIMIT_AS, 250 << 20))
