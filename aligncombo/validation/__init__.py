"""Feature groups, the MaxEnt classifier and selection."""
