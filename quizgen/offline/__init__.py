"""The practice site that needs no server."""
