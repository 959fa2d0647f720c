"""The shape of the code, as docs/code.md gives it."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter

from tests.support.server import ROOT

MODULES = {
    path.relative_to(ROOT).with_suffix("").parts: ast.parse(path.read_text(encoding="utf-8"))
    for top in ("core", "components")
    for path in (ROOT / top).rglob("*.py")
}


def imports_by_package():
    """A package is a folder, or a file, directly under core or components."""
    found = defaultdict(set)
    for parts, tree in MODULES.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom | ast.Import):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                targets = {tuple(f"{prefix}{each.name}".split(".")[:2]) for each in node.names}
                found[parts[:2]] |= {each for each in targets if each[0] in ("core", "components")} - {
                    parts[:2]
                }
    return found


def test_packages_depend_one_way():
    order = list(TopologicalSorter(imports_by_package()).static_order())  # raises on a cycle
    assert (
        order.index(("core", "platform"))
        < order.index(("core", "model"))
        < order.index(("components", "pages"))
    )


def test_only_the_report_and_the_components_import_the_report():
    users = {package for package, used in imports_by_package().items() if ("core", "report") in used}
    assert users and all(top == "components" for top, _ in users)


def test_a_class_name_has_one_meaning():
    homes = defaultdict(list)
    for parts, tree in MODULES.items():
        for node in tree.body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                homes[node.name].append("/".join(parts))
    assert "Table" in homes and {name: paths for name, paths in homes.items() if len(paths) > 1} == {}
