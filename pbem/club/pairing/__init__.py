"""The pairing systems. Each is one module here with a `SYSTEM`, and none does any I/O."""
