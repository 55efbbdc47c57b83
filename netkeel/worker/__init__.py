"""A site's worker: a front end that has no store."""
