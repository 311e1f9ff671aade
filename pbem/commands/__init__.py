"""What a command is, and how text is read as commands. It names no particular command."""
