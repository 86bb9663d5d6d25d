import html
import os
import re
import shutil
import subprocess
import sys
import zipfile
from xml.etree import ElementTree

import cmarkgfm
import pytest

import symbolic
from symbolic import Derivation, InputError
from tests.support import compile_latex, needs_tex

NASTY = r"""50% & a_b #1 $5 \input{x} <b>"q"</b> 'é' *s* [l] ~ ^ -- @ `c` // =ü"""
needs_poppler = pytest.mark.skipif(
    not shutil.which("pdftotext"), reason="pdftotext is not installed"
)
DOCUMENTS = {
    "escape": symbolic.escape,
    "escape in letters": lambda: symbolic.escape("N", "h"),
    "bridge": lambda: symbolic.bridge().include_plot("distribution"),
    "long bridge": lambda: symbolic.bridge(40, 90),
    "longer bridge": lambda: symbolic.bridge(60, 160),
    "risky bridge": lambda: symbolic.bridge(5, 30, "3/10"),
    "monty hall": symbolic.monty_hall,
    "proof": lambda: symbolic.verify(
        "sum(C(n,k)^3, k, 0, n) = sum(C(n,k)^2*C(2k,n), k, 0, n)", timeout=60
    ),
    "refutation": lambda: symbolic.verify(
        "integral(abs(x)*0 + x, x, 0, 1) + limit(floor(1/2) + x, x, 0) = 1"
    ),
    "sum": lambda: symbolic.closed_form("sum(k^2*C(n,k)*p^k*(1-p)^(n-k), k, 0, n)"),
    "game": lambda: symbolic.solve(
        lambda g: g.draw(["a_1", "50%", "#"], 2, name="<&>")
    ).derivation(),
    "worksheet": lambda: (
        symbolic.worksheet("bridge", "sums", "monty-hall", variants=6, seed=1).sheet
    ),
}


def nasty():
    return (
        Derivation(NASTY).say(NASTY).model(NASTY, "1 + 1", "R " + NASTY).equals("2").result("two")
    )


def pdf_text(path):
    return " ".join(subprocess.check_output(["pdftotext", "-raw", path, "-"], text=True).split())


@needs_tex
@pytest.mark.parametrize("name", DOCUMENTS)
def test_latex_compiles_with_nothing_in_the_margin(tmp_path, name):
    DOCUMENTS[name]().save(tmp_path / "a.tex")
    assert compile_latex(tmp_path / "a.tex").exists()


@pytest.mark.parametrize("name", DOCUMENTS)
def test_every_format_is_written_without_tex(tmp_path, name, monkeypatch):
    monkeypatch.setenv("PATH", "")
    d = DOCUMENTS[name]()
    for suffix in ("pdf", "docx", "html", "md", "txt"):
        d.save(tmp_path / f"a.{suffix}")
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
    page, word = (tmp_path / "a.html").read_text(), zipfile.ZipFile(tmp_path / "a.docx")
    body = word.read("word/document.xml").decode()
    assert ElementTree.fromstring(body).find(".//{*}oMath") is not None
    assert "<w:body><w:p>" in body  # or LibreOffice loses the first equation
    for formula in re.findall(r"<math.*?</math>", page):
        ElementTree.fromstring(formula)
    assert "\\" not in page + body and not re.search(r'(src|href)="http', page)
    assert page.count("<figure") == sum(each.endswith(".png") for each in word.namelist())
    assert page.count("<figure") >= (name in ("bridge", "monty hall", "game"))


def test_text_stays_text_in_html_word_and_markdown(tmp_path):
    from markdown_it import MarkdownIt

    d = nasty()
    d.save(tmp_path / "a.docx")
    word = ElementTree.fromstring(zipfile.ZipFile(tmp_path / "a.docx").read("word/document.xml"))
    assert "".join(word.itertext()).count(NASTY) == 4
    assert html.unescape(re.sub("<[^>]*>", "", d.html().partition("<body>")[2])).count(NASTY) == 4
    rendered = MarkdownIt().enable("table").render(d.markdown())
    assert (
        html.unescape(re.sub("<[^>]*>", "", rendered)).count(NASTY) == 3 and "<b>" not in rendered
    )


@needs_poppler
@pytest.mark.parametrize("suffix", ["pdf", pytest.param("tex", marks=needs_tex)])
def test_text_stays_text_on_the_page(tmp_path, suffix):
    Derivation("T").say(NASTY).start("1 + 1").equals("2", NASTY).save(tmp_path / f"a.{suffix}")
    path = compile_latex(tmp_path / "a.tex") if suffix == "tex" else tmp_path / "a.pdf"
    assert pdf_text(path).replace(" ", "").count(NASTY.replace(" ", "")) == 2


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")
@pytest.mark.parametrize("width", [375, 1100])
def test_the_page_fits_in_chromium(tmp_path, width):
    frames = "".join(
        f'<iframe width="{width}" srcdoc="{html.escape(DOCUMENTS[name]().html())}"></iframe>'
        for name in ("escape", "bridge", "monty hall")
    )
    script = """onload = () => document.title = [...document.querySelectorAll('iframe')].map(f => {
      const d = f.contentDocument, boxes = [d.documentElement, ...d.querySelectorAll('.formula')];
      return boxes.filter(b => b.scrollWidth > b.clientWidth + 2).length + '/' + !!d.querySelector('mfrac').clientHeight
    }).join(' ')"""
    (tmp_path / "a.html").write_text(
        f'<meta charset="utf-8"><script>{script}</script>{frames}', encoding="utf-8"
    )
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags += " --disable-component-update --disable-sync --dump-dom"
    root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = [
        "chromium",
        *flags.split(),
        *root,
        f"--user-data-dir={tmp_path / 'profile'}",
        (tmp_path / "a.html").as_uri(),
    ]
    out = subprocess.run(command, capture_output=True, text=True, timeout=120).stdout
    assert re.search("<title>(.*?)</title>", out)[1] == "0/true 0/true 0/true"


@pytest.mark.parametrize("puzzle", [symbolic.escape, symbolic.bridge, symbolic.monty_hall])
def test_every_plot_has_labels_and_alt_text(puzzle):
    d = puzzle()
    for kind in d.handout.charts:
        figure = d.plot(kind)
        axes = figure.axes[0]
        assert figure.get_label() and (kind == "tree" or (axes.get_xlabel() and axes.get_ylabel()))


def test_plots_show_the_exact_values():
    bars = symbolic.bridge().plot("simulation").axes[0].patches
    assert bars[3].get_height() == pytest.approx(1071 / 32768)
    assert [
        bar.get_height() for bar in symbolic.solve(lambda g: g.flip(0.3)).plot().axes[0].patches
    ] == [0.3, 0.7]


def test_a_failed_write_leaves_the_old_file_whole(tmp_path, monkeypatch):
    (tmp_path / "a.tex").write_text("old")

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="a.tex.*No space"):
        nasty().save(tmp_path / "a.tex")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("a.tex", "old")]


def test_a_missing_extra_gives_the_install_command(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)
    with pytest.raises(InputError, match=r"pip install .*\[publish\]"):
        nasty().save(tmp_path / "a.pdf")


@pytest.mark.parametrize("name", ["escape", "bridge", "monty hall"])
def test_markdown_survives_github(name):
    """GitHub reads the Markdown first, and then the mathematics that is left."""
    text = DOCUMENTS[name]().markdown()
    page = html.unescape(cmarkgfm.github_flavored_markdown_to_html(text))
    formulas = [a or b for a, b in re.findall(r"\$\$\n(.*?)\n\$\$|\$([^$\n]+)\$", text, re.DOTALL)]
    assert len(formulas) > 10 and r"\operatorname" not in text
    assert [each for each in formulas if each.strip("`") not in page] == []
