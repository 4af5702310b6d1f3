"""The Results page's tab that compares methods and reproduces the papers."""
