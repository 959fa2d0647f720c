"""The pack's two forms, by file suffix."""

from collections.abc import Callable

from components.pack.contents import Pack
from components.pack.page import as_html
from components.pack.workbook import as_workbook

FORMS: dict[str, Callable[[Pack], bytes]] = {
    ".html": lambda pack: as_html(pack).encode(),
    ".xlsx": as_workbook,
}
