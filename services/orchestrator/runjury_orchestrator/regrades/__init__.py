"""Grading a finished run's answers again, without calling the agent."""
