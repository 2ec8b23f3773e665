"""What is stored, as functions of one organization's transaction."""
