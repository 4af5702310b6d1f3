"""The Compare page, which compares methods, sweeps their settings and reproduces the papers."""
