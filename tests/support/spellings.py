"""The same returns, written as people write them."""

import csv
import io

import numpy as np
import openpyxl
import pandas as pd

NUMBERS = {
    "decimal": lambda r: f"{r:.4f}",
    "percent": lambda r: f"{100 * r:.2f}",
    "signed percent": lambda r: f"{100 * r:+.2f} %",
    "brackets": lambda r: f"({-100 * r:.2f}%)" if r < 0 else f"{100 * r:.2f}%",
    "minus": lambda r: f"{r:.4f}".replace("-", "−"),
    "scientific": lambda r: f"{r:.6E}",
}
DATES = (
    "%Y-%m-%d",
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d.%m.%y",
    "%Y%m",
    "%Y%m%d",
    "%Y-%m",
    "%b-%y",
    "%B %Y",
    "%d %b %Y",
    "%b %d, %Y",
    "%Y-%m-%dT00:00:00Z",
    "%m/%Y",
)
LAYOUTS = ("wide", "date last", "long", "grid", "turned")
MISSING = ("", "NA", "-", "#N/A", "-99.99")


def as_rows(returns, layout, number, date, missing="", case=str):
    """`number` and `date` turn a value into a cell."""

    def cells(values):
        return [missing if np.isnan(value) else number(value) for value in values]

    if layout == "long":
        body = [
            [name, date(day), *cells([value])] for name in returns for day, value in returns[name].items()
        ]
        return [list(map(case, ["Fund name", "Month end", "Net return"])), *body]
    if layout == "grid":
        months = [f"{day:%b}" for day in pd.date_range("2000-01", periods=12, freq="ME")]
        body = []
        for name in returns:
            for year, part in returns[name].groupby(returns.index.year):
                values = part.set_axis(part.index.month).reindex(range(1, 13))
                body.append([name, year, *cells([*values, values.sum()])])
        return [list(map(case, ["Manager", "Year", *months, "YTD"])), *body]
    rows = [
        [case("Date"), *returns],
        *([date(day), *cells(values)] for day, values in zip(returns.index, returns.to_numpy(), strict=True)),
    ]
    if layout == "turned":
        return [list(row) for row in zip(*rows, strict=True)]
    return [[*row[1:], row[0]] for row in rows] if layout == "date last" else rows


def as_text(rows, delimiter=",", ending="\n"):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, lineterminator=ending).writerows(rows)
    return out.getvalue()


def as_workbook(**sheets):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([None if cell == "" else cell for cell in row])
    book.save(out)
    return out.getvalue()
