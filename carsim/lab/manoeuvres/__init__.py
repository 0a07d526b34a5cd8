"""The manoeuvres, by the part of handling that they try."""
