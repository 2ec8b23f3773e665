"""Publishing a version to a share of the chat traffic, and then promoting it or rolling it back."""
