"""Widths that a document gives by a macro, a register or a sum."""

import pytest

import symbolic
from symbolic.documents.reading import Reading

STEPS = "\n% symbolic: steps 1 + 1\n"


def document(folder, preamble, body):
    path = folder / "notes.tex"
    start = rf"\documentclass{{article}}\usepackage{{amsmath}}{preamble}"
    path.write_text(f"{start}\n\\begin{{document}}\n{body}\n\\end{{document}}\n")
    return path


@pytest.mark.parametrize(
    ("preamble", "body", "widths"),
    [
        (r"\newcommand{\mg}{5cm}\usepackage[margin=\mg]{geometry}", STEPS, [313]),
        (r"\newlength\mg\setlength\mg{5cm}\usepackage[margin=\mg]{geometry}", STEPS, [313]),
        (r"\usepackage{geometry}\geometry{textwidth=0.5\paperwidth}", STEPS, [299]),
        (r"\usepackage[b6paper,margin=1cm]{geometry}", STEPS, [299]),
        (r"\setlength{\textwidth}{0.8\textwidth}", STEPS, [276]),
        ("", r"\begin{minipage}{\dimexpr0.8\linewidth-1em}" + STEPS + r"\end{minipage}", [266]),
        ("", r"\parbox[t]{0.6\linewidth}{\emph{A}" + STEPS + "}" + STEPS, [207, 345]),
    ],
)
def test_width(tmp_path, preamble, body, widths):
    path = document(tmp_path, preamble, body)
    assert [x.request.style.width for x in Reading(path).blocks] == widths
    assert symbolic.fill(path).warnings == []
    assert {x.status for x in symbolic.fill(path).blocks} == {"current"}


def test_an_unknown_width_is_reported_only_where_it_counts(tmp_path):
    box = r"\begin{minipage}{\mine}" + STEPS + r"\end{minipage}"
    body = box + STEPS + "% symbolic: style width = 80mm\n" + box
    (warning,) = Reading(document(tmp_path, "", body)).warnings
    assert r"notes.tex:4: cannot work out the width '\mine'" in warning
