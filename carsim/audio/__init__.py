"""The car's sound: packs of engine loops, voices, the mixer, and output to a file or a device."""
