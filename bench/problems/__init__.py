"""Each workload's random input, and its answer by way of plain NumPy."""
