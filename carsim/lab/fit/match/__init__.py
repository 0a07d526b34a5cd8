"""`carsim fit --match`: the search for a tune that drives as a log from elsewhere does."""
