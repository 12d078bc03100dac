"""The way back from Moodle: its responses report, and what an exported question must agree with it on."""
