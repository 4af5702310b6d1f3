"""Labels that the user gives by ear: to check a model, as a second rater, or to teach the model."""
