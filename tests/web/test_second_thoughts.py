"""A teacher goes back, replaces, reloads or mends something half way through a job."""

import os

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

ASKS_BEFORE_LEAVING = "!dispatchEvent(new Event('beforeunload', {cancelable: true}))"


def test_a_draft_outlives_an_example_and_escape_stops_all_of_a_part(page):
    page.goto("/")
    held = [Held(page, "read"), Held(page, "derive")]
    page.fill("#problem", "diff(x^3, x)")
    page.get_by_role("link", name="A derivative").click()
    expect(page.locator("#problem")).to_have_value("diff(x^2 sin(3x), x)")
    page.go_back()
    expect(page.locator("#problem")).to_have_value("diff(x^3, x)")
    with page.expect_request("**/api/read"):
        work_out(page, "diff(x^4, x)")
    page.keyboard.press("Escape")
    expect(page.locator("#steps .work")).to_have_text("Cancelled.")
    for each in held:
        each.release()


def test_no_value_is_assumed_for_a_blank_field(sets):
    sets.fill("#seed", "")
    expect(sets.locator("#previewing")).to_have_text("seed must be a whole number")
    sets.goto("/#puzzles?puzzle=monty_hall&doors=&host=nobody")
    expect(sets.locator("#puzzles .work")).to_have_text("doors needs a value")
    expect(sets.get_by_label("Host")).to_have_value("knows")


def test_a_file_is_read_as_the_form_says_and_typed_notes_come_back(page):
    page.goto("/#notes")
    page.fill("#pasted", "My only copy")
    dropped(page, "html", {"a.txt": b"50% of $2 + 2 = 5$"})
    expect(page.locator("#notes .mistake")).to_have_count(1)
    button(page, "Bring them back").click()
    expect(page.locator("#pasted")).to_have_value("My only copy")
    expect(page.locator("#notes .outcome")).to_be_empty()
    expect(page.locator("#tray")).to_be_empty()


def test_undo_does_not_empty_a_kept_set(sets):
    sets.press("#set", "Control+z")
    assert set_text(sets) == QUIZ


def test_a_download_is_not_lost_to_typing_or_leaving(sets):
    slow = Held(sets, "download")
    sets.fill("#papers", "0")
    button(sets, "Key for marking").click()
    slow.wait()
    assert sets.evaluate(ASKS_BEFORE_LEAVING)
    slow.release()
    expect(sets.locator("#tray .error")).to_be_visible()
    sets.fill("#seed", "2")
    assert sets.locator("#tray .error").is_visible()
    assert not sets.evaluate(ASKS_BEFORE_LEAVING)


def test_the_key_outlives_an_edited_copy_and_a_reload(sets):
    sets.select_option("#format", "html")
    download(sets, "Papers")
    dropped(sets, "html", {"edited.md": EDITED.encode(), **ANSWERS})
    expect(mark_of_ada(sets)).to_have_text("1")
    dropped(sets, "html", {"class.csv": b"student,paper,1\nAda,3,6\n"})
    expect(sets.locator("#marks-work")).to_contain_text("tried with the key of “Sums”")
    sets.select_option("#source", "")
    sets.reload()
    expect(sets.locator("#source option")).to_have_count(2)
    expect(sets.locator("#source")).to_have_value("")


def test_answers_mended_on_the_disk_are_not_marked_from_the_old_copy(sets, tmp_path):
    answers = tmp_path / "class.csv"
    answers.write_text("student,paper,1\nAda,1,5\n")
    os.utime(answers, (1e9, 1e9))
    sets.set_input_files("#answers", answers)
    expect(mark_of_ada(sets)).to_have_text("0")
    answers.write_bytes(ANSWERS["class.csv"])
    button(sets, "Mark").click()
    expect(sets.locator("#marks-work")).to_contain_text("has changed or moved")
    expect(sets.locator("#sets .outcome")).to_be_empty()
    sets.set_input_files("#answers", answers)
    expect(mark_of_ada(sets)).to_have_text("1")


def test_a_draft_outlives_a_changed_example(page):
    page.goto("/")
    problem = page.locator("#problem")
    problem.fill("my draft")
    page.get_by_role("link", name="A derivative").click()
    expect(problem).to_have_value("diff(x^2 sin(3x), x)")
    work_out(page, "1 + 1")
    page.go_back()
    expect(problem).to_have_value("diff(x^2 sin(3x), x)")
    page.go_back()
    expect(problem).to_have_value("my draft")


def test_a_replaced_set_comes_back_and_is_not_lost_to_leaving(sets):
    dropped(sets, "html", {"other.md": EDITED.encode()})
    expect(sets.locator("#set")).to_contain_text("a: 4")
    sets.fill("#seed", "2")
    assert sets.evaluate(ASKS_BEFORE_LEAVING)
    button(sets, "Bring it back").click()
    assert set_text(sets) == QUIZ and not sets.evaluate(ASKS_BEFORE_LEAVING)


def test_notes_too_long_to_keep_are_not_lost_to_leaving(page):
    page.goto("/#notes")
    page.evaluate("localStorage.full = 'x'.repeat(5 * 2 ** 20 - 300)")
    page.fill("#pasted", "n" * 1000)
    page.select_option("#markup", "md")
    assert page.evaluate(ASKS_BEFORE_LEAVING)
    page.fill("#pasted", "short")
    assert not page.evaluate(ASKS_BEFORE_LEAVING)


def test_the_last_file_dropped_is_the_one_that_stays(page):
    page.goto("/#notes")
    slow = []
    page.route("**/api/decode", lambda route: slow.append(route), times=1)
    with page.expect_request("**/api/decode"):
        dropped(page, "html", {"a.md": b"$1 + 1 = 3$"})
    dropped(page, "html", {"b.md": b"$2 + 2 = 5$"})
    page.wait_for_timeout(500)  # room for the second to overtake
    with page.expect_request("**/api/check"):
        slow[0].continue_()
    expect(page.locator("#notes .mistake")).to_contain_text("2 + 2 = 5")


def test_papers_count_from_when_they_are_asked_for(sets):
    sets.select_option("#format", "html")
    slow = Held(sets, "download")
    button(sets, "Papers").click()
    sets.fill("#set", EDITED)
    for name in ("Worked key", "Papers", "Key for marking"):  # only the first key is a misfit
        button(sets, name).click()
    slow.wait(4)
    for route in reversed(slow.routes):
        with sets.expect_download():
            route.continue_()
    expect(sets.locator("#tray .notice", has_text="may not fit")).to_have_count(1)
    dropped(sets, "html", {"class.csv": b"student,paper,1\nAda,1,8\n"})
    expect(mark_of_ada(sets)).to_have_text("1")


def test_back_does_not_give_an_older_copy_of_a_draft(page):
    page.goto("/")
    page.fill("#problem", "my draft")
    visit(page, "Notes")
    expect(page.locator("#pasted")).to_be_visible()
    visit(page, "Steps")
    page.fill("#problem", "my draft, and more")
    page.go_back()
    expect(page.locator("#pasted")).to_be_visible()
    page.go_back()
    expect(page.locator("#problem")).to_be_visible()
    assert page.input_value("#problem") == "my draft, and more"


def test_papers_from_another_tab_remove_a_key_file(sets):
    dropped(sets, "html", {"old.json": downloaded(sets, "Key for marking"), **ANSWERS})
    expect(mark_of_ada(sets)).to_have_text("1")
    other = sets.context.new_page()
    other.goto("/#sets")
    other.fill("#set", EDITED)
    other.select_option("#format", "html")
    download(other, "Papers")
    expect(sets.locator("#stored")).to_have_value("")
    button(sets, "Mark").click()
    expect(mark_of_ada(sets)).to_have_text("0")
