"""Class and item statistics."""
