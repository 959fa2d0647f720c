"""Makes the workbooks in tests/fixtures with LibreOffice: `python -m tests.support.office`."""

import subprocess
import tempfile
from pathlib import Path

import openpyxl
from openpyxl.utils import get_column_letter

from tests.support.funds import true_returns

FIXTURES = Path(__file__).parents[1] / "fixtures"
TRUTH = true_returns()[:25]
# Run by the system's Python, which has LibreOffice's bindings (Debian's python3-uno).
SAVE = """
import os, subprocess, sys, time, uno
from com.sun.star.beans import NamedValue, PropertyValue

def settings(**given):
    return tuple(PropertyValue(Name=name, Value=value) for name, value in given.items())

pipe, local = f"pipe,name=shortlist{os.getpid()};urp;", uno.getComponentContext()
subprocess.Popen(["soffice", "--headless", "--norestore", f"--accept={pipe}"])
time.sleep(10)
resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
office = resolver.resolve(f"uno:{pipe}StarOffice.ComponentContext")
desktop = office.ServiceManager.createInstanceWithContext("com.sun.star.frame.Desktop", office)
book = desktop.loadComponentFromURL(sys.argv[1], "_blank", 0, settings(Hidden=True))
secret = (NamedValue("CryptoType", "StrongEncryptionDataSpace"), NamedValue("OOXPassword", "sesame"))
secret = uno.Any("[]com.sun.star.beans.NamedValue", secret)
for suffix, format, lock in (
    ("xlsx", "Calc MS Excel 2007 XML", {"EncryptionData": secret}),
    ("xls", "MS Excel 97", {"Password": "sesame"}),
):
    book.storeToURL(f"{sys.argv[2]}/funds.{suffix}", settings(FilterName=format))
    book.storeToURL(f"{sys.argv[2]}/locked.{suffix}", settings(FilterName=format, **lock))
desktop.terminate()
"""


def draft():
    """Each NAV is a formula with no saved value, so only a spreadsheet program can finish it."""
    book = openpyxl.Workbook()
    hidden, sheet = book.active, book.create_sheet("Funds")
    hidden.title, hidden.sheet_state, book.active = "Workings", "hidden", 1
    hidden.append(["Name", "Sharpe", "Years", "Closed"])
    for name, sharpe, years in (("A", 1, 3), ("B", 0.4, 1), ("C", 0, 2)):
        hidden.append([name, sharpe, years, f"=C{hidden.max_row + 1}=1"])
    sheet.append(["Net asset values"])
    sheet.append(["Date", *(cell for name in TRUTH for cell in (name, None))])
    sheet.append([None, *["NAV", "Dividend"] * 3])
    for cells in ("A1:G1", "A2:A3", "B2:C2", "D2:E2", "F2:G2"):
        sheet.merge_cells(cells)
    sheet.append([TRUTH.index[0].date(), *[100, None] * 3])
    for row, returns in enumerate(TRUTH[1:].to_numpy(), 5):
        cells = [f"=EOMONTH(A{row - 1},1)"]
        for place, growth in enumerate(1 + returns):
            nav, paid = (get_column_letter(2 * place + column) for column in (2, 3))
            cells += [f"={nav}{row - 1}*{growth}-{paid}{row}", f"=IF(MOD(MONTH(A{row}),3)=0,1.5,0)"]
        sheet.append(cells)
        sheet.cell(row, 1).number_format = "mmm-yy"
    return book


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        draft().save(path := Path(folder) / "draft.xlsx")
        subprocess.run(["/usr/bin/python3", "-c", SAVE, path.as_uri(), FIXTURES.as_uri()], check=True)
