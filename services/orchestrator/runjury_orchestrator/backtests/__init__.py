"""Applies live checks to an agent's stored turns. No event is published, so no rate moves and no alert is sent."""
