"""The audition screen for sound packs, and the sound controls that other screens share."""
