"""Versions of agents and evaluations that only people see until they are published, and threads saved as drafts."""
