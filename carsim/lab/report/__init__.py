"""The handling report: every trial, for one tune or two, as a table or a page."""
