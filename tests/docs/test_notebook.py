"""The example notebook, in a real Jupyter kernel."""

import shutil

import nbformat
import pytest
from nbclient import NotebookClient

from tests.docs.pages import ROOT


@pytest.mark.long
async def test_the_notebook_runs_without_a_key_and_again_in_the_same_kernel(tmp_path, monkeypatch):
    for variable in ("IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(variable, str(tmp_path / variable))
    shutil.copy(ROOT / "docs/examples/stand_in.py", tmp_path)
    notebook = nbformat.read(ROOT / "docs/examples/why-it-fails.ipynb", as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in code)
    notebook.cells.append(nbformat.v4.new_code_cell(code[0].source))

    await NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).async_execute()

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert [output.text for output in outputs if output.output_type == "stream"] == []
    result, clusters = (output.data for output in outputs if output.output_type == "display_data")
    assert "11 of 20 steps passed" in result["text/plain"]
    for page in (result["text/html"], clusters["text/html"], (tmp_path / "report.html").read_text(encoding="utf-8")):
        assert page.index("Claims a refund that it never made") < page.index("Refuses to look up an order")
        assert "-turn1-call1" in page
    assert result["text/html"].startswith("<iframe")
