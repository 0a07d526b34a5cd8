"""The window, its input devices, the HUD and the panels."""
