"""Playing on a board: moves, offers, conditional moves and previews."""
