"""Each manoeuvre, in one file with its metrics and charts. `catalogue.py` lists them."""
