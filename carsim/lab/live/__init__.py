"""The report, kept current in the background while a tune is edited."""
