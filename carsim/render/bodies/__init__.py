"""The cars' shapes: a generated body for each style, or the user's model, at any size."""
