"""Moved."""

from runjury_gateway.descriptions.routes import router as router  # SHIM
