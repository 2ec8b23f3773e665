"""Judgements: each request for one becomes a job, and each finished job becomes outcomes."""
