"""The steps from a message to its answers. Start reading at intake.py."""
