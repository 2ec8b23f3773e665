import pytest

from runjury import SetupError
from runjury.credentials import address_of, file_of, store_token, stored_token


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))


@pytest.mark.parametrize(
    ("url", "token"),
    [
        ("https://Jury.example:443/team/v1/", "secret"),
        ("http://jury.example:443/team", ""),
        ("https://jury.example:444/team", ""),
        ("https://jury.example", ""),
        ("https://jury.example/team/other", ""),
        ("https://jury.example.net/team", ""),
    ],
)
def test_a_token_is_found_by_any_spelling_of_its_address_and_by_no_other_address(url, token):
    store_token("https://jury.example/team", "secret")
    assert stored_token(address_of(url)) == token


def test_a_file_that_others_could_read_is_replaced_by_one_that_they_cannot():
    store_token("https://jury.example", "first")
    file_of("https://jury.example").chmod(0o644)
    store_token("https://jury.example", "second")
    assert file_of("https://jury.example").stat().st_mode & 0o777 == 0o600


def test_a_folder_that_cannot_be_made_is_a_setup_error(tmp_path):
    (tmp_path / "runjury").touch()
    with pytest.raises(SetupError, match="cannot be written"):
        store_token("https://jury.example", "secret")
