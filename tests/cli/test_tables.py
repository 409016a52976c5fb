"""A table as people save it gives the clean table's model, or a message that names the cause."""

import bz2
import gzip
import lzma
import random
import subprocess
import unicodedata

import pytest

from support import AVERAGED, EXAMPLES, fields, refusal, run

ROWS = [
    ["age", "income", "town", "approved"],
    ["25", "1200.5", "São Paulo", "no"],
    ["47", "5300", "Oslo", "yes"],
    ["33", "2100.25", "Oslo", "no"],
    ["58", "-6400", "São Paulo", "yes"],
    ["41", "4100.75", "Bern", "yes"],
    ["29", "900", "Bern", "no"],
]


def table(separator=",", end="\n", cell=str, rows=ROWS):
    return "".join(separator.join(map(cell, row)) + end for row in rows)


def quoted(cell):
    return f'"{cell}"' if " " in cell or "," in cell else cell


def numbers_as(spell):
    return lambda cell: spell(float(cell)) if cell[-1].isdigit() else cell


def german(number):
    return f"{number:,.2f}".translate(str.maketrans(",.", ".,"))


def learned(path, *options, **keywords):
    result = fields("train", path, *options, **keywords)
    return result["rows"], result["weights"], result["bias"]


CLEAN = table()
TWINS = {
    "semicolons": table(";"),
    "tabs": table("\t"),
    "bars": table("|"),
    "runs of spaces": table("   ", cell=quoted),
    "spaces and tabs": table(" \t ", cell=quoted),
    "space after the separator": table(", "),
    "all quoted": table(cell='"{}"'.format),
    "quoted line end and quote": CLEAN.replace("Oslo", '"Os,""lo\nN"'),
    "no header": table(rows=ROWS[1:]),
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": table(end="\r\n"),
    "CR": table(end="\r"),
    "no last line end": CLEAN[:-1],
    "blank rows": "\n" + table(end="\n\n  \n"),
    "separator-only rows": table(end="\n,,,\n"),
    "trailing separator": table(end=",\n"),
    "title": "Loans, first quarter\nexported by the branch\n\n" + CLEAN,
    "padded title": "Loans,,,\nExported:,2024-01-01,,\n,,,\n" + CLEAN,
    "title and no header": "Loans\n" + table(rows=ROWS[1:]),
    "sep line": "sep=;\n" + table(";"),
    "decimal comma": table(";", cell=lambda cell: cell.replace(".", ",")),
    "decimal comma, quoted": table(cell=lambda cell: quoted(cell.replace(".", ","))),
    "thousands": table(cell=numbers_as(lambda number: quoted(f"{number:,.2f}"))),
    "German thousands": table(";", cell=numbers_as(german)),
    "French thousands": table(";", cell=numbers_as(lambda n: german(n).replace(".", "\u202f"))),
    "Swiss thousands": table(";", cell=numbers_as(lambda n: f"{n:,.2f}".replace(",", "'"))),
    "currency": table(cell=numbers_as(lambda n: f"${n}" if n > 0 else f"(${-n})")),
    "exponents and signs": table(cell=numbers_as("{:+.8E}".format)),
    "minus sign": CLEAN.replace("-", "\u2212"),
    "full-width digits": CLEAN.translate({48 + k: 0xFF10 + k for k in range(10)}),
    "Arabic digits": CLEAN.translate({48 + k: 0x660 + k for k in range(10)}),
    "letter case": CLEAN.replace("yes", " YES ", 1).replace("Oslo", "OSLO", 1),
    "decomposed accents": CLEAN.replace("ã", unicodedata.normalize("NFD", "ã"), 1),
    "number labels": CLEAN.replace("yes", "+1", 1)
    .replace("yes", "1.0", 1)
    .replace("yes", "1")
    .replace("no", "0"),
    "a final full stop": CLEAN.replace("Oslo", "Oslo.", 1),
    "doubled tabs": table("\t").replace("\t", "\t\t", 5).replace("São Paulo", "Rome"),
    "comments": "# all our loans\n" + table(" ", "\n# a note on it\n", cell=quoted, rows=ROWS[1:]),
    "NumPy's header": "# " + table(" ", cell=quoted),
    "R's row names": table(
        " ", cell=quoted, rows=[ROWS[0], *([f'"{7 * i}"', *r] for i, r in enumerate(ROWS[1:]))]
    ),
    "row names, no heading": table(rows=[ROWS[0], *([i + 1, *r] for i, r in enumerate(ROWS[1:]))]),
    "years as names": CLEAN.replace("age,income,town", "2019,90000,town"),
    "row numbers": "".join(f"{i or ''},{line}\n" for i, line in enumerate(CLEAN.splitlines())),
}


@pytest.mark.parametrize("name", TWINS)
def test_twins(name, write, model):
    clean, twin = write(CLEAN.encode()), write(TWINS[name].encode())
    assert learned(twin, "-o", model) == learned(clean)
    assert fields("eval", model, twin)["loss"] == fields("train", clean)["loss"]


@pytest.mark.parametrize("packer", ["gz", "bz2", "xz", "zst"])
def test_compressed_files_and_pipes(packer, write):
    def zstd(data):
        return subprocess.run(["zstd"], input=data, capture_output=True, check=True).stdout

    pack = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd}[packer]
    loans = (EXAMPLES / "loans.csv").read_bytes()
    expected = learned("-", input=loans)
    assert learned(write(pack(loans))) == learned("-", input=pack(loans)) == expected
    assert "cut short" in refusal("train", write(pack(loans)[:-400]))


@pytest.mark.parametrize(
    ("encoding", "word"),
    [("gbk", "北京"), ("big5", "台北"), ("cp1252", "Zürich"), ("utf-16", "Zürich")],
)
def test_encodings(encoding, word, write):
    text = CLEAN.replace("São Paulo", word)
    path = write(text.encode(encoding))
    assert "--encoding" in refusal("train", path)
    assert fields("train", path, "--encoding", encoding) == fields("train", write(text.encode()))


def test_decimal_commas_without_a_header(write):
    result = fields("train", write("1,5;2;0|1,5;-2;1"), "--algorithm", "pla", "--trace")
    assert result["trace"][0]["weights"] == [-1.5, -2]


def test_ambiguous_numbers(write):
    path = write("a;b;label|1.234;2;x|5.678;3;y")
    message = refusal("train", path)
    assert "line 2, column 1" in message
    assert "--decimal" in message
    for mark, value in (("point", 1.234), ("comma", 1234)):
        result = fields("train", path, "--algorithm", "pla", "--max-updates", 1, "--decimal", mark)
        assert result["weights"][0] == -value


@pytest.mark.parametrize("gap", ["", "?", "NA", "n/a", "NaN"])
def test_missing_values(gap, write):
    holes = write(f"a,b,label|1,u,no|{gap},v,yes|5,{gap},yes|3,u,no")
    filled = write("a,b,label|1,u,no|3,v,yes|5,w,yes|3,u,no")
    assert learned(holes, *AVERAGED) == learned(filled, *AVERAGED)
    assert learned(holes) == learned(write("a,b,label|1,u,no|,v,yes|5,,yes|3,u,no"))
    assert "2 missing value" in run("train", holes).stderr


def test_few_numbers_and_a_word_are_categories(write):
    result = fields("train", write("children,label|0,a|1,a|2,b|3+,b|1.0,a"))
    assert result["feature_names"] == ["children=0", "children=1", "children=2", "children=3+"]


def many_rows(count=40):
    return [f"{i * 1.5},{i * 7 % 31},{'ab'[i % 2]}" for i in range(count)]


@pytest.mark.parametrize("stray", ["12o", "#DIV/0!", "inf", "1e999"])
@pytest.mark.parametrize("row", [0, 17])
def test_a_stray_word_among_numbers(stray, row, write):
    rows = many_rows()
    rows[row] = f"3,{stray},a"
    message = refusal("train", write("|".join(["x,z,label", *rows]), "stray.csv"))
    assert f"stray.csv, line {row + 2}, column 2 ('z'): '{stray}'" in message


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x,z,label|kg,cm,class|1,1,a|2,1,b|1,2,a|2,2,b", "line 2, column 1 ('x'): 'kg'"),
        ("name,x,label|p,1,0|q,2,1|r,3,1|Total,6,2", "line 5, column 1 ('name'): 'Total'"),
        ("x,z,label|1,2,a|3,b|4,5,b", "line 3: the row has 2"),
        ("x,z,label|1,2,a|3,4,5,b|4,5,b", "line 3: the row has 4"),
        ("1,a|3,4,b|4,5,b|5,6,a", "line 1: the row has 2"),
        ("x,label|1,2,a|3,4,b|4,5,b", "line 1: the header has 2"),
        ("x,kind|1,a|2,|3,b", "line 3, column 2 ('kind'): the label is missing"),
        ('x,label|1,a|2,"b|3,b', "line 3: a quote opens"),
        ("x,label|5%,a|7,b", "line 2, column 1 ('x'): '5%'"),
        ("x,y|-,0|-,0|-,0|-,1|55.6,1|47.1,0|61.2,1", "line 2, column 1 ('x'): '-'"),
        ("w,buy|12kg,yes|15kg,no|13kg,yes|19kg,no", "line 2, column 1 ('w'): '12kg'"),
        ("w,buy|USD 12,yes|USD 15,no|USD 13,yes|USD 19,no", "'USD 12'"),
        ("x1,x2,y|(3,3),1|(4,3),1|(1,1),-1", "line 2, column 1 ('x1'): '(3'"),
        ("c,s,y|red,S,yes|blue,M,no|c,s,y|red,M,yes", "line 4: the header is repeated"),
        ("x,y|" + "1,1|2,0|" * 6 + "18,6", "line 14, column 2 ('y'): '6' marks a row of totals"),
        ("x,y|1,yes|2,no|3,yes.", "line 4: the label 'yes.'"),
        ("x,y|1,1|2,0|3,#DIV/0!", "line 4: the label '#DIV/0!'"),
        ("1.5 2 about 1|2.5 3 -1|0.5 1 1|2 2 1", "line 1: the row has 4"),
        ("a b|1.5 2 1|2.5 3 -1|0.5 1 1", "line 1: the header has 2"),
        ("1 1:1,5|-1 1:1", "line 1, token '1:1,5'"),
        ('{"x": 1, "y": 2}', "JSON"),
        ("x,label", "no rows"),
        ("", "no rows"),
        (b"", "no rows"),
        ("x,label|1,yes|2,Yes", "only one class"),
        ("1|2|3", "only one column"),
        (b"PK\x03\x04\x14\x00\x00\x00", "damaged or cut short"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "binary"),
    ],
)
def test_faults(text, cause, write, model):
    model.write_text("the old model")
    assert cause in refusal("train", write(text), "-o", model)
    assert model.read_text() == "the old model"


def test_a_last_column_of_measurements(write):
    rows = [f"{'ab'[i % 2]},{i},{i * 1.5}" for i in range(40)]
    message = refusal("train", write("|".join(["kind,x,price", *rows])))
    assert "--label" in message
    assert "look like labels: column 1 ('kind')" in message


def test_ids_dates_and_free_text_are_left_out(write, model):
    rows = [
        f"{900 + i},K{i}x,{i + 1:02}/03/2024,this is note {i % 15} of many,{7000 + i // 2},{i % 2}"
        for i in range(28)
    ]
    path = write("|".join(["customer_id,code,day,note,batch,label", *rows]))
    assert run("train", path, "-o", model).stderr.count("left out") == 4
    assert fields("train", path, *AVERAGED)["feature_names"] == ["batch"]
    assert run("predict", model, path).stdout.startswith(
        "customer_id,label,score,distance,probability\n900,"
    )


@pytest.mark.parametrize(
    ("labels", "positive"),
    [("no yes", "yes"), ("TRUE unknown", "TRUE"), ("- +", "+"), ("10 9", "10"), ("cat dog", "dog")],
)
def test_the_positive_class_does_not_depend_on_row_order(labels, positive, write):
    for first, second in (labels.split(), labels.split()[::-1]):
        assert fields("train", write(f"x,label|1,{first}|2,{second}"))["positive"] == positive


def test_column_options(write, model):
    path = write("Kind,zip,w,x|a,10,1,1|b,20,2,2|c,10,0,3|a,20,1,4")
    options = ("--label", "KIND", "--categorical", "zip", "--weight", "3", "--positive", "a")
    result = fields("train", path, *options, *AVERAGED, "-o", model)
    assert (result["feature_names"], result["classes"]) == (
        ["zip=10", "zip=20", "x"],
        ["not a", "a"],
    )
    assert fields("eval", model, path)["rows"] == 4
    assert fields("train", path, "--label", 1, "--ignore", "zip,3", *AVERAGED)["feature_names"] == [
        "x"
    ]
    assert "'Kind', 'zip'" in refusal("train", path, "--label", "nothing")


def test_a_large_file_does_not_depend_on_the_threads(write):
    dice = random.Random(1)
    rows = [
        f'R{i},{dice.random():.4f},"c{dice.randrange(3000)}\r\nx",{dice.randrange(4)},{i % 2}\r\n'
        for i in range(120_000)
    ]
    rows[-5] = "R,0.5,c1,3+,1\r\n"
    text = "ref,x,shop,children,label\r\n" + "".join(rows)
    path = write(text.encode())
    one = fields("train", path, "--max-epochs", 1, "--threads", 1)
    categories = [name for name in one["feature_names"] if not name.startswith("x@")]
    assert (one["rows"], one["left_out"], len(categories)) == (120_000, ["ref"], 3001 + 5)
    assert fields("train", path, "--max-epochs", 1, "--threads", 4) == one
    assert "line 240001:" in refusal(
        "train", write((text + "1,2\r\n" + text).encode()), "--threads", 4
    )


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("sunny,hot,high,no|rain,mild,normal,yes|overcast,cool,normal,yes|rain,cool,normal,no", 4),
        ("red,small,yes|blue,big,no|green,big,yes", 3),
        ("smoker,cancer|smoker,yes|non-smoker,no|smoker,yes|non-smoker,no", 4),
        ("A,B,C|A,B,yes|B,C,no|C,A,yes|A,A,no", 4),
        ("colour,buys|red,yes|blue,no", 2),
        ("2019,2020,churn|10,12,yes|11,20,no|12,13,yes|15,30,no", 4),
        ("age,2020,churn|10,12,yes|11,20,no|12,13,yes|15,30,no", 4),
        ("0,1,2|1.5,2.5,0|3.5,1.2,1|0.3,2.2,0|4.1,0.5,1", 4),
        ("1,2,a|3,4,b|5,1,b", 3),
        ("0,1,1|1,0,1|0,0,0|1,1,0", 4),
        ("0,0,0|0,1,1|1,0,1|1,1,1", 4),
        ("1,2,3|4,5,7|6,1,7|3,3,7", 4),
    ],
)
def test_headers_that_are_hard_to_tell(text, rows, write):
    result = fields("train", write(text))
    assert (result["rows"], len(result["classes"])) == (rows, 2)


def test_categories_that_resemble_dates_or_ids_are_kept(write):
    rows = [
        "Married 1-2,16:9,0,2010-01,a",
        "Married 3-4,4:3,1,2010-02,b",
        "Married 1-2,4:3,1,2010-03,a",
    ]
    assert fields("train", write("|".join(["s,screen,has_id,month,y", *rows])))["left_out"] == [
        "month"
    ]
