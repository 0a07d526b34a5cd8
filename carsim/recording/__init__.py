"""Run files: writing, reading and verifying them, and the library that keeps them."""
