"""`python -m carsim` is the `carsim` command."""

from carsim.cli import main

if __name__ == "__main__":
    main()
