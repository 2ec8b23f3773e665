"""OpenAI's Responses protocol, to and from the chat form in which Runjury keeps a conversation."""
