"""Puzzles, lessons and reviews of finished games."""
