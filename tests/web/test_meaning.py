"""The page reads what the teacher meant, and what it says is true."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.support import QUIZ, button, download, visit, work_out


def test_pasted_lines_stay_apart(page):
    page.goto("/#steps?problem=a&assume=a%3D2%0Ab%3D3")
    expect(page.locator("#assume")).to_have_value("a=2; b=3")
    page.evaluate("navigator.clipboard.writeText('a = 2;\\r\\n\\nb = 3\\nc = 4\\n')")
    for part, field in (("Steps", "#assume"), ("Working", "#working-assume")):
        visit(page, part)
        page.fill(field, "")
        page.press(field, "Control+v")
        expect(page.locator(field)).to_have_value("a = 2; b = 3; c = 4")


def test_a_percentage_does_not_hide_a_mistake_in_silence(page):
    page.goto("/#notes")
    outcome = page.locator("#notes .outcome")
    page.fill("#pasted", "% 5% of $1 = 2$\nA 50% chance: $1/2 + 1/2 = 2$.\nA 5\\% of $x$")
    button(page, "Check").click()
    expect(outcome.locator(".undecided")).to_have_text([re.compile(":2: % starts a comment")])
    expect(outcome).not_to_contain_text("dollar signs")
    page.select_option("#markup", "md")
    button(page, "Check").click()
    expect(outcome.locator(".mistake", has_text="chance")).to_be_visible()
    expect(outcome).not_to_contain_text("starts a comment")


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("monty_hall&host=biased", "games where the host opened door 3"),
        ("bridge&players=1", "3.81e-6"),  # on the axis, which has no room for its zeros
    ],
)
def test_a_simulation_says_what_it_shows(page, query, words):
    page.goto(f"/#puzzles?puzzle={query}")
    button(page, "Simulate").click()
    expect(page.locator("#played")).to_contain_text(words)


def test_a_set_is_named_after_its_title(sets):
    sets.fill("#set", QUIZ.replace("# Sums\n", "").replace("vary", "# a comment\nvary"))
    assert download(sets, "The set itself").suggested_filename == "Problem-set.md"
    sets.fill("#set", QUIZ.replace("Sums", "गणित परीक्षा"))
    assert download(sets, "Key for marking").suggested_filename == "गणित-परीक्षा-key.json"


def test_the_warnings_of_a_download_reach_the_page(sets):
    sets.fill("#set", QUIZ.replace("Double", "Double \U00018b00"))  # Khitan, which few fonts have
    for count in (1, 2):
        download(sets, "Papers")
        expect(sets.locator("#tray .notice", has_text="[U+18B00]")).to_have_count(count)
    download(sets, "Key for marking")
    expect(sets.locator("#tray .notice")).to_have_count(2)


def test_two_problems_are_not_run_together(page):
    page.goto("/")
    for lines, words in [
        ("x = 2\ny = 3", "may be separate problems"),
        ("x + y = 3\n\n-x + y = 1", "may be separate problems"),
        ("sin x\ncos x\ntan x", "would run together"),  # the reader's own refusal
    ]:
        work_out(page, lines)
        expect(page.locator("#steps .work")).to_contain_text(words)
        expect(page.locator("#misread")).to_contain_text(words)
    for lines in ("20\n+ 22\n", "\n6 *\n7", "\\[\n\\sum_{k=1}^6\n2k\n\\]"):
        work_out(page, lines)
        expect(page.locator("#steps .result")).to_contain_text("42")


def test_a_title_may_be_written_in_any_way_of_markdown(sets):
    for heading in ("Sums\n====", "# Sums #", "#\tSums", " # Sums"):
        sets.fill("#set", QUIZ.replace("# Sums", heading))
        assert download(sets, "The set itself").suggested_filename == "Sums.md"
        expect(sets).to_have_title("Sums · symbolic")


def test_an_arrow_is_not_shown_as_an_equals_sign(page):
    page.goto("/#working")
    lines = page.locator("#working .line math")
    page.fill("#lines", "2x + 3 = 7\n=> 2x = 4\n==> x = 2")
    expect(lines).to_have_text([re.compile("^[^=]+=[^=]+$")] * 3)
    page.fill("#lines", "1 + 2\n= 3")
    expect(lines).to_have_text(["1+2", "=3"])
    assert lines.last.locator("mo").evaluate("sign => sign instanceof MathMLElement")
