"""What is on show belongs to what is in the form, and nothing is lost in silence."""

import re

from playwright.sync_api import expect

from tests.web.support import (
    ANSWERS,
    EDITED,
    QUIZ,
    Held,
    button,
    download,
    downloaded,
    dropped,
    mark_of_ada,
    set_text,
    visit,
    work_out,
)


def test_enter_counts_while_the_reading_is_on_its_way(page):
    page.goto("/")
    reading = Held(page, "read")
    page.keyboard.type("diff(x^3, x")
    reading.wait()
    page.keyboard.type(")\n")
    reading.wait(2)
    reading.release()
    expect(page.locator("#steps .result")).to_contain_text("3")
    expect(page.locator("#steps .error")).to_have_count(0)


def test_a_slow_answer_never_appears_under_a_later_problem(page):
    page.goto("/")
    slow = Held(page, "derive")
    work_out(page, "diff(x^3, x)")
    slow.wait()
    with page.expect_event("requestfailed", lambda request: request.url.endswith("derive")):
        work_out(page, "diff(x^4, x))")
        slow.wait(2)
        slow.release()
    expect(page.locator("#steps .work .error")).to_have_count(1)
    expect(page.locator("#steps .error:visible")).to_have_count(1)
    expect(page.locator("#steps .outcome")).to_be_empty()
    page.fill("#problem", "diff(x^4, x)")
    assert page.locator("#steps .error").count() == 0


def test_the_address_gives_what_is_shown(page):
    page.goto("/")
    result = page.locator("#steps .result")
    work_out(page, "diff(x^3, x)")
    expect(result).to_contain_text("3")
    first = page.url
    visit(page, "Notes")
    visit(page, "Steps")
    expect(page).to_have_title("diff(x^3, x) · symbolic")
    assert page.url == first and result.is_visible()
    page.fill("#problem", "diff(x^5, x)")
    assert result.count() == 0
    expect(page).to_have_url("/#steps")
    page.reload()
    expect(page.locator("#problem")).to_have_value("diff(x^5, x)")
    page.press("#problem", "Enter")
    expect(result).to_contain_text("5")
    page.go_back()
    expect(result).to_contain_text("3")
    assert page.url == first
    for _ in range(3):
        page.go_back()
    expect(page.locator("#problem")).to_have_value("")
    expect(result).to_have_count(0)


def test_escape_cancels(page):
    page.goto("/")
    slow = Held(page, "derive")
    work_out(page, "diff(x^3, x)")
    slow.wait()
    expect(page.locator("#read math")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("#steps .work")).to_have_text("Cancelled.")
    slow.release()


def test_simulate_with_new_parameters_derives_them_too(page):
    page.goto("/#puzzles?puzzle=monty_hall")
    outcome, caption = page.locator("#puzzles .outcome"), page.locator("#played figcaption")
    expect(outcome).to_contain_text("0.666667")
    page.get_by_label("Host").select_option("ignorant")
    assert outcome.inner_html() == ""
    button(page, "Simulate").click()
    expect(caption).to_contain_text(re.compile(r"In the \d+ games where the host showed no car"))
    expect(outcome.locator(".result").last).to_contain_text("12")  # a half
    expect(page).to_have_url(re.compile("host=ignorant"))
    assert download(page, ".tex").suggested_filename == "monty-hall-3-1-1-ignorant.tex"
    page.get_by_label("Doors").fill("4")
    expect(caption).to_have_count(0)
    expect(button(page, "Simulate")).to_be_visible()


def test_notes_lose_their_marks_at_an_edit_and_are_kept_on_reload(page):
    page.goto("/#notes")
    outcome = page.locator("#notes .outcome")
    page.fill("#pasted", "So $1 + 1 = 3$.")
    button(page, "Check").click()
    expect(outcome.locator(".mistake")).to_have_count(1)
    page.fill("#pasted", "So 1 + 1 = 2.")
    assert outcome.inner_html() == ""
    page.reload()
    expect(page.locator("#pasted")).to_have_value("So 1 + 1 = 2.")
    button(page, "Check").click()
    expect(outcome).to_contain_text("needs dollar signs")


def test_no_drop_is_ignored_or_leaves_the_page(page):
    page.goto("/")
    files = {"a.md": b"$2 + 2 = 5$", "b.md": b"$1 = 1$"}
    assert dropped(page, "html", files)
    expect(page.locator("#tray")).to_contain_text("takes no files")
    visit(page, "Notes")
    expect(page.locator("#pasted")).to_be_focused()
    assert dropped(page, "html", files)
    expect(page.locator("#tray")).to_contain_text("Left out: “b.md”")
    expect(page.locator("#notes .mistake")).to_contain_text("2 + 2 = 5")


def test_a_second_download_leaves_the_first_alone(sets):
    slow, names = Held(sets, "download"), []
    sets.on("download", lambda file: names.append(file.suggested_filename))
    button(sets, "Key for marking").click()
    button(sets, "Moodle quiz").click()
    slow.wait(2)
    sets.fill("#seed", "7")
    with sets.expect_download(lambda _: len(names) == 2):
        slow.release()
    assert sorted(names) == ["Sums-key.json", "Sums-moodle.xml"]


def test_an_older_tab_follows_a_newer_one(sets):
    newer = sets.context.new_page()
    newer.goto("/#sets")
    newer.fill("#set", EDITED)
    expect(sets.locator("#set")).to_contain_text("a: 4")
    sets.locator("#set").press("Control+End")
    sets.keyboard.type("!")
    newer.reload()
    expect(newer.locator("#set")).to_contain_text("!")
    assert set_text(newer) == EDITED + "!"


def test_a_saved_set_opens_again_and_a_slip_is_marked_at_its_line(sets):
    saved = downloaded(sets, "The set itself").decode()
    sets.fill("#set", QUIZ.replace("vary", "wary"))
    expect(sets.locator("#set .slip")).to_have_text("wary a: 3")
    expect(button(sets, "Go to line 6")).to_be_visible()
    data = saved.replace("\n", "\r\n").encode("utf-16")
    sets.set_input_files("#set-file", {"name": "a.md", "mimeType": "text/plain", "buffer": data})
    expect(sets.locator("#preview")).to_contain_text("Double 3")
    assert set_text(sets) == QUIZ and sets.locator("#sets .slip, #sets .error").count() == 0
    sets.locator("#set").press("Control+z")
    expect(sets.locator("#set")).to_contain_text("wary")


def test_marks_use_the_key_of_the_papers_that_were_downloaded(sets):
    sets.select_option("#format", "html")
    download(sets, "Papers")
    sets.fill("#set", EDITED)
    sets.reload()
    dropped(sets, "#marking", ANSWERS)
    expect(mark_of_ada(sets)).to_have_text("1")
    outcome = sets.locator("#sets .outcome")
    expect(outcome).to_contain_text(re.compile("“Sums” as downloaded.*The set above differs"))
    sets.select_option("#source", "")
    expect(mark_of_ada(sets)).to_have_text("0")
    sets.fill("#set", QUIZ)
    expect(outcome).to_be_empty()


def test_a_key_file_is_in_force_only_while_its_field_shows_it(sets):
    key = downloaded(sets, "Key for marking")
    sets.fill("#set", EDITED)
    dropped(sets, "#marking", {**ANSWERS, "old.json": key, "other.csv": b""})
    expect(mark_of_ada(sets)).to_have_text("1")
    expect(sets.locator("#stored")).to_have_value(re.compile("old.json"))
    expect(sets.locator("#tray")).to_contain_text("Left out: “other.csv”")
    sets.select_option("#format", "html")
    download(sets, "Papers")  # the next quiz
    expect(sets.locator("#stored")).to_have_value("")
    button(sets, "Mark").click()
    expect(mark_of_ada(sets)).to_have_text("0")


def test_in_a_classroom(page):
    page.goto("/#puzzles?puzzle=monty_hall")
    tree = page.locator("#puzzles .symbolic svg").first
    button(page, "Simulate").click()
    figures = (tree, page.locator("#played svg"))
    widths = [figure.bounding_box()["width"] for figure in figures]
    page.keyboard.press("Escape")
    button(page, "Large").click()
    for figure, small in zip(figures, widths, strict=True):
        assert figure.bounding_box()["width"] > 1.3 * small
    visit(page, "Steps")
    work_out(page, "diff(x sin x, x)")
    expect(page.locator("#steps .result")).to_be_in_viewport()
    assert download(page, ".tex").suggested_filename == "diff-x-sin-x-x.tex"
    button(page, "Dark").click()
    page.emulate_media(media="print")
    expect(page.locator("#steps .result")).to_have_css("color", "rgb(0, 0, 0)")
    expect(page.locator("html")).to_have_css("background-color", "rgb(255, 255, 255)")
