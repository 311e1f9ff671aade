"""Takes in a message, whatever route brought it."""
