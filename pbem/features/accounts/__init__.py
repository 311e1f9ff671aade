"""A player's id, addresses and settings, and leaving the club."""
