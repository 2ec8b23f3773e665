"""An evaluation's test set."""
