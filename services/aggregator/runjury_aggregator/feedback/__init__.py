"""Users' thumbs-up and thumbs-down: linking each to its turn, whichever comes first, and counting them."""
