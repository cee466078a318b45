"""dshkeep against its targets, beside the real DSH. One module per feature; docs/benchmarks.md has the method."""
