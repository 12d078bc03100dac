"""Practice and exams in the browser: the rules, with nothing about HTTP."""
