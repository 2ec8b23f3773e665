"""Applying a suite of models, agents and evaluations, and pulling the published ones as a suite."""
