"""Cash and benchmarks that are kept on the server, lent to a book that has none of its own."""

from dataclasses import replace

from core.book.parts import read_parts
from core.book.sheets import parts_of
from core.book.sources import KEPT, spliced_in
from core.errors import InputError
from core.platform.platform import Platform
from core.reading.assemble import Series
from core.reading.options import Asking
from core.reading.readback import ReadBack
from core.source import Bundle, Source


def kinds_in(source: Source, asking: Asking = Asking.ALL) -> dict[str, str]:
    """Each series with its kind. A file with anything else is refused, as everyone's uploads copy it."""
    if len(parts_of(source)) > 1:
        raise InputError("It holds more than references. Save that sheet as a file of its own.")
    bundle = Bundle.of(replace(source, options={"holds": "references"}))
    held = read_parts(bundle, ReadBack(), asking)[0].held
    if not isinstance(held, Series) or not held.history.dated:
        raise InputError("References must be dated returns or index levels.")
    return {name: held.kinds.get(name, "benchmark") for name in held.history.names}


def lent(bundle: Bundle, platform: Platform, kept: Source) -> Bundle | None:
    """With each kind of series that the platform lacks. Two cash rates may be in two currencies."""
    if platform.returns is None or not platform.returns.dated:
        return None
    own = {*platform.roster.kind, *["cash"] * (platform.cash is not None)}
    kinds = kinds_in(kept, Asking.NONE)
    unwanted = {
        name: "ignore" for name, kind in kinds.items() if kind in own or name in platform.roster.names
    }
    if len(unwanted) == len(kinds):
        return None
    part = replace(kept, name=KEPT, options={"holds": "references", "roles": unwanted})
    return spliced_in(bundle, slice(len(bundle.sources), None), [part])


def refreshed(bundle: Bundle, kept: Source) -> Bundle:
    """With the copy that it took brought up to date."""
    sources = [replace(each, content=kept.content) if each.name == KEPT else each for each in bundle.sources]
    return spliced_in(bundle, slice(None), sources)
