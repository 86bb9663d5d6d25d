"""Each part of the page, driven in Chromium."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.support import DATA
from tests.web.support import SET, button, downloaded, dropped, set_text

SLOW = "# Slow\n\n## Slow\n\n```symbolic\nvary a: 2..900\n```\n\n`find integral(x^3 e^(a x), x)`\n"


def test_steps_from_the_keyboard(page):
    page.goto("/")
    expect(page.locator("#problem")).to_be_focused()
    page.keyboard.type(r"\int_0^1 x e^x + ) dx")
    expect(page.locator("#reading mark")).to_have_text(")")
    page.fill("#problem", r"\int_0^1 x e^x \,dx")
    expect(page.locator("#reading math")).to_contain_text("∫")
    page.keyboard.press("Enter")
    outcome = page.locator("#steps .outcome")
    expect(outcome).to_contain_text("by parts")
    expect(outcome.locator(".legend")).to_contain_text("kernel has checked")
    expect(outcome.locator("img")).to_be_visible()
    assert (
        page.evaluate("document.fonts.load('1em \"Latin Modern Math\"').then(f => f.length)") == 1
    )
    button(page, "Copy as LaTeX").click()
    expect(outcome).to_contain_text("Copied.")
    assert r"\begin{align*}" in page.evaluate("navigator.clipboard.readText()")
    assert downloaded(page, "PDF")[:4] == b"%PDF" and downloaded(page, "Word")[:2] == b"PK"
    source = downloaded(page, ".tex")
    assert source.startswith(rb"\documentclass") and b"includegraphics" not in source
    page.reload()
    expect(outcome).to_contain_text("by parts")


def test_examples_and_a_bad_assumption(page):
    page.goto("/")
    outcome = page.locator("#steps .outcome")
    for name, said in (
        ("A variance", "definition"),
        ("A proof by", "Base case"),
        ("A false claim", "Refuted"),
    ):
        page.get_by_role("link", name=name).click()
        expect(outcome).to_contain_text(said)
    page.go_back()
    expect(outcome).to_contain_text("Base case")
    page.fill("#assume", "<img src=x onerror=alert(1)>")
    expect(page.locator("#assume")).to_have_attribute("aria-invalid", "true")
    expect(page.locator("#reading")).to_contain_text("<img src=x")


def test_puzzles(page):
    page.goto("/#puzzles?puzzle=bridge")
    outcome = page.locator("#puzzles .outcome")
    expect(outcome).to_contain_text("7.000076")
    page.get_by_role("link", name="escape").click()
    expect(outcome).to_contain_text("0.284842")
    page.get_by_role("link", name="Monty Hall").click()
    page.get_by_label("Doors").fill("4")
    button(page, "Derive").click()
    expect(outcome).to_contain_text("0.375")
    expect(outcome.locator("img").first).to_be_visible()
    button(page, "Simulate").click()
    expect(page.locator("figcaption")).to_contain_text(
        re.compile(r"After [\d,]{6,} games.* is 0\.3[4-9]")
    )
    page.get_by_label("Doors").fill("1")
    button(page, "Derive").click()
    expect(page.locator("#puzzles .error")).to_contain_text("doors")


def test_notes(page):
    page.goto("/#notes")
    page.fill("#pasted", "Fine: $1 + 1 = 2$.\n\n\\input{secret}\n<b>So</b> $6/36 = 1/5$.")
    button(page, "Check").click()
    mistake = page.locator(".line.mistake")
    expect(mistake).to_have_count(1)
    expect(mistake).to_contain_text(re.compile("4<b>So</b>.*false.*1/6"))
    expect(page.locator("#notes .outcome")).not_to_contain_text("31337")
    dropped(page, "#notes", {"week.md": "# Café\r\n\r\nSo $2^{10} = 1000$.\r\n".encode("utf-16")})
    expect(mistake).to_contain_text("1024")
    expect(page.locator("#pasted")).to_have_value(re.compile("Café"))
    page.set_input_files(
        "#notes-file", {"name": "a.tex", "mimeType": "text/plain", "buffer": b" " * (5 * 2**20 + 1)}
    )
    expect(page.locator("#tray .error")).to_contain_text("limit of 5 MB")


def test_problem_sets(page):
    page.goto("/#sets")
    expect(page.locator("#preview")).to_contain_text("By parts")
    page.fill("#set", SET.replace("vary", "wary"))
    expect(page.locator("#previewing")).to_contain_text("line 6")
    page.fill("#set", SET)
    page.fill("#papers", "2")
    page.reload()
    expect(page.locator("#set")).to_contain_text("vary")
    assert set_text(page) == SET
    page.get_by_label("Key", exact=True).check()
    expect(page.locator("#preview")).to_contain_text("Base case")
    key = json.loads(downloaded(page, "Key for marking"))
    stored = json.loads((DATA / "stored" / "key-1.json").read_text())
    assert {name: key[name] for name in stored} == stored
    starts = {
        "Papers": b"%PDF",
        "Worked key": b"%PDF",
        "Moodle quiz": b"<?xml",
        "Canvas quiz": b"PK",
    }
    assert all(downloaded(page, name).startswith(start) for name, start in starts.items())
    dropped(page, "#marking", {"answers.csv": (DATA / "stored" / "answers.csv").read_bytes()})
    expect(page.locator(".marks")).to_contain_text("Zoë1231?6")
    assert b"Chen,1,2,,0,,2" in downloaded(page, "marks.csv")


def test_long_work_shows_progress_holds_nothing_up_and_is_cancelled(page):
    page.goto("/#sets")
    page.fill("#set", SLOW)
    page.fill("#papers", "800")
    button(page, "Papers").click()
    expect(page.locator("#tray")).to_contain_text(re.compile(r"Solving: \d+ of 800"))
    page.get_by_role("link", name="Steps").click()
    page.get_by_role("link", name="A derivative").click()
    expect(page.locator("#steps .outcome")).to_contain_text("product rule")
    page.get_by_role("link", name="Problem sets").click()
    page.locator("#tray button").click()
    expect(page.locator("#tray")).to_contain_text("Slow-papers.pdf was cancelled.")


def test_nothing_overflows_a_narrow_screen_and_the_looks_are_kept(page):
    page.set_viewport_size({"width": 360, "height": 700})
    parts = ("steps?problem=Var(X)&assume=X~Poisson(a)", "puzzles?puzzle=bridge", "sets")
    for part in parts:
        page.goto(f"/#{part}")
        expect(page.locator("section:visible .symbolic").first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, part
    button(page, "Dark").click()
    page.reload()
    expect(button(page, "Dark")).to_have_attribute("aria-pressed", "true")


@pytest.mark.parametrize(
    "working", ["x^2 = -4\nno solution", "x + x = 2x\nall x", "sqrt(2)\n≈ 1.41", "3x = 1\nx ≈ 0.33"]
)
def test_working_is_not_misquoted(page, working):
    page.goto("/#working")
    page.fill("#lines", working)
    expect(page.locator("#working code")).to_have_text(working.splitlines()[-1])


def test_working_is_marked_as_it_is_typed(page):
    page.goto("/#working")
    expect(page.locator("#lines")).to_be_focused()
    page.keyboard.type("2x + 3 = 7\n2x = 10\nx = 5\n<b>")
    expect(page.locator("#working .status")).to_have_text(
        ["✓ right", "✗ wrong", "✓ right", "unclear"]
    )
    expect(page.locator("#working .mistake")).to_contain_text("A sign was not changed")
    expect(page.locator("#working code")).to_have_text("<b>")
