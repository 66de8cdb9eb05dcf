"""The example notebook runs in a real kernel."""

from pathlib import Path

import nbformat
from nbclient import NotebookClient

NOTEBOOK = Path(__file__).parents[2] / "examples" / "notebook.ipynb"


def test_the_example_notebook_runs(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook = NotebookClient(nbformat.read(NOTEBOOK, as_version=4), timeout=300, startup_timeout=300).execute()
    _, claims, value, plots = (cell.outputs for cell in notebook.cells if cell.cell_type == "code")
    assert "lower(3*win + draw) is 4/3" in "".join(output.get("text", "") for output in claims)
    assert value[0].data["text/latex"] == r"$\frac{33}{20} = 1.65$"  # 3 * 0.45 + 0.3
    assert [sum("image/png" in output.get("data", {}) for output in cell) for cell in (claims, plots)] == [1, 1]
