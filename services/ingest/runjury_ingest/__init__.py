"""Takes in the turns that other services publish."""
