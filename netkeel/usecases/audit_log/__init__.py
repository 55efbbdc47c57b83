"""Searches the audit log, exports it with its head, and sends it to syslog."""
