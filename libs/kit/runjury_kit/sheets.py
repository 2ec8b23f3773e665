# ruff: noqa
# fmt: off
from runjury_spreadsheets.export import CONTINUED as CONTINUED  # SHIM
from runjury_spreadsheets.export import Cell as Cell  # SHIM
from runjury_spreadsheets.export import FORMULA_START as FORMULA_START  # SHIM
from runjury_spreadsheets.export import MOST_ROWS as MOST_ROWS  # SHIM
from runjury_spreadsheets.responses import described_as as described_as  # SHIM
from runjury_spreadsheets.responses import download as download  # SHIM
from runjury_spreadsheets.export import write_table as write_table  # SHIM
