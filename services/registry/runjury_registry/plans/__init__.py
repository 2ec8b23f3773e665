"""Pinning the versions, models and judges that a run or a turn will use."""
