"""Recorded runs as files for other programs: telemetry, sound and video."""
