"""The services' client for the registry: cached keys, agents and connections, and admission of work."""
