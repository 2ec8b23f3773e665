"""Adding, editing, testing and deleting a model. The list of them is the first page of the settings."""
