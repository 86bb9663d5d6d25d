import pytest

from symbolic import fill

ANSWER = "<!-- symbolic: answer 1/2 + 1/3 -->"
RULE = "-" * len(ANSWER)


def filled(tmp_path, text, line_end):
    """In the text, @ is the directive, and = and _ are dashes and spaces of its width."""
    text = text.replace("=", RULE).replace("_", " " * len(ANSWER)).replace("@", ANSWER)
    (path := tmp_path / "notes.md").write_bytes(data := text.replace("\n", line_end).encode())
    return [x.status for x in fill(path).blocks], path.read_bytes() != data


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "text",
    [
        "+=+---+\n|@| c |\n+=+---+\n",
        "+---+=+\n| c |@|\n+---+=+\n",
        "> +=+---+\n> |@| c |\n> +=+---+\n",
        "_ B\n= ---\n@ c\n",
        "@ B\n= ---\n_ c\n",
        "= ---\n@ c\n= ---\n",
        "=----\n_ B\n= ---\n_ c\n\n@ d\n=----\n",
        "= ---\n_ c\n\n@ d\n= ---\n",
    ],
)
def test_a_table_that_would_lose_its_alignment_is_left_alone(tmp_path, text, line_end):
    assert filled(tmp_path, text, line_end) == (["failed"], False)


@pytest.mark.parametrize(
    "text",
    [
        "A   B\n--- =\nc   @\n",
        "A | B\n--- | ---\n@ | c\n",
        "A   B\n--- ---\nc   d\n\n@ is it.\n\nTitle\n-----\n",
        "--- ---\nc   d\n--- ---\n\n@ is it.\n\n---\n",
        "+---+\n| c |\n+---+\nTable: of @\n",
        "```\n--- ---\nc   d\n```\n@ is it.\n\n---\n",
        "One\n\n--- --- ---\n\n@ is it.\n\n---\n",
        "Is @\n-----\n",
    ],
)
def test_an_answer_that_shifts_nothing_is_written(tmp_path, text):
    assert filled(tmp_path, text, "\n") == (["written"], True)
