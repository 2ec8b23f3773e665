"""What keys spend, and what they may spend."""
