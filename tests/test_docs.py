import doctest
import re
import shlex

import pytest

import core
from components.commands.parser import run
from core.reading.options import COLUMN_ROLES, SINGLE_OPTIONS
from tests.support.server import ROOT

DOCS = ROOT / "docs"


@pytest.mark.parametrize("page", ["method.md", "python.md"])
def test_python_examples(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    result = doctest.testfile(str(DOCS / page), module_relative=False, encoding="utf-8")
    assert result.attempted and not result.failed


@pytest.mark.parametrize(
    "line",
    [
        line
        for page in ("analysts.md", "pack.md")
        for line in re.findall(r"^python app\.py (.*)", (DOCS / page).read_text(), re.MULTILINE)
    ],
)
def test_command_line_examples(line, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    assert run([str(ROOT / word) if word.startswith("assets/") else word for word in shlex.split(line)]) == 0


def test_every_public_name_and_override_is_documented():
    python, files = (DOCS / "python.md").read_text(), (DOCS / "files.md").read_text()
    assert [
        name for name in core.__all__ if not re.search(rf"`(core\.)?{name}[`(]|core\.{name}\(", python)
    ] == []
    words = [*COLUMN_ROLES, *(f"--{spec.name.replace('_', '-')}" for spec in SINGLE_OPTIONS)]
    assert [word for word in words if f"`{word}`" not in files] == []


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *DOCS.glob("*.md")]:
        for target in re.findall(r"\]\(([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
