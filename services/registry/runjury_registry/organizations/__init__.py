"""Organizations: the tree of them, their settings and capabilities, and what a new database starts with."""
