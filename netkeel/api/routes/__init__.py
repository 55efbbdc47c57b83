"""The routes under /api/v1. Each calls a use case, whose guard decides what the caller may see and do."""
