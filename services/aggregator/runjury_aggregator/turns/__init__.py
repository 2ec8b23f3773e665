"""Turns with their outcomes: storing, finding and erasing them."""
