# ruff: noqa
# fmt: off
from runjury_erasure.schema import ErasableSchema  # SHIM
Schema = ErasableSchema  # SHIM
from runjury_erasure.schema import erased_by as erased_by  # SHIM
from runjury_kit.database.schema import DEAD_LETTER_RETENTION as DEAD_LETTER_RETENTION  # SHIM
from runjury_kit.database.schema import TOPIC_RETENTION as TOPIC_RETENTION  # SHIM
from runjury_kit.database.schema import sparse_index as sparse_index  # SHIM
from runjury_kit.database.subjects import indexable as indexable  # SHIM
from runjury_kit.database.subjects import subject_columns as subject_columns  # SHIM
from runjury_kit.database.subjects import subject_values as subject_values  # SHIM
