"""From a folder to clips with speakers and labels."""
