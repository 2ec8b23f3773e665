# ruff: noqa
# fmt: off
from runjury_checks.prompts.reply import Members as Members  # SHIM
from runjury_checks.prompts.reply import UnreadableReply  # SHIM
Unreadable = UnreadableReply  # SHIM
from runjury_checks.prompts.reply import agreed as agreed  # SHIM
from runjury_checks.prompts.reply import fit_to_store as fit_to_store  # SHIM
from runjury_checks.prompts.reply import member as member  # SHIM
from runjury_checks.prompts.reply import own as own  # SHIM
from runjury_checks.prompts.reply import reason_in as reason_in  # SHIM
from runjury_checks.prompts.reply import split as split  # SHIM
