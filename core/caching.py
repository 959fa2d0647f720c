"""`cached_property` as Python 3.12 has it.

In 3.11 it holds one lock across all instances of a class, so one person's slow fit stops everyone else's.
"""

import sys

__all__ = ["cached_property"]

if sys.version_info >= (3, 12):
    from functools import cached_property
else:
    import functools
    from contextlib import nullcontext
    from typing import TypeVar

    Value = TypeVar("Value")

    class cached_property(functools.cached_property[Value]):
        def __set_name__(self, owner: type, name: str) -> None:
            super().__set_name__(owner, name)
            self.lock = nullcontext()
