"""The rules of saving and pinning. No I/O."""
