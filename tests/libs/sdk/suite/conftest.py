import pytest

from runjury import SuiteError, read_suite
from runjury_base.limits import Limits


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(content, name="suite.yaml", environment=None, **limits):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_suite(name, environment=environment or {}, limits=Limits(**limits))

    return read


@pytest.fixture
def errors(read):
    def errors(*arguments, **options):
        with pytest.raises(SuiteError) as refusal:
            read(*arguments, **options)
        return str(refusal.value).splitlines()

    return errors
