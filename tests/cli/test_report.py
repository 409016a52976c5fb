"""The HTML report, in Chromium."""

import re
import shutil

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from support import AVERAGED, EXAMPLES, plain_build_only, run

POINTS = EXAMPLES / "three-points.csv"
LOANS = EXAMPLES / "loans.csv"
XOR = EXAMPLES / "xor.csv"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def show(browser, tmp_path):
    """Opens a command's report. The test fails on any console message or request."""
    complaints = []
    page = browser.new_page(viewport={"width": 375, "height": 800})
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    page.on(
        "request", lambda request: request.is_navigation_request() or complaints.append(request)
    )

    def show(*arguments):
        run(*arguments, "--report", tmp_path / "report.html")
        page.goto((tmp_path / "report.html").as_uri())
        expect(page.get_by_role("img").first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        assert "NaN" not in page.locator("main").inner_html()
        return page

    yield show
    page.close()
    assert complaints == []


def test_stepping_through_the_textbook_example(show):
    page = show("train", POINTS, "--algorithm", "pla")
    state = page.locator("#state")
    page.get_by_role("button", name="Start").click()
    expect(state).to_contain_text("w = (0, 0), b = 0")
    for update, (w, b) in enumerate(
        [(3, 1), (2, 0), (1, -1), (0, -2), (3, -1), (2, -2), (1, -3)], 1
    ):
        page.get_by_role("button", name="Step").click()
        expect(state).to_contain_text(f"Update {update} of 7")
        expect(state).to_contain_text(f"Afterw = ({w}, {w}), b = {b}")
        expect(page.locator("tr[aria-current=true] td").first).to_have_text(str(update))
    expect(page.get_by_text("(R/γ)² = 117 updates. This run made 7.")).to_be_visible()


def test_it_works_by_keyboard(show):
    page = show("train", POINTS, "--algorithm", "dual")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#state")).to_contain_text("Update 1 of 7")
    page.keyboard.press("Space")
    expect(page.get_by_role("button", name="Play")).to_be_focused()
    for key in ["Tab"] * 5 + ["End", "ArrowLeft"]:
        page.keyboard.press(key)
    expect(page.locator("#state")).to_contain_text("α(2, 0, 4)")


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        (("train", LOANS, *AVERAGED, "--cv", 3, "--test", LOANS), "ROC curve"),
        (
            ("train", LOANS, "--algorithm", "pocket", "--max-updates", 500, "--repeat", 20),
            "20 runs",
        ),
        (("train", LOANS, *AVERAGED, "--label", "employment"), "Confusion matrix"),
        (("train", LOANS, *AVERAGED, "--label", "age", "--max-epochs", 1), "flat view"),
        (("train", LOANS, "--kernel", "rbf"), "This is a sample of"),
        (("train", LOANS, "--algorithm", "voted"), "vote of all"),
        (("train", XOR, "--algorithm", "fewest-errors"), "Scorecard"),
        (("train", XOR, "--algorithm", "pla", "--max-epochs", 3), "no boundary to draw"),
        (("train", XOR, *AVERAGED, "--ignore", "x2", "--max-epochs", 3), "one feature"),
        (("separable", POINTS), "γ = 0.471405"),
        (("separable", XOR), "the two diagonals cross"),
        (("separable", LOANS, "--label", "employment"), "Against the rest"),
        (("separable", LOANS, "--budget", 1), "Undecided"),
    ],
)
def test_each_kind_of_page(arguments, text, show):
    page = show(*arguments)
    expect(page.locator("main")).to_contain_text(text)
    expect(page.locator("main")).to_contain_text("rows of the data")
    for slider in page.get_by_role("slider").all():
        for position in ("0", "1", "2"):
            slider.fill(position)


@pytest.mark.parametrize("options", [(), ("--bands",), ("--test", LOANS)])
def test_a_scorecards_page(options, show, tmp_path):
    page = show("train", LOANS, "--threshold", 0.7, *options)
    assert page.locator("h2").all_inner_texts()[1:] == [
        "The scorecard, by importance",
        "Calibration",
        "Choosing the cut-off",
    ]
    expect(page.locator("h1")).to_contain_text("AUC of 0.9")
    expect(page.locator("main")).to_contain_text("left out column 1")
    expect(page.get_by_role("img", name="The points of income")).to_be_visible()
    expect(page.locator("div.card")).to_contain_text(re.compile(r"70\..%, the model's own"))
    page.get_by_role("slider").fill("0")
    expect(page.locator("div.card")).to_contain_text("Recall100.0%")
    assert not re.search(r"A0\d{3}|60800", (tmp_path / "report.html").read_text())


def test_a_scorecards_page_names_no_rare_category(show, write, tmp_path):
    rows = [f"{'abc'[i % 3] if i else 'Zebulon'},{i % 7},{'pqr'[i % 3]}" for i in range(90)]
    expect(show("train", write("|".join(["c,x,y", *rows]))).locator("main")).to_contain_text(
        "(1 other)"
    )
    assert "Zebulon" not in (tmp_path / "report.html").read_text()


def test_hostile_names_stay_text(show, write, model):
    name, label = "</script><img src=x onerror=alert(1)>", "<!--<script>@DATA@"
    path = write(f"{name},b,label|1,2,{label}|3,1,<b>no</b>|4,4,<b>no</b>", "<i>.csv")
    scored = ("eval", model, path)
    for arguments in (
        ("train", path, "-o", model),
        scored,
        ("train", path, *AVERAGED, "-o", model),
        scored,
        ("separable", path),
    ):
        page = show(*arguments)
        expect(page.locator("main")).to_contain_text(name)
        expect(page.locator("main")).to_contain_text(label)
        expect(page.locator("main img, main b, main i, main script")).to_have_count(0)
        assert str(path.parent) not in page.content()


@plain_build_only
def test_a_million_rows_give_a_small_page(show, tmp_path):
    X = np.random.default_rng(1).integers(-99, 99, (1000, 5))
    block = "".join(f"{a},{b},{c},{d},{a + b + e > 0}\n" for a, b, c, d, e in X)
    (tmp_path / "million.csv").write_text(block * 1000)
    expect(show("train", tmp_path / "million.csv", *AVERAGED).locator("main")).to_contain_text(
        "of the 1,000,000 rows"
    )
    assert (tmp_path / "report.html").stat().st_size < 3_000_000


def test_the_scorecard_has_the_digits_that_timestamps_need(show, write):
    times = [1_700_000_000 + 3 * i for i in range(200)]
    path = write("|".join(["t,y", *(f"{t},{int(i > 120)}" for i, t in enumerate(times))]))
    text = show("train", path, "--algorithm", "averaged").locator("main").inner_text()
    threshold = float(re.search(r"threshold of (\S+),", text)[1])
    weight = float(re.search(r"per unit\s+(\S+)", text)[1])
    assert [weight * t >= threshold for t in times] == [i > 120 for i in range(200)]


def test_the_svms_margin_and_the_networks_hidden_lines(show):
    def count(page, kind, command):
        return page.get_by_role("img").first.locator(kind).get_attribute("d").count(command)

    page = show("train", POINTS, "--c", 100)
    assert (count(page, ".margin", "M"), count(page, ".support", "M")) == (2, 2)
    page = show("train", XOR, "--c", 100, "--kernel", "rbf")
    assert count(page, ".band", "M") > 100
    assert count(page, ".support", "M") == 4
    assert count(show("train", XOR, "--hidden", 3), ".hidden", "M") == 3
