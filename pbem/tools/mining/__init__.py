"""Making puzzles with the engine."""
