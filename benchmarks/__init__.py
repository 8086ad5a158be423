"""Every job beside its best peer. Run `python -m benchmarks`."""
