"""The bus of a distributed deployment."""
