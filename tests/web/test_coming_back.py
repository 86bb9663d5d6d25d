"""Back from another page gives the latest work, and not the browser's memory of the fields."""

from playwright.sync_api import expect

from tests.web.support import download, visit, work_out


def leave(page):
    other = '<link rel="icon" href="data:,">Another page'
    page.route("**/elsewhere", lambda route: route.fulfill(body=other, content_type="text/html"))
    page.goto("/elsewhere")


def come_back(page, steps=1):
    with page.expect_event("load"):
        page.evaluate("(steps) => history.go(-steps)", steps)
    page.evaluate("new Promise((done) => setTimeout(done, 200))")  # fields are refilled after load


def test_notes_and_working_are_those_of_the_newer_tab(page):
    def write(tab, text):
        tab.goto("/#notes")
        tab.fill("#pasted", text)
        visit(tab, "Working")
        tab.fill("#lines", text)

    write(page, "x = 1")
    leave(page)
    write(page.context.new_page(), "x = 2")
    come_back(page)
    assert [page.input_value(field) for field in ("#pasted", "#lines")] == ["x = 2", "x = 2"]


def test_the_key_is_that_of_the_latest_papers(sets):
    def print_papers(tab, seed):
        tab.fill("#seed", seed)
        tab.select_option("#format", "html")
        download(tab, "Papers")
        expect(tab.locator("#source option:checked")).to_contain_text(f"seed: {seed}")

    print_papers(sets, "5")
    leave(sets)
    newer = sets.context.new_page()
    newer.goto("/#sets")
    print_papers(newer, "7")
    come_back(sets)
    assert sets.input_value("#seed") == "7"
    assert sets.input_value("#source") == newer.input_value("#source")


def test_a_problem_is_that_of_the_address(page):
    page.goto("/")
    work_out(page, "1 + 1")
    page.fill("#problem", "2 + 2")
    leave(page)
    come_back(page, 2)
    assert page.input_value("#problem") == "1 + 1"


def test_a_puzzle_is_that_of_the_address(page):
    page.goto("/#puzzles?puzzle=monty_hall")
    page.fill("[name=doors]", "4")
    leave(page)
    come_back(page, 2)
    assert page.input_value("[name=doors]") == "3"
