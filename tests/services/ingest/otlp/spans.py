# ruff: noqa
# fmt: off
from tests.services.ingest.traces.spans import LOOKUP as LOOKUP  # SHIM
from tests.services.ingest.traces.spans import SECOND as SECOND  # SHIM
from tests.services.ingest.traces.spans import STARTED as STARTED  # SHIM
from tests.services.ingest.traces.spans import any_value as any_value  # SHIM
from tests.services.ingest.traces.spans import asks_for as asks_for  # SHIM
from tests.services.ingest.traces.spans import chat as chat  # SHIM
from tests.services.ingest.traces.spans import export as export  # SHIM
from tests.services.ingest.traces.spans import invoke as invoke  # SHIM
from tests.services.ingest.traces.spans import key_values as key_values  # SHIM
from tests.services.ingest.traces.spans import lookup as lookup  # SHIM
from tests.services.ingest.traces.spans import new_trace as new_trace  # SHIM
from tests.services.ingest.traces.spans import says as says  # SHIM
from tests.services.ingest.traces.spans import span as span  # SHIM
from tests.services.ingest.traces.spans import told as told  # SHIM
from tests.services.ingest.traces.spans import tool as tool  # SHIM
