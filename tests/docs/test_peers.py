"""The addresses that the settings page says a service requires."""

import re

import pytest

from runjury_distributed.process import open_distributed
from runjury_kit.service import SERVICES
from runjury_kit.settings import Settings, SetupError
from tests.docs.pages import rows

REQUIRED = [
    (caller, setting)
    for setting, _, meaning in rows("docs/reference/settings.md", rf"RUNJURY_({'|'.join(SERVICES).upper()})_URL")
    for caller in re.findall("|".join(SERVICES), meaning.split(" reach")[0])
]


@pytest.mark.parametrize(("service", "setting"), REQUIRED)
async def test_a_service_does_not_start_without_an_address_that_it_needs(service, setting):
    urls = {f"{name}_url": "http://127.0.0.1:1" for name in SERVICES if setting != f"RUNJURY_{name.upper()}_URL"}
    known = {name: url for name, url in urls.items() if name in Settings.model_fields}
    with pytest.raises(SetupError, match=f"{setting} is not set"):
        async with open_distributed(
            service, Settings(secret_key="a-secret-key-of-a-test", kafka_bootstrap="127.0.0.1:1", **known)
        ):
            pass
