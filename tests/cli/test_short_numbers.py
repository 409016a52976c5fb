"""Short decimals are read by vector code. With an exponent they take the plain way."""

import random

import pytest

from support import refusal, run


def number(draw):
    digits = draw.choice([0, 1, 2, 4, 4, 5, 9, 13, 17])
    return f"{draw.gauss(0, 10 ** draw.randrange(4)):.{digits}f}"


def table(separators, end, mark="."):
    def spell(draw, suffix):
        cells = [(number(draw) + suffix).replace(".", mark) for _ in range(12)]
        cells[3] = draw.choice(["a", "b", "17"])
        cells[7] = draw.choice([cells[7]] * 20 + ["NA"])
        return "".join(cell + draw.choice(separators) for cell in cells) + draw.choice("01") + end

    return spell


def libsvm(draw, suffix):
    indices = draw.sample([*range(30), 123456789, 2147483647], draw.randrange(12))
    entries = [
        f"{draw.choice([' '] * 9 + ['  ', chr(9), ' qid:3 '])}{index}:{number(draw)}{suffix}"
        for index in (indices if draw.random() < 0.1 else sorted(indices))
    ]
    return draw.choice(["+1", "-1"]) + "".join(entries) + draw.choice(["\n", "\r\n", " \n", "#5\n"])


FORMATS = {
    "commas": table([","], "\n"),
    "padded": table([","] * 9 + [", ", " ,"], "\r\n"),
    "tabs": table(["\t"], "\n"),
    "blanks": table([" "] * 9 + ["  ", "\t"], " \n"),
    "decimal commas": table([";"], "\n", mark=","),
    "libsvm": libsvm,
}


@pytest.mark.parametrize("name", FORMATS)
def test_both_ways_give_the_same_model(name, write, model):
    models = []
    for suffix in ("", "e0"):
        draw = random.Random(1)
        text = "".join(FORMATS[name](draw, suffix) for _ in range(4000))
        run("train", write(text.encode()), "--algorithm", "pla", "--max-epochs", 2, "-o", model)
        models.append(model.read_text())
    assert models[0] == models[1]


@pytest.mark.parametrize(
    "entry", ["7.0:1", "-7:1", "2147483648:1", "7:1.2.3", "7:-", "7:.", "7:1:2", "7:", ":1", "6:2"]
)
def test_a_bad_entry_among_short_ones(entry, write):
    good = "1 1:2 6:3.5 9:1|-1 2:1 6:1|" * 40
    assert "line 81, token" in refusal("train", write(f"{good}1 1:2 6:3 {entry} 9:1|{good}"))


def test_a_trailing_blank_is_not_a_cell(write):
    good = "1 2.5 3 0|4 5 6.5 1|" * 40
    assert "line 81: the row has 3 cell(s)" in refusal("train", write(f"{good}1 2 3 |{good}"))
