"""For each protocol that a caller may speak: reading its request into the chat form, and writing the reply. No I/O."""
