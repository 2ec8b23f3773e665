"""The commands in the manual, held to those that exist."""

import re

import pytest
import typer

from runjury_cli.main import app
from tests.docs.pages import PAGES, ROOT

TEXTS = {page: (ROOT / page).read_text(encoding="utf-8") for page in PAGES}
LINES = {page: re.findall(r"(?:^|`)runjury ([a-z][^`#|\n$]*)", TEXTS[page], re.MULTILINE) for page in PAGES}
TOP = typer.main.get_command(app)


@pytest.mark.parametrize("page", [page for page in PAGES if LINES[page]])
def test_every_command_on_a_page_exists_with_its_flags(page):
    for line in LINES[page]:
        command, words = TOP, line.split()
        while hasattr(command, "commands") and words and words[0][0].islower():
            command = command.get_command(None, words.pop(0))
            assert command, line
        flags = {flag for one in command.params for flag in (*one.opts, *one.secondary_opts)}
        assert {word for word in words if word.startswith("--")} <= flags, line


def test_every_command_is_in_the_manual():
    named = {line.split()[0] for lines in LINES.values() for line in lines}
    named |= {name for text in TEXTS.values() for name in re.findall(r"^### runjury (\S+)$", text, re.MULTILINE)}
    assert named == set(TOP.list_commands(None))
