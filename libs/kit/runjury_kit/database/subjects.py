# ruff: noqa
# fmt: off
from runjury_kit.database.schema import indexable as indexable  # SHIM
from runjury_kit.database.schema import subject_columns as subject_columns  # SHIM
from runjury_kit.database.schema import subject_values as subject_values  # SHIM
