"""Reading a run's results: its report, whole, in parts or as a spreadsheet, its comparisons, and excerpts."""
