"""Tagging and segmenting files."""

import gzip
import json
import random

import pytest

from support import EXAMPLES, ROOT, fields, plain_build_only, refusal, run, shared

ORDERS = EXAMPLES / "orders.conll"
TEXT = ORDERS.read_text()
CONLL_U = (ROOT / "tests" / "fuzz" / "seeds" / "words.conllu").read_text()


@pytest.fixture
def tagger(model):
    run("train", ORDERS, "--sequences", "-o", model)
    return model


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.replace(" ", "\t").encode(),
        TEXT.replace(" ", "   ").replace("\n", " \r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        b"\xef\xbb\xbf-DOCSTART- O\n\n"
        + TEXT.replace("\n\n", "\n \n\n# id = 7\n").encode().strip(),
        gzip.compress(TEXT.encode()),
    ],
    ids=["tabs", "blanks and CRLF", "CR", "remarks", "gzip"],
)
def test_a_file_as_people_save_it(saved, tagger, write, tmp_path):
    run("train", write(saved), "--sequences", "-o", tmp_path / "other.json")
    assert (tmp_path / "other.json").read_text() == tagger.read_text()


def test_predict_fills_in_the_inputs_own_format(tagger, write):
    assert run("predict", tagger, ORDERS).stdout == TEXT
    tagged = "We\tO\nneed\tO\nhoney\tB-ITEM\n\n"
    for given in (
        "We need honey",
        "We|need|honey|",
        "We\t_|need\t_|honey\t_|",
        "We\tO|need\tO|honey\tO|",
    ):
        assert run("predict", tagger, write(given)).stdout == tagged
    assert fields("predict", tagger, write("We need honey"))["predictions"] == [
        ["O", "O", "B-ITEM"]
    ]


def test_many_chunks_keep_their_order_and_lines(tagger, write):
    text = (TEXT + "\n") * 200
    for threads in 1, 3:
        assert run("predict", tagger, write(text.encode()), "--threads", threads).stdout == text
    ragged = write((text + "one two three\n").encode())
    assert f"line {text.count(chr(10)) + 1}: it has 3 column" in refusal("eval", tagger, ragged)


@pytest.mark.parametrize(("label", "field"), [((), 3), (("--label", "xpos"), 4)])
def test_conll_u_keeps_all_but_its_tags(label, field, write, model):
    assert (
        fields("train", write(CONLL_U.encode()), "--sequences", *label, "-o", model)["tokens"] == 3
    )
    lines = [line.split("\t") for line in CONLL_U.split("\n")]
    blank = ["\t".join("_" if k == field else f for k, f in enumerate(line)) for line in lines]
    assert run("predict", model, write("\n".join(blank).encode())).stdout == CONLL_U


def test_further_columns_are_features_and_a_hash_is_a_word(write, model):
    dice = random.Random(1)
    marks = [dice.choice("ab") for _ in range(200)]
    path = write(
        "|".join(f"# {mark} {mark.upper()}" + "|" * (k % 5 == 4) for k, mark in enumerate(marks))
    )
    assert fields("train", path, "--sequences", "--cv", 4, "-o", model)["cv_accuracy"] == 1
    assert run("predict", model, write("# a|# b")).stdout == "# a A\n# b B\n"
    assert "the model needs 2" in refusal("predict", model, write("a|b"))


def test_segmenting(write, model):
    trained = fields("train", EXAMPLES / "spaced.txt", "--segments", "--cv", 3, "-o", model)
    assert trained["cv_span_f1"] > 0.95
    path = write("老师今天买新电脑。||我们喜 欢书。")
    assert run("predict", model, path).stdout == "老师 今天 买 新 电脑 。\n\n我们 喜 欢 书 。\n"
    assert fields("eval", model, write("老师 今天 买 新电脑 。"))["span_f1"] == pytest.approx(
        8 / 11
    )


def test_an_explanation_names_the_features_behind_each_tag(tagger):
    tokens = fields("explain", tagger, EXAMPLES / "new-orders.txt")["tokens"]
    predicted = fields("predict", tagger, EXAMPLES / "new-orders.txt")["predictions"][0]
    assert [token["prediction"] for token in tokens] == predicted
    city = {part["feature"]: part["contribution"] for part in tokens[8]["contributions"]}
    assert (city["lower[-1]=to"] > 0, sum(city.values())) == (True, tokens[8]["score"])


@pytest.mark.parametrize(
    ("content", "option", "cause"),
    [
        ("a O|b O|c d O|e X", "--sequences", "line 3: it has 3 column"),
        ("a O|b|c X|d O", "--sequences", "line 2: it has 1 column"),
        ("age,home,y|1,own,no|2,rent,yes", "--sequences", "line 1: this looks like a table"),
        ("x y label|1 2 no|3 4 yes|5 6 no", "--sequences", "line 1: this looks like a table"),
        ("a|b||c", "--sequences", "line 1: it has one column"),
        ("a O|b O", "--sequences", "every token"),
        (b"a O\n\ncaf\xe9 X\n", "--sequences", "line 3: it is not UTF-8"),
        ("|".join(f"w t{k}|" for k in range(1100)), "--sequences", "over 1024 different tags"),
        ("我们喜欢书|他买书", "--segments", "no blanks"),
        ("| |", "--segments", "no tokens"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file(content, option, cause, write):
    assert cause in refusal("train", write(content), option)


def test_options_of_tables_are_refused(tagger):
    assert "--bands" in refusal("train", ORDERS, "--sequences", "--bands", status=2)
    assert "--reasons" in refusal("predict", tagger, ORDERS, "--reasons", 1, status=2)


@pytest.mark.parametrize("field", ["weights", "transitions", "tags"])
def test_a_damaged_tagger(field, tagger):
    stored = json.loads(tagger.read_text())
    tagger.write_text(json.dumps(stored | {field: stored[field][:-1]}))
    assert "model.json" in refusal("predict", tagger, ORDERS)


def test_stored_taggers_give_their_tags(write):
    stored = ROOT / "tests" / "stored"
    assert run("predict", stored / "tagger-2.json", ORDERS).stdout == TEXT
    assert (
        run("predict", stored / "segmenter-2.json", write("他也买书。")).stdout
        == "他 也 买 书 。\n"
    )


# The last figure is that of CRFsuite's CRF, with a template made for the task.
@plain_build_only
@pytest.mark.parametrize(
    ("name", "options", "least"),
    [
        ("conll2000-{}.txt.gz", ["--sequences"], 93.9),
        ("ewt-{}.conllu.gz", ["--sequences"], 94.6),
        ("ewt-{}.conllu.gz", ["--sequences", "--label", "xpos"], 94.3),
        ("address-{}.txt", ["--sequences"], 93.0),
        ("gsd-{}.txt", ["--segments"], 84.0),
    ],
)
def test_it_is_as_good_as_a_crf(name, options, least):
    train, test = (shared("text/" + name.format(part)) for part in ("train", "test"))
    result = fields("train", train, *options, "--test", test)
    assert 100 * result.get("test_span_f1", result["test_accuracy"]) >= least


@pytest.mark.parametrize("given", ["We need honey ?", "honey ?", "tea|rice|We need honey ."])
def test_sentences_that_could_be_taken_for_tokens_and_tags(given, tagger, write):
    tagged = fields("predict", tagger, write(given))["predictions"]
    assert list(map(len, tagged)) == [len(line.split()) for line in given.split("|")]


def test_a_last_word_is_not_taken_for_a_tag(write, model):
    run("train", write("Hi UH|. .||Go VB|. ."), "--sequences", "-o", model)
    assert fields("predict", model, write("Hi .|Go ."))["predictions"] == [["UH", "."], ["VB", "."]]
    run("train", write("Hi a UH|. b .||Go a VB|. b ."), "--sequences", "-o", model)
    for subcommand in "predict", "eval":
        assert "none of its tags" in refusal(subcommand, model, write("Go home now"))


def test_numbered_tokens_and_comments_with_tabs(tagger, write, tmp_path):
    numbered = "\n".join(
        "# id 7\tdomain=en\n"
        + "".join(f"{k} {line}\n" for k, line in enumerate(one.splitlines(), 1))
        for one in TEXT.split("\n\n")
    )
    run("train", write(numbered.encode()), "--sequences", "-o", tmp_path / "other.json")
    assert (tmp_path / "other.json").read_text() == tagger.read_text()
    assert run("predict", tagger, write("1 We|2 need|3 honey")).stdout.endswith("3 honey B-ITEM\n")


def test_a_stray_tag_leaves_the_spans(write):
    done = run("train", write("word tag|" + TEXT), "--sequences", "--test", ORDERS, "--json")
    assert "'tag'" in done.stderr
    assert json.loads(done.stdout)["test_span_f1"] == 1


def test_accents_are_composed(write, model):
    run("train", write("Z\u00fcrich B||Zurich O||Zurich O"), "--sequences", "-o", model)
    assert fields("predict", model, write("Zu\u0308rich"))["predictions"] == [["B"]]


def test_what_is_not_segmented_text(write, model):
    assert "table" in refusal("train", ORDERS, "--segments")
    run("train", EXAMPLES / "spaced.txt", "--segments", "-o", model)
    assert "no blanks" in refusal("eval", model, write("老师今天买新电脑。"))
    family = "\U0001f468\u200d\U0001f469\u200d\U0001f467"
    assert family in run("predict", model, write(f"我{family}买书")).stdout


def test_conll_u_whose_tabs_became_blanks(write):
    saved = (write(text.encode()) for text in (CONLL_U, CONLL_U.replace("\t", " ")))
    with_tabs, with_blanks = (fields("train", path, "--sequences")["tags"] for path in saved)
    assert with_blanks == with_tabs
