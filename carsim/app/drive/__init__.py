"""The driving screen, and the main window that holds it."""
