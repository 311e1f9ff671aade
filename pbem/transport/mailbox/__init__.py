"""Takes the players' mail from an IMAP mailbox, which may also be somebody's own."""

from pbem.transport.mailbox.poller import run_mailbox

__all__ = ["run_mailbox"]
