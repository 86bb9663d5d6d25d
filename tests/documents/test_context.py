"""Which definitions and assumptions a directive is read with."""

import pytest

import symbolic

ANSWER = "\n% symbolic: answer \\mine \\n + 1\n"
INLINE = "\n\nIt is <!-- symbolic: answer \\n + 1 -->.\n"
THREE = "\\newcommand{\\n}{3}\n"
CASES = r"\ifcase0 \def\m{3}\or\def\m{4}\fi"


def article(body):
    return f"\\documentclass{{article}}\n{THREE}\\begin{{document}}\n{body}\n\\end{{document}}"


def filled(folder, files):
    """Fill the last of the files."""
    for name, text in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return symbolic.fill(path), path.read_text()


@pytest.mark.parametrize(
    "files",
    [
        {"a.tex": article(r"\input{b}"), "b.tex": r"\input{c}", "c.tex": ANSWER},
        {"a.tex": article("\\input c\n"), "c.tex": ANSWER},
        {"a.tex": article(r"\input{c}\input{b}"), "b.tex": "", "c.tex": ANSWER},
        {"a.tex": article(r"\def\week#1{\input{x/y/#1}}\week{c}"), "x/y/c.tex": ANSWER},
        {"a.tex": article(r"\newif\ifA\ifA\gdef\n{9}\fi" + ANSWER)},
        {"a.tex": article(r"\excludecomment{old}\begin{old}\gdef\n{9}\end{old}" + ANSWER)},
        {"a.tex": article(r"\foreach \n in \all \draw (\n,0);" + ANSWER + "{}")},
        {"a.tex": article(r"\foreach \n in {1,2} {\n}" + ANSWER)},
        {
            "a.qmd": THREE + "{{< include _b.qmd >}}",
            "_b.qmd": "{{< include _c.qmd >}}",
            "_c.qmd": INLINE,
        },
        {"a.md": THREE + "\n```tex\n\\renewcommand{\\n}{9}\n```" + INLINE},
        {"a.md": THREE + "\n<!--\n\\renewcommand{\\n}{9}\n-->" + INLINE},
        {"a.md": THREE + INLINE + "\n\\renewcommand{\\n}{9}\n"},
        {"a.md": "\\newcommand{\\n}{\n  3\n}" + INLINE},
        {"a.md": "\\def\\n{9}\n\n$$\n\\renewcommand{\\n}{3}\n$$" + INLINE},
    ],
)
def test_the_definition_in_force_is_used(tmp_path, files):
    report, text = filled(tmp_path, files)
    assert not report.warnings
    assert "\\ensuremath{4}" in text or "$4$" in text


@pytest.mark.parametrize(
    "before",
    [
        CASES + r"\def\n{\m}",
        CASES + r"\edef\n{\m}",
        CASES + r"\let\n\m",
        r"\ifnum1=2 \def\n{4}\else",
        "\\ifnum1=2\n% symbolic: assume a = 3\n\\fi",
        "\\iftoggle{A}{\n% symbolic: style places = 3\n}{}",
        r"\usepackage[b]{own}",
        r"\usepackage[b]{own}\def\n{3}\ifB\def\n{5}\fi",
    ],
)
def test_what_rests_on_an_unknown_branch_is_warned_of(tmp_path, before):
    package = r"\newif\ifB\DeclareOption{b}{\Btrue\def\n{4}}\ProcessOptions"
    report, _ = filled(tmp_path, {"own.sty": package, "a.tex": article(before + ANSWER)})
    assert "depends on a conditional" in " ".join(report.warnings)


@pytest.mark.parametrize(
    "before",
    [r"\foreach \n in {1,2} {", r"\foreach \k/\n in \all {", r"{\pgfmathrandominteger{\n}{2}{9}"],
)
def test_a_macro_with_no_one_value_is_refused(tmp_path, before):
    report, _ = filled(tmp_path, {"a.tex": article(before + ANSWER + "}")})
    assert "computed by TeX" in report.blocks[0].message


def test_a_style_ends_with_a_branch_that_is_off(tmp_path):
    body = (
        "\\newif\\ifA\\ifA\n% symbolic: style places = 2\n\\fi\n% symbolic: answer \\mine 1/6 + 1/6"
    )
    assert r"\frac{1}{3}" in filled(tmp_path, {"a.tex": article(body)})[1]


def test_a_block_that_two_documents_read_differently_is_warned_of(tmp_path):
    mains = {"a.tex": article(r"\input{c}"), "b.tex": article(r"\def\n{4}\input{c}")}
    filled(tmp_path, mains | {"c.tex": ANSWER})
    assert "included again" in str(symbolic.fill(tmp_path / "a.tex", tmp_path / "b.tex"))
