"""The practice page never names other places than a question on a percentage does."""

from pathlib import Path

import pytest

import symbolic


@pytest.mark.parametrize(
    ("words", "asked"),
    [
        ("Find the percentage of sixes, to 1 decimal place.", "to the precision asked for"),
        ("Find the chance of a six, to the nearest percent.", "to the precision asked for"),
        ("Find the percentage of sixes, to 3 significant figures.", "to 3 significant figures"),
        ("Find the chance of a six, to 3 decimal places.", "to 3 decimal places"),
    ],
)
def test_the_verdict_agrees_with_the_question(words: str, asked: str, tmp_path: Path) -> None:
    made = symbolic.worksheet(text=f"# Dice\n\n## A die\n\n{words} `find 1/6`\n", practice=True)
    made.save(tmp_path / "practice.html")
    assert f"asked&quot;: &quot;{asked}&quot;" in (tmp_path / "practice.html").read_text("utf-8")
