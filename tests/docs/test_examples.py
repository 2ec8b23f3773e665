"""The manual's suites are applied for real, so they pass every rule of saving and not only the schema."""

import re

import pytest

import runjury
from tests.docs.pages import PAGES, code_blocks

SUITES = {
    f"{page}-{position}": block
    for page in PAGES
    for position, block in enumerate(code_blocks(page, "yaml"), 1)
    if re.search(r"^(models|agents|evaluations):", block, re.MULTILINE)
}


def test_the_readme_has_a_suite():
    assert "evaluations:" in SUITES["README.md-1"]


@pytest.mark.parametrize("example", SUITES)
async def test_a_suite_in_the_manual_applies_without_a_warning(example, tmp_path, monkeypatch):
    for variable in re.findall(r"\$\{(\w+)\}", SUITES[example]):
        monkeypatch.setenv(variable, "a-secret")
    (tmp_path / "suite.yaml").write_text(SUITES[example], encoding="utf-8")
    async with runjury.AsyncClient.local(tmp_path / "data") as client:
        applied = await client.apply(tmp_path / "suite.yaml")
    assert {item.change for item in [*applied.models, *applied.agents, *applied.evaluations]} == {"created"}
    assert applied.warnings == []
