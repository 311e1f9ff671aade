"""The web site. It runs in a process of its own, and asks the daemon to make every change."""
