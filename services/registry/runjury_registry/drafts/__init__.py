"""Versions of agents and evaluations that only people see, until an admin publishes them."""
