import os
import re
import shutil
import subprocess

import pytest

import symbolic
from symbolic.cli.main import main
from symbolic.documents.page import Page
from symbolic.documents.reading import Reading
from tests.support import ROOT, compile_latex, needs_tex

EXAMPLES = ROOT / "docs" / "examples"
DICE = "% symbolic: assume X ~ Binomial(3, 1/2); Y ~ Poisson(2)\n% symbolic: steps P(X = 1)\n"
BLOCK = re.compile(r"(symbolic: (?:steps|answer).*)(?:\n.*)*?\n *% symbolic: end.*")


def article(body, preamble=r"\usepackage{amsmath}"):
    return f"\\documentclass{{article}}\n{preamble}\n\\begin{{document}}\n{body}\\end{{document}}"


def statuses(path, **settings):
    return [each.status for each in symbolic.fill(path, **settings).blocks]


def change(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.fixture
def notes(tmp_path):
    (tmp_path / "a.tex").write_text(article(DICE + "% symbolic: answer \\mean E[Y]\n"))
    return tmp_path / "a.tex"


def test_a_block_is_the_working_and_its_result(notes):
    assert statuses(notes, check=True) == ["missing"] * 2
    assert statuses(notes) == ["written"] * 2
    text, stamp = notes.read_text(), notes.stat()
    assert r"\frac{3}{8}" in text and r"\newcommand{\mean}{\ensuremath{2}}" in text
    assert "Problem" not in text and "cited" not in text
    assert statuses(notes) == ["current"] * 2
    assert (notes.stat().st_ino, notes.stat().st_mtime_ns) == (stamp.st_ino, stamp.st_mtime_ns)


def test_only_what_depends_on_a_change_is_written(notes):
    symbolic.fill(notes)
    change(notes, "Poisson(2)", "Poisson(5)")
    assert main(["fill", "--check", str(notes)]) == 1
    assert statuses(notes) == ["current", "written"]
    assert r"\ensuremath{5}" in notes.read_text()
    assert main(["fill", "--check", str(notes)]) == 0


def test_a_value_is_followed_through_other_letters(tmp_path):
    path = tmp_path / "a.md"
    path.write_text(
        "<!-- symbolic: assume X ~ Poisson(m); m = 2n; n = 3; k = 1 -->\n"
        "It is <!-- symbolic: answer E[X] --> calls.\n"
    )
    symbolic.fill(path)
    assert re.search(r"-->\$(6|2 \\cdot 3)\$<!-- symbolic: end \S+ --> calls.\n$", path.read_text())
    change(path, "k = 1", "k = 2")
    assert statuses(path) == ["current"]
    change(path, "n = 3", "n = 4")
    assert statuses(path) == ["written"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_other_byte_stays(tmp_path, encoding, line_end):
    text = "\ufeff" * (encoding == "utf-16-be") + article("Café\xa0 “x” \t\n" + DICE)
    path = tmp_path / "a.tex"
    path.write_bytes(old := text.replace("\n", line_end).encode(encoding))
    assert statuses(path) == ["written"]
    new = path.read_bytes().decode(encoding)
    assert set(re.findall(r"\r\n|\r|\n", new)) == {line_end}
    emptied = BLOCK.sub(r"\1", new.replace(line_end, "\n")).replace("\n", line_end)
    assert emptied.encode(encoding) == old and new.encode(encoding) == path.read_bytes()
    assert statuses(path) == ["current"]


def test_an_edit_is_kept_reported_and_checked(notes):
    symbolic.fill(notes)
    change(notes, "\n&", "\n    &")
    assert statuses(notes) == ["current"] * 2
    change(notes, r"= \frac{3}{8}", r"= \frac{3}{7}")
    assert statuses(notes) == ["edited", "current"]
    assert symbolic.check(notes).mistakes
    change(notes, "Binomial(3", "Binomial(4")
    assert statuses(notes) == ["outdated", "current"] and r"\frac{3}{7}" in notes.read_text()


@pytest.mark.parametrize("wrong", ["P(X = ", "1 + 1 = 3", ""])
def test_a_failure_names_its_line_and_keeps_its_block(notes, wrong, capsys):
    symbolic.fill(notes)
    change(notes, "steps P(X = 1)", f"steps {wrong}")
    before = notes.read_bytes()
    assert main(["fill", str(notes)]) == 2
    assert "a.tex:5: " in capsys.readouterr().err and notes.read_bytes() == before


def test_text_is_never_lost_to_a_missing_end(notes):
    symbolic.fill(notes)
    first = re.search(r"% symbolic: end.*\n% symbolic: answer.*", notes.read_text())[0]
    change(notes, first, "My own words.")
    assert statuses(notes) == ["outdated"] and "My own words." in notes.read_text()


def test_a_failed_write_leaves_the_file(notes, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    before = notes.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(symbolic.InputError, match="No space"):
        symbolic.fill(notes)
    assert notes.read_bytes() == before


def test_a_chapter_is_filled_as_part_of_its_book(tmp_path):
    book, chapter = tmp_path / "book.tex", tmp_path / "one.tex"
    body = "% symbolic: assume X ~ Binomial(3, \\half)\n\\input{one}\n"
    book.write_text(article(body, r"\newcommand{\half}{\frac12}\newcommand{\pr}[1]{P(#1)}"))
    chapter.write_text(
        "% symbolic: steps \\pr{X = 1}\n\\begin{verbatim}\n% symbolic: steps 1 + 1\n\\end{verbatim}\n"
    )
    (warning,) = symbolic.fill(chapter).warnings
    assert warning.endswith(r"\usepackage{amsmath}") and r"\frac{3}{8}" in chapter.read_text()
    assert statuses(book) == ["current"]
    assert symbolic.check(book).warnings == []


@needs_tex
def test_a_puzzle_has_its_plot_beside_it(tmp_path):
    shutil.copy(EXAMPLES / "birthday.py", tmp_path)
    path = tmp_path / "a.tex"
    path.write_text(article("% symbolic: derive birthday.py\n", r"\usepackage{amsmath,graphicx}"))
    symbolic.fill(path, run_python=True)
    change(path, "birthday.py", "birthday.py --people 2 --days 4")
    assert statuses(path, run_python=True) == ["written"] and "0.25" in path.read_text()
    (plot,) = tmp_path.glob("*.pdf")
    copy = shutil.copy(path, tmp_path / "b.tex")
    change(copy, "--days 4", "--days 5")
    assert statuses(copy, run_python=True) == ["written"] and plot.exists()
    compile_latex(path)
    plot.unlink()
    assert statuses(path, check=True) == ["outdated"]


@pytest.mark.parametrize(  # as pdflatex reports \linewidth
    ("name", "packages", "points"),
    [
        ("article", {"article": "11pt"}, 360),
        ("article", {"article": "twocolumn,letterpaper"}, 229.5),
        ("article", {"article": "a4paper", "geometry": "margin=2cm"}, 483.7),
        ("beamer", {}, 307.3),
        ("beamer", {"beamer": "aspectratio=169"}, 398.3),
    ],
)
def test_the_width_comes_from_the_class(name, packages, points):
    assert Page.of_latex(name, packages, "").width == pytest.approx(points, abs=1)


@needs_tex
@pytest.mark.parametrize("name", ["lecture.tex", "slides.tex"])
def test_the_examples_fill_compile_and_check(tmp_path, name):
    path = tmp_path / name
    path.write_text(BLOCK.sub(r"\1", (EXAMPLES / name).read_text()))
    report = symbolic.fill(path)
    assert {each.status for each in report.blocks} == {"written"} and not report.warnings
    compile_latex(path)
    assert not symbolic.check(path, timeout=0.5).mistakes


@pytest.mark.skipif(not shutil.which("pandoc"), reason="pandoc is not installed")
def test_pandoc_reads_every_formula():
    command = ["pandoc", "-f", "markdown", "-t", "docx", "--fail-if-warnings", "-o", "-"]
    assert subprocess.run([*command, EXAMPLES / "lecture.qmd"], capture_output=True).returncode == 0


def test_a_document_runs_no_code_without_the_flag(tmp_path, capsys):
    code = "open(__file__ + '.ran', 'w').close()\ndef game(g):\n    return 1\n"
    (tmp_path / "mine.py").write_text(code)
    (path := tmp_path / "a.md").write_text("<!-- symbolic: derive 'mine.py' -->\n")
    assert statuses(path) == ["failed"] and statuses(path, check=True) == ["missing"]
    assert main(["fill", str(path)]) == 2 and "--run-python" in capsys.readouterr().err
    assert not (tmp_path / "mine.py.ran").exists()
    assert main(["fill", "--run-python", str(path)]) == 0 and statuses(path) == ["current"]


def test_a_directive_shown_as_code_is_not_taken_for_its_neighbour(tmp_path):
    start = "> Type `<!-- symbolic: answer 1 + 1 -->` for <!-- symbolic: answer 1 + 1 -->"
    (path := tmp_path / "a.md").write_text(start + ".\n")
    assert statuses(path) == ["written"] and path.read_text().startswith(start + "$2$")


@pytest.mark.parametrize("name", ["semiverbatim", "Verbatim*", "tcblisting", "code"])
def test_verbatim_text_is_left_alone(tmp_path, name):
    body = f"\\begin{{{name}}}\n% symbolic: steps 1 + 1\n\\end{{{name}}}\n% symbolic: steps 2 + 2\n"
    (path := tmp_path / "a.tex").write_text(article(body, r"\lstnewenvironment{code}{}{}"))
    assert [each.line for each in symbolic.fill(path, check=True).blocks] == [7]


def test_a_note_on_the_closing_line_stays(notes):
    symbolic.fill(notes)
    notes.write_text(re.sub(r"symbolic: end.*", r"\g<0> ask Jo", notes.read_text()))
    change(notes, "Poisson(2)", "Poisson(5)")
    assert statuses(notes) == ["current", "written"] and notes.read_text().count(" ask Jo") == 2
    assert statuses(notes) == ["current"] * 2


def test_a_read_only_file_is_refused(notes):
    notes.chmod(0o444)
    with pytest.raises(symbolic.InputError, match="read-only"):
        symbolic.fill(notes)


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("a.md", "$y = <!-- symbolic: answer 1 + 1 -->$", "inside a formula"),
        ("a.md", "<!-- symbolic: steps 1 + 1", "write this directive as"),
        ("a.tex", "\\def\\a{% symbolic: steps 5\n}\n\\a % symbolic: steps 1 + 1", "in a macro"),
        ("a.tex", "\\def\\n{4}\n% symbolic: answer \\x 2\\n", "makes 24"),
        ("a.tex", "\\def\\m{k+1}\\def\\n{\\m}\n% symbolic: answer \\x \\n^2", "no brackets"),
        ("a.tex", "\\pgfmathsetmacro\\n{2*3}\n% symbolic: answer \\x \\n", "computed by TeX"),
        ("a.tex", "% symbolic: answer \\x 1+1\n\\newcommand\\x{3}", "also the name of an answer"),
        ("a.tex", "\\def\\n{4}\\input{b}\\def\\n{5}\\input{b}", "included again"),
        ("a.tex", "% symbolic: style numbers=decimals\n% symbolic: answer \\x 1/3 + 1", "rounded"),
    ],
)
def test_what_might_mislead_is_said(tmp_path, name, text, said):
    (tmp_path / "b.tex").write_text("% symbolic: steps \\n + 1\n")
    (tmp_path / name).write_text(text)
    assert said in repr(symbolic.fill(tmp_path / name))


def test_check_reads_the_decimal_commas_that_fill_writes(tmp_path):
    body = "% symbolic: style decimal_mark = ,\n% symbolic: steps 1.125 + 0.5\n"
    (path := tmp_path / "a.tex").write_text(article(body))
    symbolic.fill(path)
    assert not symbolic.check(path).mistakes
    change(path, "1{,}625", "1{,}925")
    assert symbolic.check(path).mistakes


@pytest.mark.parametrize(
    ("directive", "cause"),
    [
        (r"\x solve(x^2 - 5x + 6 = 0, x)", "no single value"),
        (r"\x solve(x^2 < 4, x)", "no single value"),
        (r"\x solve([x + y = 3, x - y = 1], [x, y])", "no single value"),
        (r"\x interval(m, 0.95)", "no single value"),
        (r"\max 1 + 1", "LaTeX keeps"),
        (r"\square 1 + 1", "LaTeX keeps"),
        (r"\proof 1 + 1", "LaTeX keeps"),
        (r"\endpoint 1 + 1", "LaTeX keeps"),
    ],
)
def test_an_answer_is_one_value_with_a_free_name(tmp_path, directive, cause):
    path = tmp_path / "a.tex"
    given = "% symbolic: assume m: Sample(n = 16, mean = 997, sd = 5)\n"
    path.write_text(f"{given if 'interval' in directive else ''}% symbolic: answer {directive}\n")
    (block,) = symbolic.fill(path).blocks
    assert block.status == "failed" and cause in block.message


def test_a_p_value_is_a_number_and_front_matter_is_kept(tmp_path):
    path, front = tmp_path / "a.md", "---\ntitle: <!-- symbolic: answer 1 + 1 -->\n---\n"
    path.write_text(
        f"{front}<!-- symbolic: assume m: Sample(n = 16, mean = 997, sd = 5) -->\n"
        "It is <!-- symbolic: answer test(m < 1000) -->.\n"
    )
    report = symbolic.fill(path)
    assert [each.status for each in report.blocks] == ["failed", "written"]
    assert path.read_text().startswith(front) and "$0.0149" in path.read_text()
    assert "rounded" in report.warnings[0]


def test_the_p_value_of_a_fit_is_a_number_too(tmp_path):
    path = tmp_path / "a.md"
    path.write_text("It is <!-- symbolic: answer test(fit([43, 21, 35], [1/3, 1/3, 1/3])) -->.\n")
    assert symbolic.fill(path).ok and "$0.0233" in path.read_text()  # exp(-124/33)


SWITCH = "\\newif\\ifhard\n%s\n\\ifhard\n%s\n\\else\n%s\n\\fi\n"
FIVE, TWO = r"\renewcommand{\n}{5}", r"\renewcommand{\n}{2}"
LAWS = tuple(f"% symbolic: assume X ~ Poisson({mean})" for mean in (5, 2))


@pytest.mark.parametrize(
    ("before", "problem", "value"),
    [
        (SWITCH % (r"\hardtrue", FIVE, TWO), r"\n", 5),
        (SWITCH % ("", FIVE, TWO), r"\n", 2),
        (SWITCH % ("", FIVE, ""), r"\n", 8),
        (SWITCH % (r"\hardtrue", *LAWS), "E[X]", 5),
        (SWITCH % (r"\hardfalse", *LAWS), "E[X]", 2),
        (SWITCH % (r"\hardtrue", "", LAWS[1]), r"\n", 8),
        (rf"\begin{{quote}}{FIVE}\end{{quote}}", r"\n", 8),
        (f"Here {{{FIVE}}}", r"\n", 8),
        (f"\\section{{A}}\n{{{FIVE}}}\n{{{TWO}}} \\textbf{{{FIVE}}} ${FIVE}$", r"\n", 8),
        (rf"\newif\ifB{{\global\Btrue}}\ifB{FIVE}\fi", r"\n", 5),
        (rf"\newif\ifB\let\ifB\iftrue\ifB{FIVE}\fi", r"\n", 5),
        (rf"\newif\ifB\setboolean{{B}}{{true}}\ifB{FIVE}\fi", r"\n", 5),
        (rf"\newif\ifB\unless\ifB{FIVE}\fi", r"\n", 5),
        (rf"\newif\ifB\ifB\iftoggle{{t}}{{}}{{}}{FIVE}\fi", r"\n", 8),
        (rf"\iftrue{FIVE}\else{TWO}\fi", r"\n", 5),
        (r"\def\m{5}\edef\n{\m}\def\m{2}", r"\n", 5),
        (r"\def\m{5}\expandafter\def\expandafter\n\expandafter{\m}\def\m{2}", r"\n", 5),
        (r"\expandafter\def\csname n\endcsname{5}", r"\n", 5),
        (r"\csdef{n}{5}", r"\n", 5),
        (r"\pgfmathsetmacro{\n}{5}", r"\n", 5),
        (rf"\InputIfFileExists{{none}}{{{FIVE}}}{{{TWO}}}", r"\n", 2),
        (r"Here {\xdef\n{5}}", r"\n", 5),
        (r"Here {\gdef\n{5}}", r"\n", 5),
        (r"Here {\global\def\n{5}}", r"\n", 5),
        (rf"\IfFileExists{{a.tex}}{{{FIVE}}}{{}}", r"\n", 5),
    ],
)
def test_a_definition_lasts_as_long_as_in_tex(tmp_path, before, problem, value):
    path = tmp_path / "a.tex"
    body = f"{before}\n% symbolic: answer \\mine {problem} + 100\n"
    path.write_text(article(body, r"\newcommand{\n}{8}"))
    symbolic.fill(path)
    assert f"\\ensuremath{{{value + 100}}}" in path.read_text()


@pytest.mark.parametrize(
    ("name", "order"),
    [("align*", r"answer \mine"), ("tabular", r"answer \mine"), ("equation", "steps")],
)
def test_a_block_that_would_not_compile_there_is_refused(tmp_path, name, order):
    path = tmp_path / "a.tex"
    text = article(f"\\begin{{{name}}}\n% symbolic: {order} 1+3\n\\end{{{name}}}\n")
    path.write_text(text)
    assert f"cannot stand inside {name}" in str(symbolic.fill(path))
    assert path.read_text() == text


@pytest.mark.parametrize(
    "before", [rf"\iftoggle{{B}}{{{FIVE}}}{{{TWO}}}", rf"\ifnum1=1 {FIVE}\else{TWO}\fi"]
)
def test_a_conditional_that_is_not_followed_is_warned_of(tmp_path, before):
    path = tmp_path / "a.tex"
    path.write_text(
        article(f"{before}\n% symbolic: answer \\mine 1 + \\n\n", r"\newcommand{\n}{8}")
    )
    assert "depends on a conditional" in " ".join(symbolic.fill(path).warnings)


@pytest.mark.parametrize("marks", [("\\[", "\\]"), ("$$", "$$")])
def test_steps_are_refused_inside_a_formula(tmp_path, marks):
    path = tmp_path / "a.tex"
    path.write_text(article("\n% symbolic: steps 1+3\n".join(marks) + "\n"))
    assert "inside a formula" in str(symbolic.fill(path))


@pytest.mark.parametrize(
    ("setting", "problem", "value"),
    [
        ("assume a = -3", "a^2 + 1", "10"),
        ("assume n = 10", "sum(k, k, 1, n)", "55"),
        ("assume q = 1 - p; p = 0.2", "q^2 + p", "0.84"),
        ("assume a = 3; x > a", "abs(x - a)", "x - 3"),
        ("assume a = 3", "solve(a x + 1 = 7, x)", "2"),
        ("assume a = 2; x = 5", "diff(a x^3, x)", "6x^{2}"),
        ("style places = 3", "1/3 + 1", "1.333"),
        ("style places = 3", "0.12345 + 1", "1.123"),
        ("style places = 3", "1/4 + 1/4", "0.5"),
        ("style places = 2", "1/16 + 1/16", "0.13"),
        ("style places = 2", "1/4 - 3/8", "-0.13"),
        ("style places = 3; numbers = fractions", "1/3 + 1", r"\frac{4}{3}"),
    ],
)
def test_an_answer_heeds_values_and_places(tmp_path, setting, problem, value):
    path = tmp_path / "a.tex"
    path.write_text(f"% symbolic: {setting}\n% symbolic: answer \\mine {problem}\n")
    symbolic.fill(path)
    assert f"\\ensuremath{{{value}}}}}" in path.read_text()
    assert repr(symbolic.fill(path)) == "1 block: 1 current"


@pytest.mark.parametrize("margin", ["", "> "])
def test_an_answer_on_its_own_line_stays_in_its_paragraph(tmp_path, margin):
    path, lines = tmp_path / "a.md", ("It is", "<!-- symbolic: answer 1 + 1 -->", "in all.")
    path.write_text("".join(f"{margin}{line}\n" for line in lines))
    symbolic.fill(path)
    assert re.search(rf"-->\n{margin}\$2\$<!--.*-->\n{margin}in all", path.read_text())
    assert statuses(path) == ["current"]


def test_quarto_includes_are_read_in_place(tmp_path):
    page, part = tmp_path / "a.qmd", tmp_path / "_b.qmd"
    answer = "It is <!-- symbolic: answer a + 1 -->.\n\n"
    page.write_text("<!-- symbolic: assume a = 2 -->\n\n{{< include _b.qmd >}}\n\n" + answer)
    part.write_text(answer + "<!-- symbolic: assume a = 5 -->\n")
    assert statuses(part) == ["written"] and statuses(page) == ["current", "written"]
    assert "$3$" in part.read_text() and "$6$" in page.read_text()


@needs_tex
@pytest.mark.parametrize(
    ("geometry", "body"),
    [
        ("margin=2cm", r"\newgeometry{left=6cm, right=5cm}"),
        ("margin=2cm", r"\newgeometry{margin=6cm}\restoregeometry"),
        ("margin=2cm", r"\twocolumn"),
        ("margin=2cm,twocolumn", r"\onecolumn"),
        ("margin=1cm,twocolumn,landscape,columnsep=2cm", ""),
        ("margin=1cm,includemp,marginparwidth=6cm", ""),
        ("margin=1in,papersize={6in,9in}", ""),
        ("margin=2cm,paper=a5paper,bindingoffset=1cm", ""),
    ],
)
def test_the_width_is_what_latex_finds(tmp_path, geometry, body):
    path = tmp_path / "a.tex"
    body += "\nText \\typeout{WIDTH \\the\\linewidth}\n% symbolic: steps 1 + 1\n"
    path.write_text(article(body, f"\\usepackage[a4paper,{geometry}]{{geometry}}"))
    compile_latex(path)
    points = float(re.search(r"WIDTH ([\d.]+)pt", path.with_suffix(".log").read_text())[1])
    assert Reading(path).blocks[0].request.style.width == pytest.approx(points, abs=1)


def test_an_advised_command_comes_with_its_package(tmp_path):
    path = tmp_path / "a.tex"
    path.write_text(article("% symbolic: style probability = \\PP\n" + DICE))
    lines = [x.partition("preamble: ")[2] for x in symbolic.fill(path).warnings]
    assert lines == [r"\usepackage{amssymb}", r"\newcommand{\PP}{\mathbb{P}}"]


def test_a_small_exact_answer_is_not_called_rounded(tmp_path):
    path = tmp_path / "a.tex"
    path.write_text("% symbolic: style places = 2\n% symbolic: answer \\mine 0.05^2\n")
    assert symbolic.fill(path).warnings == []
    assert "{0.0025}" in path.read_text()


@pytest.mark.parametrize(
    ("style", "problem", "value"),
    [
        ("given", "p", r"\frac{1}{3}"),
        ("fractions", "p", r"\frac{1}{3}"),
        ("fractions", "1/8", r"\frac{1}{8}"),
        ("given", "sqrt(2)", r"\sqrt{2}"),
        ("given", "pi/4", r"\frac{\pi}{4}"),
        ("given", "0.1 + 0.2", "0.3"),
        ("given; log = log", "ln(2) + ln(3)", r"\log 6"),
        ("decimals", "1/8", "0.125"),
    ],
)
def test_an_answer_that_needs_no_working_stays_exact(tmp_path, style, problem, value):
    path = tmp_path / "a.tex"
    orders = (f"style numbers = {style}", "assume p = 1/3", f"answer \\mine {problem}")
    path.write_text("".join(f"% symbolic: {each}\n" for each in orders))
    assert symbolic.fill(path).warnings == []
    assert f"\\ensuremath{{{value}}}" in path.read_text()


@needs_tex
@pytest.mark.skipif(not shutil.which("pandoc"), reason="pandoc is not installed")
def test_pandoc_makes_a_pdf_of_a_whole_puzzle(tmp_path):
    path = tmp_path / "a.md"
    path.write_text("<!-- symbolic: derive monty-hall --brief -->\n")
    assert symbolic.fill(path).ok
    assert r"carry $\approx$ or" in path.read_text()
    subprocess.run(["pandoc", "a.md", "-o", "a.pdf"], cwd=tmp_path, check=True)
