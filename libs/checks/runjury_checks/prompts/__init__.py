"""What a judged kind words its questions with, and reads the judge's replies with."""
