"""OpenAI's chat protocol, as providers really speak it. `call.chat` is the way in."""
