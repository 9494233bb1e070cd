"""Subjects and wizards who write to each other through a real server, with faults if asked."""
