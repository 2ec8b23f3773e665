"""Finding and reading threads and turns, and saving a thread as a scenario of a draft."""
