# ruff: noqa
# fmt: off
from runjury_grading.message_parts import attachments_of as attachments_of  # SHIM
from runjury_grading.message_parts import content_of as content_of  # SHIM
from runjury_grading.message_parts import results_among as results_among  # SHIM
from runjury_grading.message_parts import strings_of as strings_of  # SHIM
from runjury_grading.message_parts import unread_of as unread_of  # SHIM
from runjury_grading.message_parts import without_pictures as without_pictures  # SHIM
