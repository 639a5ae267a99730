"""The manual's page and the example notebook run, and show what they say."""

import doctest
from typing import Any

import nbclient
import nbformat

import battletree


def test_the_manual() -> None:
    page = doctest.testfile(
        "docs/python.md", module_relative=False, optionflags=doctest.ELLIPSIS, encoding="utf-8"
    )
    for outcome in (page, doctest.testmod(battletree)):
        assert outcome.attempted and not outcome.failed


def test_the_notebook() -> None:
    notebook: Any = nbformat.read("python/example.ipynb", as_version=4)  # type: ignore[no-untyped-call]
    nbclient.NotebookClient(notebook, timeout=None, startup_timeout=600).execute()
    for cell in notebook.cells:
        if cell.cell_type == "code":
            (output,) = cell.outputs
            assert "text/html" in output.data
