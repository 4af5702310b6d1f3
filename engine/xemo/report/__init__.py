"""The parts that the reports of a study and of a comparison share: templates, citations and figures."""
