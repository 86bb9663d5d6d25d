"""What every derivation, verdict and worksheet can do with its document."""

import json
from abc import ABC, abstractmethod
from pathlib import Path

from symbolic.pages import files
from symbolic.pages.model import Document


class Printable(ABC):
    @abstractmethod
    def _document(self) -> Document: ...

    @abstractmethod
    def _json(self) -> dict[str, object]: ...

    def _printed(self, format: str, columns: int = 100) -> str:
        if format == "json":
            return json.dumps(self._json(), indent=2) + "\n"
        return files.printed(self._document(), format, columns)

    def _files(self, path: files.PathLike, format: str | None = None) -> dict[Path, bytes]:
        format = format or files.format_of(path)
        if format == "json":
            return {Path(path): self._printed(format).encode()}
        return files.contents(self._document(), Path(path), format)

    def latex(self) -> str:
        """A fragment for a document that loads amsmath, amssymb, booktabs, graphicx and tikz."""
        return self._printed("latex")

    def markdown(self) -> str:
        return self._printed("markdown")

    def html(self) -> str:
        return self._printed("html")

    def save(self, path: files.PathLike) -> None:
        """Write a whole document: .tex, .pdf, .docx, .html, .md, .txt or .json."""
        files.write(self._files(path))

    def __str__(self) -> str:
        return self._printed("text")

    def _repr_markdown_(self) -> str:
        return self.markdown()
