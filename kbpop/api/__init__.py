"""The Python API, and what the page and the terminal share with it. Import its names from `kbpop`."""
