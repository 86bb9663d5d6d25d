"""A notice stays true for as long as it is on show, and the key follows the set through Undo."""

import re

from playwright.sync_api import expect

from tests.web.support import ANSWERS, QUIZ, Held, button, download, dropped, mark_of_ada, visit


def test_a_second_try_takes_away_the_failure_of_that_file_alone(sets):
    sets.select_option("#format", "html")
    sets.fill("#papers", "0")
    for name in ("Papers", "Worked key"):
        button(sets, name).click()
    expect(sets.locator("#tray .error")).to_have_count(2)
    sets.fill("#papers", "1")
    slow = Held(sets, "download")
    button(sets, "Papers").click()
    slow.wait()
    sets.keyboard.press("Escape")
    expect(sets.locator("#tray")).to_contain_text("was cancelled")
    slow.release()
    download(sets, "Papers")
    expect(sets.locator("#tray .notice")).to_have_text([re.compile("Sums-key.html: papers must")])


def test_the_notices_of_a_drop_are_true_and_go_at_the_next(page):
    page.goto("/")
    dropped(page, "html", {"b.md": b""})
    visit(page, "Notes")
    expect(page.locator("#pasted")).to_be_focused()
    expect(page.locator("#tray")).to_contain_text("Steps takes no files")
    dropped(page, "html", {"a.docx": b"PK\0\0", "b.md": b""})
    expect(page.locator("#tray .error")).to_contain_text(["Left out: “b.md”", "read 'a.docx'"])
    dropped(page, "html", {"b.md": b"$2 + 2 = 5$"})
    expect(page.locator("#notes .mistake")).to_be_visible()
    expect(page.locator("#tray")).to_be_empty()


def test_the_key_follows_undo_and_redo_and_a_misfit_is_named(sets):
    sets.select_option("#format", "html")
    download(sets, "Papers")
    sets.fill("#set", QUIZ.replace("a: 3", "a: 4"))
    download(sets, "Worked key")
    expect(sets.locator("#tray")).to_contain_text(re.compile(r"Sums-key.html of .* may not fit"))
    dropped(sets, "html", {"other.md": QUIZ.replace("Sums", "Other").encode()})
    key = sets.locator("#source option:checked")
    expect(key).to_contain_text("as it is now")
    for keys, words in [("z", "“Sums”"), ("y", "as it is now"), ("z", "“Sums”")]:
        sets.press("#set", f"Control+{keys}")
        expect(key).to_contain_text(words)
    dropped(sets, "html", ANSWERS)
    expect(mark_of_ada(sets)).to_have_text("1")
