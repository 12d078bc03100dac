"""One function for each command. The command line and the web pages call these."""
