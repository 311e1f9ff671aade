"""Tournaments, leagues and ladders."""
