"""Sound packs: their files, and the engine loops that are synthesised or read for them."""
