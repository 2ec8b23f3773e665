import csv
import io

import openpyxl
import pytest
from python_calamine import CalamineWorkbook

from runjury_base.problems import Refused
from runjury_spreadsheets.export import write_table

FORMULAS = ["=1+1", "+1", "-1+2", "@SUM(A1)", "\t=1", "\r=1", "  =1", "＝1"]


def test_no_csv_cell_starts_as_a_formula_does():
    file = write_table(["=h"], [[cell] for cell in [*FORMULAS, "a;=1", -1]], "csv", "s")
    found = [cell for [cell] in csv.reader(io.StringIO(file.decode("utf-8-sig"), newline=""))]
    assert found == ["'=h", *(f"'{cell}" for cell in FORMULAS), "a;=1", "-1"]


def test_an_xlsx_cell_is_text_or_a_number_and_never_a_formula_or_link():
    file = write_table(["=h"], [[cell] for cell in [*FORMULAS, "{=1}", "http://a.example", "007", 0.5]], "xlsx", "s")
    cells = [cell for [cell] in openpyxl.load_workbook(io.BytesIO(file)).active]
    assert [cell.data_type for cell in cells] == ["s"] * (len(cells) - 1) + ["n"]
    assert not any(cell.hyperlink for cell in cells)


def test_text_that_an_xlsx_cell_cannot_hold_is_not_lost():
    texts = ["x" * 70_000, "😀" * 20_000, "a\x01\r\n\uffff", "_x0041_x0042_", "_x0041\x01", "<r>a</r>"]
    file = write_table(["a", "b"], [[text, "end"] for text in texts], "xlsx", "s")
    header, *rows = CalamineWorkbook.from_filelike(io.BytesIO(file)).get_sheet_by_index(0).to_python()
    assert header == ["a", "a (continued 2)", "a (continued 3)", "b"]
    assert [("".join(row[:3]), row[3]) for row in rows] == [(text, "end") for text in texts]
    assert max(len(cell.encode("utf-16-le")) // 2 for row in rows for cell in row) <= 32_767


def test_a_table_that_no_sheet_holds_is_refused():
    with pytest.raises(Refused, match="ask for csv"):
        write_table(["h"] * 16_385, [], "xlsx", "s")
