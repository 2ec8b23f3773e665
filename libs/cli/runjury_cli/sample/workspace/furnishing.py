# ruff: noqa
# fmt: off
from runjury_cli.sample.workspace.seed import THREADS_A_DAY as THREADS_A_DAY  # SHIM
from runjury_cli.sample.workspace.seed import seed_workspace  # SHIM
furnish = seed_workspace  # SHIM
