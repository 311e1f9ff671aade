"""What can go wrong with the database."""


class StorageUnavailable(Exception):
    """It is locked, full or failing. Nothing was changed, and a later try may work."""


class StorageLocked(StorageUnavailable):
    """Another process is writing."""


class UnusableStore(Exception):
    """The file is no database of ours, or a later release wrote it."""


class OlderFormat(UnusableStore):
    """An earlier release wrote it, and its server may still be running."""
