"""The values that every layer shares: arrays, feature rows and tasks."""
