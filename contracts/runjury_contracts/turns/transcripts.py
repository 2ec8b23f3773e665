# ruff: noqa
# fmt: off
from runjury_checks.transcripts import Transcript as Transcript  # SHIM
from runjury_checks.transcripts import TranscriptTurn as TranscriptTurn  # SHIM
