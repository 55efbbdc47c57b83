"""Jobs, schedules, site workers, credentials and the audit log."""
