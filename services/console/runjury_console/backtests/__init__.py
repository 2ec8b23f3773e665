"""What a version's live checks would have made of stored turns."""
