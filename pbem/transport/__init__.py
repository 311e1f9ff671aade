"""Moves mail in and out as bytes: SMTP, LMTP, IMAP, the relay, OAuth and DKIM."""
