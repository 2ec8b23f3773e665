"""What a run plays, and how it is scored."""
