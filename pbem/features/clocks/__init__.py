"""Deadlines, reminders and vacations."""
