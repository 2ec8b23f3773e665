# ruff: noqa
# fmt: off
from runjury_grading.texts import BETWEEN_ROUNDS as BETWEEN_ROUNDS  # SHIM
from runjury_grading.texts import INSTRUCTING as INSTRUCTING  # SHIM
from runjury_grading.texts import Text as Text  # SHIM
from runjury_grading.texts import given as given  # SHIM
from runjury_grading.texts import given_in as given_in  # SHIM
from runjury_grading.texts import read_by as read_by  # SHIM
from runjury_grading.texts import results_of as results_of  # SHIM
from runjury_grading.texts import said as said  # SHIM
from runjury_grading.texts import said_in as said_in  # SHIM
from runjury_base.text import as_text as as_text  # SHIM
