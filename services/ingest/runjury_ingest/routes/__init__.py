"""The ingest service's routes."""

from runjury_ingest.routes import events, rejected, traces

routers = [events.router, rejected.router, traces.router]
