"""What is printed and saved tells the truth, and destroys nothing."""

import json
import os
import random
import re
import resource
import subprocess

import pytest

from support import EXAMPLES, PROGRAM, fields, plain_build_only, refusal, run, words

POINTS = EXAMPLES / "three-points.csv"


def timestamps(write, start, step, count):
    rows = (f"{start + step * i},{'late' if i > 0.6 * count else 'early'}" for i in range(count))
    return write("|".join(["t,label", *rows])), [start + step * i for i in range(count)]


def test_the_printed_weights_reproduce_the_predictions(write, model):
    path, times = timestamps(write, 1_700_000_000, 3, 200)
    printed = words(run("train", path, "--algorithm", "averaged", "-o", model).stdout)
    expected = [label == "late" for label in fields("predict", model, path)["predictions"]]
    assert 0 < sum(expected) < len(times)
    formula = r"score = (\S+)\*t - (\S+)"
    for text in printed, words(run("separable", path).stdout):
        weight, threshold = map(float, re.search(formula, text).groups())
        assert [weight * t >= threshold for t in times] == expected
    card = re.search(r"threshold of (\S+), .* per unit (\S+)", words(run("explain", model).stdout))
    assert [float(card[2]) * t >= float(card[1]) for t in times] == expected


def test_a_spread_that_weights_cannot_carry_is_refused(write):
    path, _ = timestamps(write, 1_700_000_000_000_000, 1, 20)
    assert "subtract a constant" in refusal("train", path, "--algorithm", "averaged")
    path, _ = timestamps(write, 1_700_000_000_000_000, 1000, 20)
    assert fields("train", path)["training_errors"] == 0


def test_a_missing_number_is_explained_as_missing(write, model):
    run("train", write("a,b,y|1,2,no|2,1,no|8,9,yes|9,8,yes"), "-o", model)
    path = write("a,b|,5")
    entries = fields("explain", model, path)["contributions"]
    assert {entry["feature"]: entry["value"] for entry in entries} == {"a": None, "b": 5}
    assert "a (missing)" in words(run("explain", model, path).stdout)


def test_a_proof_names_the_columns_left_out(write, model):
    path = write("a,b,label|0,0,no|0,1,yes|1,0,yes|1,1,yes")
    assert "Left out 'b'" in words(run("separable", path, "--ignore", "b", "-o", model).stdout)
    assert "Left out 'b'" in words(run("verify", model, path).stdout)
    assert fields("verify", model, path)["left_out"] == ["b"]


def test_only_a_bias_separates(write):
    options = ("--algorithm", "pla", "--no-bias", "--max-epochs")
    said = words(run("train", write("a,y|1,n|2,n|5,p|6,p"), *options, 50).stdout)
    assert "Only a bias separates" in said
    assert "novikoff separable" not in said
    # More passes would have done here.
    said = words(run("train", write("a,b,y|9,8,n|1,1,p"), *options, 1).stdout)
    assert "Only a bias" not in said
    assert "through the origin" in said


def test_the_summary_leads_with_the_data_and_the_quality():
    loans = EXAMPLES / "loans.csv"
    printed = run("train", loans, "--cv", 3, "--test", loans).stdout
    headings = [line[:10].strip() for line in printed.splitlines() if line[0] != " "]
    assert headings[:5] == ["Data", "Label", "Held out", "Test", "Training"]
    assert not re.search("budget|spent|limit", printed)


@pytest.mark.parametrize(
    "redirection", ["/dev/stdout >> log", "/dev/fd/3 3>> log", "/dev/stdout | cat >> log"]
)
def test_a_model_is_appended_to_a_log(redirection, tmp_path):
    (tmp_path / "log").write_text("earlier\n")
    command = f"{PROGRAM} train {POINTS} -o {redirection}"
    subprocess.run(command, shell=True, check=True, cwd=tmp_path, capture_output=True)
    first, rest = (tmp_path / "log").read_text().split("\n", 1)
    assert (first, json.loads(rest)["format"]) == ("earlier", "novikoff-model")


def test_a_dangling_link_is_followed(tmp_path):
    (tmp_path / "models").mkdir()
    (tmp_path / "latest").symlink_to("current")
    (tmp_path / "current").symlink_to("models/new.json")
    run("train", POINTS, "-o", tmp_path / "latest")
    assert (tmp_path / "latest").is_symlink()
    assert fields("eval", tmp_path / "models" / "new.json", POINTS)["errors"] == 0


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_a_file_keeps_its_owner(model):
    model.touch()
    os.chown(model, 1234, 5678)
    run("train", POINTS, "-o", model)
    assert (model.stat().st_uid, model.stat().st_gid) == (1234, 5678)


@pytest.mark.parametrize("index", [2**31, 2**32 + 1])
def test_a_model_with_an_index_past_the_limit(index, write, model):
    path = write("1 1:1|-1 5:1")
    run("train", path, "-o", model)
    model.write_text(json.dumps(json.loads(model.read_text()) | {"indices": [1, index]}))
    assert "not a usable model" in refusal("predict", model, path)


def peak_mb(*arguments):
    """A child of this large process would inherit its peak, so GNU time stands between."""
    command = ["/usr/bin/time", "-f", "%M", PROGRAM, *map(str, arguments), "--threads", "2"]
    return int(subprocess.run(command, capture_output=True, check=True).stderr.split()[-1]) / 1024


@plain_build_only
def test_many_classes_take_little_memory(write, model):
    path = write("|".join(["x,y", *(f"{i % 10_000}.5,c{i % 10_000}" for i in range(30_000))]))
    options = ("--label", "y", "--algorithm", "pla", "--max-updates", 10, "-o", model)
    assert peak_mb("train", path, *options) < 150
    assert peak_mb("eval", model, path, "--json") < 150
    assert peak_mb("predict", model, path) < 150


@plain_build_only
@pytest.mark.parametrize("algorithm", ["scorecard", "averaged"])
def test_streaming_a_million_categories(algorithm, write, model):
    path = write("|".join(["c,y", *(f"k{i // 2},{i // 2 % 2}" for i in range(2_000_000))]))
    peak = peak_mb(
        "train", path, "--stream", "--algorithm", algorithm, "--max-epochs", 1, "-o", model
    )
    assert peak < 200 + model.stat().st_size / 2**20


@plain_build_only
def test_exact_arithmetic_never_aborts_for_lack_of_memory(write):
    draw = random.Random(0)
    rows = [
        [f"{draw.uniform(-9, 9):.6f}e{j % 5 * 45 - 90}" for j in range(200)] for _ in range(250)
    ]
    path = write("|".join(",".join([*row, str(i % 2)]) for i, row in enumerate(rows)))
    # Some of these limits are met inside GMP.
    for megabytes in range(12, 64):

        def cap(limit=megabytes << 20):
            resource.setrlimit(resource.RLIMIT_AS, (limit, limit))

        done = run("separable", path, "--threads", 1, preexec_fn=cap, status=(0, 1, 127))
        if done.returncode == 0 or "in exact arithmetic" in done.stderr:
            break
    assert (done.returncode, done.stderr) == (1, "novikoff: out of memory in exact arithmetic\n")
