"""The browser front: practice, submission and the desk."""
