"""The aggregator's routes."""

from runjury_aggregator.routes import rates, turns

routers = [turns.router, turns.internal, rates.router]
