"""Measurements on real data. Each module runs as `python -m benchmarks.NAME DATA`."""
