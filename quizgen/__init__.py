"""An exam question generator and auto-grader for machine learning courses."""
