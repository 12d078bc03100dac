"""What quizgen can do, a module per job. The command line and the web pages are thin over these."""
