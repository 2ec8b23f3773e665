"""Loss patterns, the rules that establish some of them, and clustering."""
