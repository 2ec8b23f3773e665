"""Building reports and their totals from stored steps."""
