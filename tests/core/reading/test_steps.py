"""The reader's shape: steps that import one way, and a layout that is one file."""

import ast
import json
import re

import pytest

from components.commands.parser import run
from core import InputError
from core.reading.options import LAYOUTS
from core.reading.readback import ReadBack
from tests.support.reading import near, record
from tests.support.server import ROOT

READER = ROOT / "core" / "reading"
SHARED = ["__init__", "limits", "words", "figures", "readback", "options"]
STEPS = [*SHARED, "cells", "table", "columns", "series", "layouts", "checks", "assemble", "sheets", "read"]


def test_each_step_imports_only_earlier_ones():
    for path in READER.rglob("*.py"):
        step = STEPS.index(path.relative_to(READER).parts[0].removesuffix(".py"))
        for used in re.findall(r"from core\.reading\.(\w+)", path.read_text()):
            assert STEPS.index(used) <= step, f"{path.name} imports {used}"


def test_the_read_back_is_only_written_to():
    for path in READER.rglob("*.py"):
        tree = ast.parse(path.read_text())
        parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
        for node in ast.walk(tree):
            if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "readback":
                use = parents[node]
                stored = any(isinstance(getattr(each, "ctx", None), ast.Store) for each in (node, use))
                called = getattr(use, "func", None) is node or getattr(use, "attr", "") == "append"
                assert stored or called, f"{path.name}, line {node.lineno}"


def test_a_new_layout_is_one_file_and_its_registration(panel, monkeypatch, tmp_path, capfd):
    text = "Entry,Amount\n" + "".join(f"{name},\n{panel[name].to_csv(header=False)}" for name in panel)
    with pytest.raises(InputError, match="different values"):
        record(text)
    monkeypatch.setitem(LAYOUTS, "stacked", "tests.support.stacked_layout")
    readback = ReadBack()
    assert record(text, readback=readback) == near(1.708)
    assert (readback.facts["layout"], readback.roles) == ("stacked", {"Entry": "date", "Amount": "value"})

    (path := tmp_path / "stacked.csv").write_text(text.replace("Entry", "Unrecognised"))
    assert run(["fit", str(path), "--layout", "stacked", "--json"]) == 0
    assert [each["name"] for each in json.loads(capfd.readouterr().out)["managers"]] == list(panel)
