"""Compile all of the engine now, so that no player waits for it."""

from pbem.engine.parts import compile_next

if __name__ == "__main__":
    while compile_next():
        pass
