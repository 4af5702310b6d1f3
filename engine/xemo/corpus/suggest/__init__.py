"""Proposals for how to read a folder, with their evidence. A proposal changes nothing by itself."""
