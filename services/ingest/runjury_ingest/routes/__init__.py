"""The ingest service's routes."""

from runjury_ingest.routes import events, rejected

routers = [events.router, rejected.router]
