"""Tables that could be read wrongly in silence: each gets the right value, or a message."""

import bz2
import gzip
import json
import lzma
import random
import re
import subprocess

import pytest

from support import AVERAGED, fields, refusal, run


def table(header, rows, shuffled=False):
    rows = [",".join(map(str, row)) for row in rows]
    if shuffled:
        random.Random(1).shuffle(rows)
    return "|".join([header, *rows])


def features(path, *options):
    return fields("train", path, *AVERAGED, *options)["feature_names"]


# A column is misjudged.


@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize(
    ("name", "count", "value"),
    [
        ("idx", 12, lambda i, _: i + 1),
        ("S.No", 40, lambda i, _: i + 1),
        ("RowNumber", 300, lambda i, _: i),
        ("客户编号", 300, lambda i, _: 100_001 + i),
        ("k", 300, lambda i, _: 100_001 + i),
        ("SK_ID_CURR", 300, lambda i, draw: 100_002 + 3 * i + draw.randrange(3)),
        ("applicant", 30_000, lambda i, draw: 100_002 + 3 * i + draw.randrange(3)),
        ("S.No", 300, lambda i, _: "" if i == 7 else i + 1),
        ("RowNumber", 300, lambda i, _: i - (i % 60 == 1)),
        ("account_no", 300, lambda _, draw: draw.randrange(10**9, 10**10)),
    ],
)
def test_a_column_that_numbers_the_rows_is_an_id(name, count, value, shuffled, write, model):
    draw = random.Random(0)
    rows = [(draw.randrange(5), value(i, draw), int(2 * i < count)) for i in range(count)]
    path = write(table(f"x,{name},y", rows, shuffled))
    assert f"left out column 2 ('{name}'): an ID" in run("train", path, "-o", model).stderr
    assert run("predict", model, path).stdout.startswith(f"{name},label,")
    assert fields("separable", path)["separable"] is False
    assert features(path, "--stream") == ["x"]
    assert features(path, "--numeric", name) == ["x", name]


@pytest.mark.parametrize(
    ("count", "value"),
    [
        (4, lambda i, _: i + 1),
        (300, lambda i, _: 5 * i),
        (300, lambda _, draw: draw.randrange(10**7)),
        (30_000, lambda _, draw: draw.randrange(10**6)),
        (30_000, lambda _, draw: draw.randrange(10**12)),
        (300, lambda i, _: i / 2),
        (43, lambda i, _: 18 + i),
        (30, lambda i, _: 1990 + i),
    ],
)
def test_a_measurement_is_no_id(count, value, write):
    draw = random.Random(0)
    rows = [(value(i, draw), draw.randrange(5), i % 2) for i in range(count)]
    assert features(write(table("amount,x,y", rows))) == ["amount", "x"]


def test_a_tables_only_feature_is_kept(write):
    assert fields("train", write(table("x,y", [(i, i > 20) for i in range(40)])))["rows"] == 40


@pytest.mark.parametrize("late", [0, 3000])
def test_leading_zeros_make_codes(late, write, model):
    rows = [(30003, 1, 1), (40004, 2, 0)] * (late + 2) + [("01001", 1, 1), ("02002", 2, 0)] * 2
    path = write(table("zip,x,y", rows))
    assert features(path, "-o", model) == [
        *(f"zip={code}" for code in ("01001", "02002", "30003", "40004")),
        "x",
    ]
    scores = fields("predict", model, write("zip,x|01001,1|1001,1|1001.0,1"))["scores"]
    assert len(set(scores)) == 1
    assert features(path, "--numeric", "zip") == ["zip", "x"]


def test_one_padded_number_among_many_is_a_number(write):
    rows = [(i % 120, i % 2) for i in range(200)]
    padded, clean = (write(table("age,y", [*rows, (cell, 1)])) for cell in ("05", "5"))
    assert fields("train", padded)["weights"] == fields("train", clean)["weights"]


def test_masked_codes_are_categories(write):
    rows = [(f"{940 + i % 30}xx", i % 2) for i in range(300)]
    assert features(write(table("zip,y", rows)))[:2] == ["zip=940xx", "zip=941xx"]


@pytest.mark.parametrize("count", [12, 400])
def test_ticket_numbers_are_an_id(count, write):
    draw = random.Random(0)
    prefixes = ["PC ", "", "", "A/5 ", "", ""]
    rows = [(f"{prefixes[i % 6]}{draw.randrange(10**5)}", i % 3, i % 2) for i in range(count)]
    assert features(write(table("ticket,x,y", rows))) == ["x"]


@pytest.mark.parametrize("share", [0.1, 0.7])
def test_placeholders_among_numbers_are_named(share, write, model):
    draw = random.Random(0)
    words = ["ND", "<0.1", "not tested"]
    cells = [draw.choice(words) if draw.random() < share else i / 8 for i in range(200)]
    path = write(table("level,y", [(cell, i % 2) for i, cell in enumerate(cells)]))
    message = refusal("train", path)
    assert all(f"'{word}'" in message for word in words)
    assert "--missing" in message
    clean = write(table("level,y", [("" if c in words else c, i % 2) for i, c in enumerate(cells)]))
    given = fields("train", path, "--missing", ",".join(words), "-o", model)
    assert given["weights"] == fields("train", clean)["weights"]
    assert fields("predict", model, path)["scores"] == fields("predict", model, clean)["scores"]


def test_a_number_may_stand_for_missing(write, model):
    path = write("x,c,y|1,a,0|-9999,-9999,0|3,b,1|-9999.0,a,1|8,b,1|2,a,-9999")
    clean = write("x,c,y|1,a,0|,,0|3,b,1|,a,1|8,b,1")
    given = fields("train", path, "--missing", "-9999", "--label", "y", "-o", model)
    assert given["weights"] == fields("train", clean)["weights"]
    assert fields("predict", model, path)["scores"][:5] == fields("predict", model, clean)["scores"]
    assert json.loads(model.read_text())["version"] == 2


@pytest.mark.parametrize("options", [(), ("--stream", "--order", "cyclic")])
def test_categories_that_repeat_late_are_kept(options, write, model):
    shops = 130_000
    rows = (f"shop {i % shops},{int(i % shops % 3 == 0)}" for i in range(3 * shops))
    path = write("|".join(["shop,y", *rows]))
    result = fields("train", "-", *options, "-o", model, input=path.read_bytes())
    assert (len(result["feature_names"]), result["training_errors"]) == (shops, 0)
    assert fields("eval", model, path)["errors"] == 0


def test_words_that_never_repeat_are_an_id_however_many(write):
    rows = (f"name {i},{i % 3},{i % 2}" for i in range(150_000))
    assert features(write("|".join(["who,x,y", *rows]))) == ["x"]


@pytest.mark.parametrize("options", [(), ("--ignore", "rating")])
def test_the_word_average_alone_makes_no_row_of_totals(options, write):
    rows = "x,rating,y|1,poor,no|2,good,no|8,good,yes|7,poor,yes|"
    assert fields("train", write(rows + "9,average,yes"), *options)["rows"] == 5
    assert "row of totals" in refusal("train", write(rows + "4.5,Average,yes"), *options)
    assert "row of totals" in refusal("train", write(rows + "18,Total,yes"), *options)


# Values are merged or misread.


def test_codes_are_categories_as_spelled(write, model):
    path = write(table("code,y", [("250.1", 0), ("250.10", 1), ("007", 0), ("7", 1)] * 2))
    result = fields("train", path, "--categorical", "code", "-o", model)
    assert result["feature_names"] == ["code=007", "code=7", "code=250.1", "code=250.10"]
    scored = fields("predict", model, write("code|250.1|250.10|007|7|7.0"))
    assert scored["predictions"] == ["0", "1", "0", "1", "1"]
    assert "unseen in training, such as '07'" in run("predict", model, write("code|07")).stderr


def test_spellings_of_a_whole_number_merge_with_a_note(write):
    done = run("train", write("c,y|1,a|1.0,a|+1,a|2,b"), "--categorical", "c", "--json")
    assert json.loads(done.stdout)["feature_names"] == ["c=1", "c=2"]
    assert "'1' and '1.0' in column 1 ('c') are read as one" in done.stderr


def test_long_codes_do_not_collide(write):
    path = write(table("account,y", [(12345678901234567890 + i % 2, i % 2) for i in range(40)]))
    result = fields("train", path)
    assert (len(result["feature_names"]), result["training_errors"]) == (2, 0)


def test_letter_case(write, model):
    done = run("train", write("x,y|1,no|2,No|8,yes|9,YES"), "--json")
    assert json.loads(done.stdout)["classes"] == ["no", "yes"]
    assert "'no' and 'No' in column 2 ('y') are read as one" in done.stderr
    assert features(write("sex,y|M,a|m,a|F,b|f,b")) == ["sex=F", "sex=M"]

    genes = write(table("gene,y", [("AA", 0), ("Aa", 1), ("aa", 0)] * 2))
    letters = write("x,z,y|9,0,A|4,5,a|0,0,B")
    for path in genes, letters, write("gene,y|AABB,0|AaBb,1"):
        assert "--keep-case" in refusal("train", path)
        assert fields("train", path, "--keep-case", "-o", model)["training_errors"] == 0
        assert fields("eval", model, path)["errors"] == 0
    assert features(genes, "--ignore-case") == ["gene=AA"]
    assert fields("train", letters, "--ignore-case")["classes"] == ["A", "B"]


def test_flags_match_however_they_are_written(write, model):
    run("train", write("member,won|True,yes|False,no"), "-o", model)
    done = run("predict", model, write("member|1|0|1.0|no"), "--json")
    assert (json.loads(done.stdout)["predictions"], done.stderr) == (["yes", "no", "yes", "no"], "")


@pytest.mark.parametrize(
    "late", [['"1,5"', '"1,125"'], ['"1,125"', '"1,5"'], ["1.125", '"1,5"'], ['"1,5"', "1.125"]]
)
@pytest.mark.parametrize("gap", [0, 60_000])
def test_a_late_decimal_comma_leaves_no_two_readings(late, gap, write):
    cells = [*[1, 2] * 250, late[0], *[1] * gap, late[1]]
    path = write(table("kg,y", [(cell, i % 2) for i, cell in enumerate(cells)]))
    place = rf"line (502|{len(cells) + 1}), column 1 \('kg'\)"
    assert re.search(place + ": the decimal mark of '1,5'", refusal("train", path))


def test_a_late_decimal_comma_alone_is_read(write):
    rows = [(i % 7, i % 2) for i in range(500)]
    late, clean = (write(table("kg,y", [*rows, (cell, 1)])) for cell in ('"1,5"', "1.5"))
    assert fields("train", late)["weights"] == fields("train", clean)["weights"]


@pytest.mark.parametrize("cell", ["10²", "12.5¹", "3½", "①"])
def test_raised_digits_are_not_digits(cell, write):
    rows = [(i + 0.5, i % 2) for i in range(30)]
    assert f"'{cell}' is not a number" in refusal("train", write(table("x,y", [*rows, (cell, 1)])))


def test_na_as_a_label(write, model):
    path = write("latency,z,region|20,0,EU|25,1,EU|90,0,NA|95,1,NA|50,9,AS")
    for options in (), ("--label", "region"):
        assert "--missing" in refusal("train", path, *options)
    assert fields("train", path, "--missing", "", "-o", model)["classes"] == ["AS", "EU", "NA"]
    assert fields("eval", model, path)["rows"] == 5


def test_damaged_labels(write):
    for text in "1,2,1 # first|2,3,1|8,1,-1 # third|9,2,-1", "1,a#odd one|2,a|8,b|9,b":
        assert "ends in a comment" in refusal("train", write(text))
    minus = fields("train", write("0.9\t1|0.8\t1|0.2\t1-|0.1\t1-"))
    assert (minus["classes"], minus["positive"]) == (["-1", "1"], "1")
    marked = fields("train", write("1,2|\ufeff0,1|1,3|0,0"), "--label", 1)
    assert marked["classes"] == ["0", "1"]


@pytest.mark.parametrize(("encoding", "label"), [("cp1258", "ba"), ("cp1255", "כן")])
def test_a_decoders_last_letter(encoding, label, write):
    path = write(f"x,y\n1,no\n2,{label}".encode(encoding))
    assert label in fields("train", path, "--encoding", encoding)["classes"]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("x,y|9007199254740992,a|9007199254740993,b", ()),
        ("x,y|9007199254740992,a|9007199254740993,b", ("--numeric", "x")),
        ("-1 1:9007199254740992|1 1:9007199254740993", ()),
    ],
)
def test_rounded_whole_numbers_prove_nothing(text, options, write):
    assert "more digits than a double holds" in refusal("separable", write(text), *options)


# Rows are lost, or the wrong ones are used.


def zstd(data):
    return subprocess.check_output(["zstd", "-q"], input=data)


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, zstd])
def test_damaged_compression(pack, write):
    first, second = b"x,y\n1,a\n2,a\n8,b\n", b"9,b\n3,a\n"
    expected = fields("train", write(first + second))["weights"]
    whole = pack(first) + pack(second)
    assert fields("train", write(whole + bytes(9)))["weights"] == expected
    for size in range(len(pack(first)) + 1, len(whole), 5):
        assert "damaged or cut short" in refusal("train", write(whole[:size]))
    for bit in range(0, 8 * len(whole), 13):
        flipped = bytearray(whole)
        flipped[bit // 8] ^= 1 << bit % 8
        done = run("train", write(bytes(flipped)), "--json", status=(0, 1))
        assert done.returncode == 1 or json.loads(done.stdout)["weights"] == expected


@pytest.mark.parametrize("swallowed", [1, 500])
def test_stray_quotes(swallowed, write):
    rows = [["radio", i, "yes" if i % 3 else "no"] for i in range(1000)]
    rows[100][0], rows[100 + swallowed][0] = '"big', 'TV 40"'
    assert "line 102: a quote opens here" in refusal("train", write(table("item,x,y", rows)))


def test_a_cell_of_several_lines_is_no_stray_quote(write):
    text = 'x,note,y|1,"one, two|three, four, five",a|2,"a, b|c, d, e|f, g",b|3,plain,b'
    assert fields("train", write(text), "--ignore", "note")["rows"] == 3


@pytest.mark.parametrize("filler", [0, 80_000])
def test_an_empty_record_keeps_its_place(filler, write, model):
    run("train", write("a,b,label|1,2,no|2,1,no|8,9,yes|9,8,yes"), "-o", model)
    path = write(
        "|".join(["a,b", "1,2", *[",", "1,2"] * filler, ",", "", "9,9", ",", ",", "1,1", ","])
    )
    expected = ["no", *[None, "no"] * filler, None, "yes", None, None, "no"]
    result = fields("predict", model, path)
    assert result["predictions"] == expected
    assert [score is None for score in result["scores"]] == [label is None for label in expected]
    if filler:
        return
    lines = run("predict", model, path).stdout.splitlines()[1:]
    assert [line.split(",")[0] or None for line in lines] == expected
    assert lines[1] == ",,,"
    assert fields("explain", model, path, "--row", 3)["prediction"] == "yes"
    assert "row 2 of" in refusal("explain", model, path, "--row", 2)


def test_rows_that_look_like_comments_are_counted(write):
    done = run("train", write("red 1 a|#a 2 b|red 3 a|#b 8 b|blue 9 b"))
    assert "skipped 2 line(s)" in done.stderr


@pytest.mark.parametrize("options", [(), ("--header", "yes")])
def test_a_row_that_spills_over_does_not_move_the_header(options, write):
    rows = [f"{'spam' if i % 5 == 0 else 'ham'},{i % 7},," for i in range(100)]
    rows[95] = "spam,3,more,words"
    result = fields("train", write("|".join(["label,length,,", *rows])), *options)
    assert (result["rows"], result["label"]) == (100, "label")


def test_rows_without_a_label_are_left_out(write, model):
    path, clean = (
        write("x,c,bad|1,a,0|50,z,|2,b,0|60,a,NA|8,a,1"),
        write("x,c,bad|1,a,0|2,b,0|8,a,1"),
    )
    done = run("train", path, "--label", "bad", "--json", "-o", model)
    assert json.loads(done.stdout)["weights"] == fields("train", clean)["weights"]
    assert "left out 2 row(s)" in done.stderr
    assert fields("eval", model, path)["rows"] == 3


def test_a_last_column_with_gaps_is_not_taken_for_the_label(write):
    rows = [(i % 2, i * 1.5, "ab"[i % 3 == 0], "" if i % 7 == 0 else i % 3) for i in range(40)]
    message = refusal("train", write(table("late,x,kind,children", rows)))
    assert "column 1 ('late')" in message
    assert "column 3 ('kind')" in message
    assert "'x'" not in message
    assert fields("train", write(table("Target,x,kind,children", rows)))["label"] == "Target"


def test_a_doubtful_last_column_gets_a_note(write):
    rows = [("ab"[i % 2], i * 1.5, i % 5) for i in range(40)]
    assert (
        "if it should be column 1 ('kind')" in run("train", write(table("kind,x,n", rows))).stderr
    )


def test_an_id_in_front_of_a_headerless_file(write, model):
    run("train", write("1,2,no|2,1,no|8,9,yes|9,8,yes"), "-o", model)
    for text in "101,1,2|102,9,9|103,1,1", "101,1,7|102,9,7|103,1,7":
        assert "an extra column" in refusal("predict", model, write(text))
    assert fields("predict", model, write("9,9,unknown"))["predictions"] == ["yes"]
    for text in "1,2,no|9,9,?|1,1,", "1,2,0|9,9,0|1,1,0", "1,2|9,9|1,1":
        assert fields("predict", model, write(text))["predictions"] == ["no", "yes", "no"]


def test_several_positive_labels(write, model):
    path = write("x,y|1,paid|2,current|8,late|9,lost")
    result = fields("train", path, "--positive", "late,LOST", "-o", model)
    assert (result["positive"], result["training_errors"]) == ("late or lost", 0)
    assert fields("eval", model, path)["confusion"] == [[2, 0], [0, 2]]
    assert "no class is left" in refusal("train", path, "--positive", "paid,current,late,lost")


def test_thousands_between_tabs_are_not_taken_for_fractions(write):
    path = write("income\ty|60.800\ta|50.200\tb")
    assert "could be 60.8 or 60800" in refusal("train", path)
    clean = fields("train", write("income,y|60800,a|50200,b"))
    assert fields("train", path, "--decimal", "comma")["weights"] == clean["weights"]


def test_readings_and_named_numbers_are_no_ids(write):
    draw = random.Random(0)
    rows = [
        (i % 3, 5000 + 40 * i + draw.randrange(39), draw.randrange(10**6), i % 2)
        for i in range(9000)
    ]
    assert features(write(table("x,odometer,Reynolds number,y", rows))) == [
        "x",
        "odometer",
        "Reynolds number",
    ]


def test_numbers_with_remarks_are_named(write):
    rows = [(f"approx {3000 + 7 * i}" if i % 7 == 1 else 3000 + 7 * i, i % 2) for i in range(200)]
    assert "'approx 3007' is not a number" in refusal("train", write(table("amount,y", rows)))


def test_labels_in_two_spellings_are_one(write):
    path = write("x,y" + "|1,1|2,1.000e+00|8,0.5|9,0.50|3,1e0" * 3)
    assert fields("train", path)["classes"] == ["0.5", "1"]
    assert fields("train", write("x,y|1,1+|2,1-|8,2-|9,1"))["classes"] == ["2-", "1-", "1", "1+"]


@pytest.mark.parametrize(
    "foot", ["Total,15,1||Source: the bank,,", "Max,5,1|Min,1,0", "Mean,3,1|As of May,,"]
)
def test_a_footer_hides_no_totals(foot, write):
    path = write("region,x,bad|n,1,0|s,2,0|n,3,1|s,4,1|n,5,1|" + foot)
    assert "line 7, column 1 ('region')" in refusal("train", path, "--label", "bad")


def test_a_label_found_by_its_name_is_noted(write):
    said = run("train", write("sales,target,met|1,a,no|2,b,no|8,a,yes|9,b,yes")).stderr
    assert "if it should be the last column, 'met'" in said
