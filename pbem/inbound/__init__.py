"""Turns a mail's bytes into its sender, keys and text. Start at `read.parse_mail`."""
