"""Taking in what a sheet or a live store says."""
