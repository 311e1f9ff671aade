"""Following other people's games and results."""
