"""From the events of a transaction to finished mails. It writes nothing to the database."""
