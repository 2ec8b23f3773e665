"""Turns, judge calls, tokens and cost, by key, agent and day."""
