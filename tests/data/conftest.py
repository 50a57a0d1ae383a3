import openpyxl
import pytest


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8", name="data.csv"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.fixture
def workbook(tmp_path):
    def save(merge=None, **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
            if merge:
                sheet.merge_cells(merge)
        book.save(tmp_path / "data.xlsx")
        return tmp_path / "data.xlsx"

    return save
