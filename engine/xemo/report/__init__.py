"""What the reports of a study and of a comparison share: colours, templates, citations and figures."""
