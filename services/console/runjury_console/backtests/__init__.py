"""Backtests of live checks on stored turns."""
