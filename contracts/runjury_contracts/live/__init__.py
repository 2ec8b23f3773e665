"""Checks on real traffic, their pass rates and their alerts."""
