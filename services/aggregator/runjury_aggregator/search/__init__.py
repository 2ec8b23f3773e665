"""Finding turns by the words of their message and their answer."""
