"""The project file, which keeps a user's work between starts. docs/projects.md describes it."""
