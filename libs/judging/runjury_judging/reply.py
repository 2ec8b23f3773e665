# ruff: noqa
# fmt: off
from runjury_checks.prompts.shapes import Members as Members  # SHIM
from runjury_checks.prompts.shapes import UnreadableReply  # SHIM
Unreadable = UnreadableReply  # SHIM
from runjury_checks.prompts.shapes import agreed as agreed  # SHIM
from runjury_checks.prompts.shapes import fit_to_store as fit_to_store  # SHIM
from runjury_checks.prompts.shapes import member as member  # SHIM
from runjury_checks.prompts.shapes import own as own  # SHIM
from runjury_checks.prompts.shapes import reason_in as reason_in  # SHIM
from runjury_checks.prompts.shapes import split as split  # SHIM
