"""What keeps the source easy to find one's way in."""

import ast
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGES = [
    path.parent for folder in ("contracts/*", "libs/*/*", "services/*/*") for path in ROOT.glob(f"{folder}/__init__.py")
]


@pytest.fixture(scope="module")
def modules():
    found = {}
    for package in PACKAGES:
        for path in package.rglob("*.py"):
            name = ".".join(path.relative_to(package.parent).with_suffix("").parts)
            found[name.removesuffix(".__init__")] = ast.parse(path.read_bytes())
    assert "runjury_gateway.app" in found
    return found


def test_no_two_classes_have_one_name(modules):
    classes = [node for tree in modules.values() for node in tree.body if isinstance(node, ast.ClassDef)]
    times = Counter(node.name.lstrip("_") for node in classes)
    assert [name for name in times if times[name] > 1] == []


def test_any_module_can_be_imported_first(modules):
    """One in a cycle of imports works only when another of the cycle was imported before it."""
    graph = TopologicalSorter()
    for name, tree in modules.items():
        for node in tree.body:
            if isinstance(node, ast.ImportFrom):
                members = [f"{node.module}.{alias.name}" for alias in node.names]
                graph.add(name, *(member if member in modules else node.module for member in members))
    order = list(graph.static_order())
    assert order.index("runjury_base.documents") < order.index("runjury_gateway.app")


def test_the_architecture_page_names_every_library_and_feature():
    lines = (ROOT / "docs/architecture.md").read_text().splitlines()
    missing = [
        library.name
        for library in (ROOT / "libs").glob("*")
        if not any(f"`libs/{library.name}`" in line for line in lines)
    ]
    for feature in ROOT.glob("services/*/*/*/__init__.py"):
        service = feature.parents[2].name
        name = feature.parent.name
        rows = [line for line in lines if line.startswith(f"| `{service}` |")]
        if service != "console" and name != "migrations" and f"`{name}`" not in rows[-1]:
            missing.append(f"{service}: {name}")
    assert missing == []
