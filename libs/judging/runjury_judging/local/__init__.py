"""Models that run in this process, on the library `transformers`: finding, loading and calling them."""

import os

# The hub's client reads these when it is first imported, also by `transformers`, so they are set ahead of any module
# of this package. Its bars would be drawn through those of `runjury run`.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
