"""The languages that players read: their catalogues, and how each writes dates and lists."""
