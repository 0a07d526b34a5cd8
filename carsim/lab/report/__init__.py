"""The handling report: every measurement, for one tune or two, as a table or a page."""
