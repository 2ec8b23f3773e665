"""Plays runs, and turns their outcomes into verdicts."""
