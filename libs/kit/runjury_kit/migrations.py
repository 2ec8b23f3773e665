# ruff: noqa
# fmt: off
from runjury_kit.database.migrations import current_revision as current_revision  # SHIM
from runjury_kit.database.migrations import migrate as migrate  # SHIM
from runjury_kit.database.migrations import revisions as revisions  # SHIM
from runjury_kit.database.migrations import upgrade as upgrade  # SHIM
