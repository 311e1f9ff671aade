"""Self-play and training for the computer player. It is not installed with pbem."""
