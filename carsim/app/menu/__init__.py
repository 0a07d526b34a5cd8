"""The menu over the drive: gym, car, sound, rivals, replays, settings and controls."""
