"""The car's sound: packs of engine loops, voices, the mixer, and its way to a file or a device."""
