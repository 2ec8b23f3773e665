"""People's labels on judged outcomes, and how well each judge agrees with them."""
