"""Moved."""

from runjury_kit.refusals import overloaded as overloaded  # SHIM
