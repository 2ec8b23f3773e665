"""Evaluations: their scenarios, versions and drafts."""
