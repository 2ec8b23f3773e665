"""The verdict on a candidate: two versions or two releases, compared on their real turns."""
