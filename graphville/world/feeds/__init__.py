"""A social feed: its books, its rankings, and the channel that shows it to residents."""
