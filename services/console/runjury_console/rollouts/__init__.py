"""Rolling a version of an agent out, and the verdict on it."""
