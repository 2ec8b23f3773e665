"""Listing, adding, editing, comparing and trying agents. A try keeps its conversation in its form."""
