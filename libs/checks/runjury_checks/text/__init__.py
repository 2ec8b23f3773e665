"""Finding a phrase or a word in a text as a person reads it, whole or while it streams."""
