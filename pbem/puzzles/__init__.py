"""Puzzles and lessons as data: their positions and proven answers. It needs no engine."""
