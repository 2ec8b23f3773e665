# ruff: noqa
# fmt: off
from runjury_checks.prompts.question import JudgedText as JudgedText  # SHIM
from runjury_checks.prompts.question import Members as Members  # SHIM
from runjury_checks.prompts.question import UnreadableReply as UnreadableReply  # SHIM
from runjury_checks.prompts.question import agreed as agreed  # SHIM
from runjury_checks.prompts.question import fit_to_store as fit_to_store  # SHIM
from runjury_checks.prompts.question import member as member  # SHIM
from runjury_checks.prompts.question import own as own  # SHIM
from runjury_checks.prompts.question import reason_in as reason_in  # SHIM
from runjury_checks.prompts.question import split as split  # SHIM
