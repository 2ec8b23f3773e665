"""A run's report: whole, in parts that are quick however large the run is, or as a spreadsheet."""
