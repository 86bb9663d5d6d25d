import json
import math
import random
import re
from collections import Counter
from fractions import Fraction

import pytest

from symbolic import worksheet
from symbolic.cli.main import main
from symbolic.worksheets.dealing import dealt
from tests.support import DATA, ROOT, compile_latex, needs_tex

STORED = DATA / "stored" / "set-1.md"
TEXT = STORED.read_text(encoding="utf-8")


def question(settings, text):
    return f"## Q\n\n```symbolic\n{settings}\n```\n\n{text}\n"


def test_the_stored_set_gives_the_stored_key_and_brute_force_agrees():
    key = worksheet(STORED, papers=2, seed=1).key.data()
    stored = json.loads((DATA / "stored" / "key-1.json").read_text())
    assert {field: key[field] for field in stored} == stored
    for paper in key["papers"]:
        n, p = int(paper["values"]["n"]), Fraction(paper["values"]["p"])
        mass = [math.comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1)]
        variance = sum(k * k * x for k, x in enumerate(mass)) - (n * p) ** 2
        answers = [Fraction(paper["parts"][name]["answer"]) for name in ("1a", "1b")]
        assert answers == [variance, sum(mass[-2:])]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_as_windows_saves_it(tmp_path, encoding):
    text = TEXT.replace("Quiz", "Quiz für Zoë").replace("vary", "Vary").replace("`find", "`Find")
    (tmp_path / "SET.MD").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    made = worksheet(str(tmp_path / "SET.MD"), papers=2, seed=1)
    assert str(made.key) == str(worksheet(STORED, papers=2, seed=1, title="Quiz für Zoë").key)


def test_papers_have_a_name_line_and_no_answers():
    sheet = str(worksheet(text=TEXT + "<!-- 452709 -->", papers=2, seed=1).sheet)
    assert sheet.count("Name: ___") == 2 and "at least 14?" in sheet and "(b)" in sheet
    assert not re.search(r"find|prove|452709|12/5|vary", sheet)


@pytest.mark.parametrize("sizes", [(2, 2), (3, 1, 4), (2, 2, 2), (6, 4)])
def test_papers_differ_as_far_as_the_values_allow(sizes):
    total = math.prod(sizes)
    hands = list(map(tuple, dealt([list(range(n)) for n in sizes], 2 * total, random.Random(1))))
    assert len(set(hands[:total])) == total and set(Counter(hands).values()) == {2}
    assert all(len({hand[i] for hand in hands[:n]}) == n for i, n in enumerate(sizes))


def test_require_drops_combinations():
    settings = (
        "vary a: 1..6\nvary b: 1..6\nrequire a < b and gcd(a, b) = 1\nrequire a even or b = 6"
    )
    key = worksheet(text=question(settings, "{@a/b@} `find a/b`"), papers=12, seed=2).key.data()
    found = {(int(p["values"]["a"]), int(p["values"]["b"])) for p in key["papers"]}
    assert found == {(2, 3), (2, 5), (4, 5), (1, 6), (5, 6)}


@pytest.mark.parametrize(
    "text, message",
    [
        ("Just words", "line 1: there is no question"),
        (question("very n: 1, 2", "`find n`"), "line 4: 'very' is not one of"),
        (question("vary n 1, 2", "`find n`"), "line 4: write a letter"),
        (question("vary p: 0,5; 0,6", "`find p`"), "line 4: a comma may be"),
        (question("vary n: 1\nrequire n > 3", "`find n`"), "line 5: no combination"),
        (question("vary n: 1\nrequire m > 3", "`find n`"), "line 5: m has no value"),
        (question("vary n: 1\ngiven n +", "`find n`"), "line 5: in the assumption"),
        (question("vary n: 1", "One\n{@m@} `find n`"), "line 8: m has no value"),
        (question("vary n: 1", "{@n `find n`"), "line 7: {@ has no @}"),
        (question("vary k: 1", "`find sum(k, k, 1, 3)`"), "line 7: k is varied"),
        (question("", r"$\input{secret}$ `find 1`"), r"line 7: \input cannot be printed"),
        (question("", "`find __import__('os')`"), "line 7: "),
        (question("", "`fnid 1`"), "line 7: `fnid 1` must start with find or prove"),
        (question("", "`find 1` and `find 2`"), "line 7: a part has one"),
        (question("", "`find 1 = 1`"), "line 7: `find` takes an expression"),
        (
            question("vary a: 2, 3", "1. One\n2. `prove a*x = x + x`"),
            "line 8: part 1b, with a = 3: the claim is false",
        ),
        (
            question("vary p: 1/2, 2\ngiven X ~ Bernoulli(p)", "`find E[X]`"),
            "line 4: p = 2 will not do for line 5",
        ),
        (question("vary a: 3", "`find sum(1/(k^a + k + 1), k, 1, n)`"), "with a = 3: no solution"),
    ],
)
def test_an_error_names_its_line_and_nothing_is_written(text, message, tmp_path, capsys):
    (tmp_path / "set.md").write_text(text)
    assert (
        main(
            ["worksheet", str(tmp_path / "set.md"), "--papers", "2", "-o", str(tmp_path / "a.txt")]
        )
        == 2
    )
    assert message in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["set.md"]


@pytest.mark.parametrize(
    "names", [["a.json"], ["a.odt"], ["a.pdf", "--key", "k.zip"], ["set.md"], ["no/a.pdf"]]
)
def test_a_bad_name_is_refused_before_the_set_is_read(names, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "set.md").write_text("no questions")
    assert main(["worksheet", "set.md", "-o", *names]) == 2
    error = capsys.readouterr().err
    assert names[-1] in error and (".json" not in error.partition("end it")[2] or "--key" in names)


@needs_tex
def test_the_example_in_every_format(tmp_path):
    signs = r"$\left\{\frac1n\right\} \hat p \vec v [0, 1) {}^nC_k \sqrt[3]{x} \max_x f'(x) \# \_ 90^\circ$ & 5% _$_"
    text = (ROOT / "docs/examples/problem-set.md").read_text("utf-8").replace("Answer", signs)
    made = worksheet(text=text, papers=2, seed=1)
    for suffix in ("tex", "pdf", "docx", "html", "md", "txt"):
        made.save(tmp_path / f"a.{suffix}")
    compile_latex(tmp_path / "a.tex")
    compile_latex(tmp_path / "a-key.tex")
    assert len(made.key.data()["papers"][0]["parts"]) == 13
