"""One set with all that a real sheet holds, followed to its papers, quizzes, practice and marks."""

import base64
import html
import io
import math
import os
import re
import shutil
import subprocess
import zipfile
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pytest
from pypdf import PdfReader

from symbolic import InputError, mark_class, worksheet
from symbolic.pages import pdf
from tests.support import ROOT, compile_latex, needs_tex

WEEK = ROOT / "docs" / "examples" / "week-5.md"
MATHJAX = Path("/usr/share/javascript/mathjax/MathJax.js")


def require(is_there, name):
    if not is_there:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"install {name}")


@pytest.fixture(scope="module")
def made():
    return worksheet(WEEK, papers=2, seed=1)


def data_of(printable, name, **options):
    return printable.contents(name, **options)[Path(name)]


def pages_of(data):
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(data)).pages]


def footers(pages):
    return [re.search(r"(\d), page (\d)", page).groups() for page in pages]


def tail(paper):
    rate = int(paper["values"]["rate"])
    return 1 - (1 + rate) * math.exp(-rate)


def marks_of(made, rows):
    return mark_class(("a.csv", rows), ("k.json", made.key.printed("json")))


def test_papers_are_numbered_and_keep_the_solutions_for_the_key(made, monkeypatch):
    monkeypatch.setattr(pdf, "VOLUME", 5)  # so that they are typeset apart, and joined
    papers = pages_of(data_of(made.sheet, "p.pdf"))
    assert footers(papers) == [("1", "1"), ("1", "2"), ("2", "1"), ("2", "2")]
    sheet, key = " ".join(papers), made.key.printed("text", 200)
    assert "[1 point]" in sheet and "(10 points)" in sheet and "to 3 decimal places" in sheet
    assert "complement" not in sheet and "easier" not in sheet
    assert key.index("Use the complement") < key.index("cited: the complement")
    assert f"{tail(made.key.data()['papers'][0]):.3f} (3 places)" in key
    assert "was not proved" not in key


@needs_tex
def test_latex_compiles_with_its_pictures(made, tmp_path):
    made.key.save(tmp_path / "key.tex")
    pages = pages_of(compile_latex(tmp_path / "key.tex").read_bytes())
    assert any(page.startswith("Key to paper 2 1") for page in pages)


def test_a_key_that_cannot_be_replaced_leaves_the_papers(made, tmp_path, monkeypatch):
    sheet, key, replace = tmp_path / "p.txt", tmp_path / "k.txt", os.replace
    for each in (sheet, key):
        each.write_text("old")

    def held_open(source, target):
        if Path(target).name == key.name:
            raise PermissionError(13, "Access is denied")
        replace(source, target)

    monkeypatch.setattr(os, "replace", held_open)
    with pytest.raises(InputError, match="k.txt.*denied"):
        made.save(sheet, [tmp_path / "new.json", key])
    assert {each.name: each.read_text() for each in tmp_path.iterdir()} == {
        "p.txt": "old",
        "k.txt": "old",
    }


def test_a_split_part_stands_alone_with_its_hints_and_pictures(made):
    package = zipfile.ZipFile(io.BytesIO(data_of(made.sheet, "c.zip")))
    items = ElementTree.fromstring(package.read(package.namelist()[1])).findall(".//{*}item")
    text = next(x for x in items if x.get("title").startswith("1c")).findtext(".//{*}mattext")
    assert "Y = 5N + 20" in text and "Answer <strong>all" in text and "part (c) only" in text
    assert (
        set(re.findall(r"%24/(images/[^\"]+)", text)) <= set(package.namelist()) and "<img" in text
    )
    cloze = ElementTree.fromstring(data_of(made.sheet, "m.xml"))[1]
    assert "<em>not</em>" in cloze.findtext("hint/text")
    files = {each.get("name"): base64.b64decode(each.text) for each in cloze.iter("file")}
    names = re.findall(r"@@PLUGINFILE@@/([^\"]+)", cloze.findtext("questiontext/text"))
    assert [files[name][1:4] for name in names] == [b"PNG", b"PNG"]


@pytest.mark.parametrize(
    "text, right, wrong",
    [
        ("Give four decimal places. `find 1/161`", "0.0062", ["0.0061", "0.0063", "0.006"]),
        ("`find 1/161 to 4 places`", "0.0062", ["0.0061", "0.0063", "0.006"]),
        ("`find -2/3 to 2 places`", "-0.67", ["-0.66", "-0.7"]),
        ("`find 1/8 to 2 places`", "0.13", ["0.14", "0.1"]),
        ("`find 1/161 to 4 figures`", "0.006211", ["0.006212", "0.0062"]),
        ("`find 1000 pi to 2 figures`", "3100", ["3200", "3000"]),
        ("`find 0.09996 to 2 figures`", "0.10", ["0.099", "0.11"]),
        ("`find 0.1004 to 2 figures`", "0.1", ["0.096", "0.11"]),
        ("`find 3/32 exactly`", "0.09375", ["0.0938", "0.094"]),
    ],
)
def test_the_stated_precision_is_taken_by_each_system_and_by_the_marking(text, right, wrong):
    made = worksheet(text=f"## Q\n\nHow much? {text}\n")
    answers = ElementTree.fromstring(data_of(made.sheet, "m.xml"))[1].findall("answer")
    assert Fraction(answers[0].findtext("text")) == Fraction(right)  # which Moodle shows
    value, tolerance = (Fraction(answers[-1].findtext(tag)) for tag in ("text", "tolerance"))
    package = zipfile.ZipFile(io.BytesIO(data_of(made.sheet, "c.zip")))
    item = ElementTree.fromstring(package.read(package.namelist()[1]))
    low, high = (Fraction(item.findtext(f".//{{*}}{tag}")) for tag in ("vargte", "varlte"))
    scaled = re.search(r"Multiply your answer by \\\(10\^\{(\d)", item.findtext(".//{*}mattext"))
    for typed in (right, *wrong):
        x = Fraction(typed)
        in_canvas = low <= round(x * 10 ** int(scaled[1] if scaled else 0), 4) <= high
        assert (abs(x - value) <= tolerance) == in_canvas == (typed == right), typed
    if "Give" not in text:
        marks = marks_of(made, "student,1\n" + "".join(f"{x},{x}\n" for x in (right, *wrong)))
        assert [row[2] for row in marks.rows[1:]] == [1] + [0] * len(wrong)


def test_mathjax_converts_each_formula_of_a_quiz(made, browser, tmp_path):
    require(MATHJAX.exists(), "libjs-mathjax")
    signs = worksheet(
        text=r"## Q" "\n\n" r"At the $\text{5\% level}$, $\text{age > 18 \& a_b}$. `find 1 + 1`"
    )
    quizzes = (ElementTree.fromstring(data_of(x.sheet, "m.xml")) for x in (signs, made))
    texts = (each.text or "" for quiz in quizzes for each in quiz.iter("text"))
    field = re.compile(r"\{\d+:MULTICHOICE.*?(?<!\\)\}")
    unescaped = (field.sub(lambda found: found[0].replace("\\}", "}"), text) for text in texts)
    formulas = list(
        dict.fromkeys(x for text in unescaped for x in re.findall(r"\\\(.*?\\\)", text))
    )
    config = '{jax: ["input/TeX", "output/NativeMML"], extensions: ["tex2jax.js"],'
    config += ' TeX: {extensions: ["AMSmath.js", "AMSsymbols.js"]}}'
    (tmp_path / "q.html").write_text(
        f'<meta charset="utf-8"><script>window.MathJax = {config}</script>'
        f'<script src="{MATHJAX.parent.as_uri()}/MathJax.js"></script>'
        + "".join(f"<p>{x}</p>" for x in formulas),
        encoding="utf-8",
    )
    page = browser.new_page()
    page.goto((tmp_path / "q.html").as_uri())
    page.evaluate("new Promise(done => MathJax.Hub.Register.StartupHook('End', done))")
    shown = [
        text.replace("\xa0", " ")
        for text in page.locator("p math semantics > :first-child").all_text_contents()
    ]
    assert len(shown) == len(formulas) > 40 and page.locator("merror").count() == 0
    assert shown[:2] == ["5% level", "age > 18 & a_b"]
    assert [html.unescape(x) for x, text in zip(formulas, shown, strict=True) if "\\" in text] == []


def test_practice_with_the_keyboard_on_a_phone(made, browser, tmp_path):
    worksheet(WEEK, papers=2, seed=1, practice=True).save(tmp_path / "p.html")
    assert [each.name for each in tmp_path.iterdir()] == ["p.html"]
    page, faults = browser.new_page(viewport={"width": 390, "height": 800}, offline=True), []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda x: x.url.startswith(("file:", "data:")) or faults.append(x.url))
    page.goto((tmp_path / "p.html").as_uri())
    keys, first, second = page.keyboard, *map(tail, made.key.data()["papers"])

    def tab_to(target):
        for _ in range(60):
            keys.press("Tab")
            if target.evaluate("each => each === document.activeElement"):
                return
        pytest.fail("the keyboard cannot reach it")

    def status(part, text):
        keys.press("Control+A")
        keys.type(text + "\n")
        return part.locator(".verdict").get_attribute("data-status")

    parts = page.locator(".part")
    tab_to(parts.first.locator("input"))
    tried = {
        f"{first:.3f}": "right",
        f"{100 * first:.1f}%": "right",
        f"{first:.1f}": "wrong",
        "1/0": "unclear",
    }
    assert {text: status(parts.first, text) for text in tried} == tried
    for button, kind, start in (
        ("Hint", "hints", "It is easier"),
        ("Next step", "working", "Use the"),
    ):
        tab_to(parts.first.get_by_role("button", name=button))
        shown = parts.first.locator(f".{kind} > div:visible")
        keys.press("Enter")
        assert shown.count() == 1 and shown.inner_text().startswith(start)
        for _ in range(8):
            keys.press("Space")
    assert "complement" in parts.first.locator(".hints > div").nth(1).inner_text()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.evaluate("[...document.images].every(each => each.naturalWidth > 0)")
    tab_to(page.get_by_role("button", name="Another like this").first)
    keys.press("Enter")
    tab_to(parts.first.locator("input"))
    assert [status(parts.first, f"{x:.3f}") for x in (first, second)] == ["wrong", "right"]
    tab_to(parts.nth(3).locator("input"))
    a = Fraction(made.key.data()["papers"][0]["values"]["a"])
    exact = a / (a + Fraction("0.35"))
    assert [status(parts.nth(3), x) for x in (str(exact), f"{float(exact):.4f}")] == [
        "right",
        "wrong",
    ]
    tab_to(parts.last.locator("input").first)
    verdicts = []
    for _ in range(parts.last.locator("input").count()):
        keys.press("ArrowDown")
        keys.press("Enter")
        verdicts.append(parts.last.locator(".verdict").get_attribute("data-status"))
    assert sorted(verdicts) == ["right", "wrong", "wrong", "wrong"] and faults == []


ANSWERS = """name,student id,paper,1a,1b,1c,2,3
Ada,71,1,0.8,"E[5N + 20] = 5*3 + 20
= 45",75,2/9,what
../../Bo,72,2,,,,,
"""


def test_each_student_gets_their_own_feedback(made):
    (data,) = marks_of(made, ANSWERS).feedback_contents("f.zip").values()
    folder = zipfile.ZipFile(io.BytesIO(data))
    assert folder.namelist() == ["Ada-71-2.pdf", "Bo-72-3.pdf"]
    ada, bo = (" ".join(pages_of(folder.read(name))) for name in folder.namelist())
    assert "Bo" not in ada and "ID 72" not in ada and "Ada" not in bo
    assert re.search("Line 2: = 45 This line is wrong", ada) and "linearity" in ada
    assert "not correct to 3 decimal places" in ada and "Use the complement" in ada
    assert "product rule" in bo and "from the table" in bo


def test_libreoffice_opens_the_word_files_and_recomputes_a_total(made, tmp_path):
    require(shutil.which("soffice"), "LibreOffice")
    marks = marks_of(made, ANSWERS)
    made.key.save(tmp_path / "key.docx")
    marks.save_feedback(tmp_path / "feedback.docx")
    marks.save(tmp_path / "marks.xlsx")
    assert openpyxl.load_workbook(tmp_path / "marks.xlsx", data_only=True).active["I2"].value == 5
    book = openpyxl.load_workbook(tmp_path / "marks.xlsx")
    assert book.active["H2"].value is None
    book.active["H2"] = 1.5
    book.save(tmp_path / "edited.xlsx")
    names = ["key.docx", "feedback.docx", "marks.xlsx", "edited.xlsx"]
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", *names]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=300)
    key, feedback, plain, edited = (
        pages_of((tmp_path / x).with_suffix(".pdf").read_bytes()) for x in names
    )
    assert {("1", "1"), ("2", "1")} <= set(footers(key)) and "¿" not in "".join(key + feedback)
    assert "Ada, page 1" in feedback[0] and any("Bo, page 1" in page for page in feedback)
    assert "6.5" in " ".join(edited) and "6.5" not in " ".join(plain)


def question(settings, text, before=""):
    return f"{before}## Q\n```symbolic\n{settings}\n```\n{text}\n"


@pytest.mark.parametrize(
    "settings, text, answer",
    [
        (
            "vary a: 0.2\ngiven P(A) = a\ngiven P(B | A) = 1/2",
            "Find $P(A \\cap B)$. `find P(A and B)`",
            "1/10",
        ),
        ("vary a: 3\ngiven E(X) = a; Var(X) = 2", "Find $E(X^2)$. `find E(X^2)`", "11"),
        ("vary a: 4\ngiven X ~ Table(0: 1/4, a: 3/4)", "Find $E(X)$. `find E(X)`", "3"),
        ("vary n: 4\ngiven X[1..n] ~ Poisson(2)", "Of {@n@}, how much? `find Var(mean(X))`", "1/2"),
        (
            "vary n: 2\ngiven X[1..n] ~ Draw(ace: 4, other: 48)",
            "All {@n@}? `find P(count(X = ace) = n)`",
            "1/221",
        ),
    ],
)
def test_the_notation_of_the_course_reaches_the_key_and_the_feedback(settings, text, answer):
    made = worksheet(text=question(settings, text))
    assert Fraction(made.key.data()["papers"][0]["parts"]["1"]["answer"]) == Fraction(answer)
    assert ("Suppose that" in str(made.sheet)) == text.startswith("Find")
    (page,) = marks_of(made, "student,1\nA,77\n").feedback_contents("f.html").values()
    assert b"Worked solution" in page


def test_a_cloze_field_shows_the_rounding_of_the_key():
    parts = "1. How much? `find 1/16 to 3 places`\n2. And now? `find 1/3 to 2 places`"
    quiz = data_of(worksheet(text=f"## Q\n\n{parts}\n").sheet, "m.xml").decode()
    assert re.findall(r"NUMERICAL:(.*?)\}", quiz) == ["=0.063:0~=0.0627:0.0008", "=0.33:0.005"]


def test_several_results_are_each_asked_for_and_marked():
    made = worksheet(
        text=question("", "What are they? [2 marks] `find solve([a + b = 3, a - b = 1], [a, b])`")
    )
    text = ElementTree.fromstring(data_of(made.sheet, "m.xml"))[1].findtext("questiontext/text")
    assert re.findall(r"Give (\w)\..*?\{1:NUMERICAL:=(\d)", text) == [("a", "2"), ("b", "1")]
    marks = marks_of(made, 'student,1\nA,"b = 1, a = 2"\nB,"(1, 2)"\nC,2\n')
    assert [row[2] for row in marks.rows[1:]] == [2, 0, None]


def test_a_letter_of_the_whole_set_has_one_value_on_a_paper():
    text = "```symbolic\nvary n: 2..4\n```\nThere are {@n@}.\n\n## A\nAdd 1. `find n + 1`\n\n## B\nDouble it. `find 2n`"
    papers = worksheet(text=text, papers=3).key.data()["papers"]
    found = sorted(tuple(part["answer"] for part in each["parts"].values()) for each in papers)
    assert found == [("3", "4"), ("4", "6"), ("5", "8")]


@pytest.mark.parametrize(
    "text, message",
    [
        (
            "How? `find E[N]`\n```solution\nSo\n\n$P(N \\le 1) = e^{-2}$.\n```",
            "line 9: part 1.*is false",
        ),
        ("How? `find E[N]`\n```hint\nRecall that $(x+1)^2 = x^2 + 1$.\n```", "line 7: .*is false"),
        ("How? `find E[N]`\n```hint\nIt is $x\n```", "line 7: this \\$ has no partner"),
        ("How? `find E[N]`\n```solutions\nIt is 2.\n```", "line 6: .*printed on the papers"),
        (
            "Give 2 decimal places. `find P(N = 1) to 3 places`",
            "line 5: the paper asks for an answer to 2",
        ),
        ("For $k$? `find k E[N] to 3 places`", "line 5: .*it holds k"),
        ("How? `find E[N] to 99 places`", "line 5: .*at most 12"),
        ("![a](../a.png) `find 1`", "line 5: .*in the set's folder"),
        ("![a](https://example.org/a.png) `find 1`", "line 5: .*nothing is fetched"),
        ("![a](set.md) `find 1`", "line 5: .*as a picture"),
        ("$\\begin{pmatrix} 1 & 2 \\\\ 3 \\end{pmatrix}$", "line 5: .*differ in length"),
        ("How? `plot x^2`", "line 5: `plot` takes"),
    ],
)
def test_a_slip_names_its_line(text, message, tmp_path):
    (tmp_path / "set.md").write_text(question("given N ~ Poisson(2)", text))
    with pytest.raises(InputError, match=message):
        worksheet(tmp_path / "set.md")
