# ruff: noqa
# fmt: off
from tests.services.ingest.traces.samples import NAMES as NAMES  # SHIM
from tests.services.ingest.traces.samples import expected as expected  # SHIM
from tests.services.ingest.traces.samples import requests as requests  # SHIM
