"""The pack's two forms, by file suffix."""

from collections.abc import Callable

from components.pack.contents import pack_of
from components.pack.page import as_html
from components.pack.workbook import as_workbook
from core.review.review import Review

FORMS: dict[str, Callable[[Review], bytes]] = {
    ".html": lambda review: as_html(pack_of(review)).encode(),
    ".xlsx": lambda review: as_workbook(pack_of(review)),
}
