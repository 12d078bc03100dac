"""Measures speed and memory. Run `python -m benchmarks` in a checkout; docs/performance.md has the method."""
