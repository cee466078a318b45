"""The real DSH on loopback, answered by a scripted model. For the demo, tests and benchmarks; never shipped."""
