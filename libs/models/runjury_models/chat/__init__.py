"""The chat form of a conversation, and that protocol as providers really speak it. `call.chat` is the way in."""
