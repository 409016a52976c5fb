"""The benchmark against the peers. `./check bench` runs it; docs/benchmarks.md has its method."""
