"""A user's file as text."""

import re
from pathlib import Path

from symbolic.expr.errors import InputError

MAX_BYTES = 50 * 2**20
_ENCODINGS = ["utf_8", "cp1252", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "latin_1"]


def read_bytes(path: Path) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"cannot read '{path}': it is not a file")
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"cannot read '{path}': it is larger than 50 MB")
        return path.read_bytes()
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read '{path}': {getattr(error, 'strerror', error)}") from None


def as_text(data: bytes | str, name: object) -> str:
    """With plain line ends and spaces."""
    from charset_normalizer import from_bytes

    text = (
        data
        if isinstance(data, str)
        else str(
            from_bytes(
                data, cp_isolation=_ENCODINGS, threshold=1, preemptive_behaviour=False
            ).best()
            or ""
        )
    )
    if "\0" in text or (len(data) > 3 and not re.search(r"[\s!-~]", text)):
        raise InputError(f"cannot read '{name}': it is not a text file")
    return re.sub(r"\r*\n|\r", "\n", text).replace("\xa0", " ").lstrip("\ufeff").rstrip("\x1a")


def read_text(path: Path) -> str:
    return as_text(read_bytes(path), path)
