"""Finding, reading, writing and watching the files that users keep."""
