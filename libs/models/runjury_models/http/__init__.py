"""One HTTP request and its reply, held to the address policy and the limits on size."""
