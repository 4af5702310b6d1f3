"""Opening projects and keeping them saved."""
