"""What stands around each mail's text, so that a quote of it is known in any language."""

OPENING_MARK = "[PBeM]"
CLOSING_MARK = "[/PBeM]"
