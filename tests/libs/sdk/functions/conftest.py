import json
import sys
import textwrap

import pytest

import runjury


@pytest.fixture(scope="package")
def client(tmp_path_factory):
    with runjury.Client.local(tmp_path_factory.mktemp("data")) as opened:
        yield opened


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Writes a suite and its modules into a folder, and gives the suite's path. What it imports is forgotten after."""
    monkeypatch.setattr(sys, "path", list(sys.path))

    def write(suite, folder="shop", name="suite.json", **modules):
        (tmp_path / folder).mkdir(exist_ok=True)
        for module, source in modules.items():
            (tmp_path / folder / f"{module}.py").write_text(textwrap.dedent(source))
        (tmp_path / folder / name).write_text(json.dumps(suite, indent=1))
        return tmp_path / folder / name

    yield write
    for name, module in list(sys.modules.items()):
        if str(vars(module).get("__file__")).startswith(str(tmp_path)) or name == "my_shop":
            del sys.modules[name]
