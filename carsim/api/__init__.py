"""What `import carsim` offers of the commands. The command line is a thin caller of these."""
