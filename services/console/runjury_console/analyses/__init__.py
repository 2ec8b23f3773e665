"""Loss analyses: the clusters of failures."""
