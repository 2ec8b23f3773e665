"""What the judge service reads of a run to analyse its failures."""
