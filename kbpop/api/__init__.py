"""The Python API, over the functions that the commands call. Import its names from `kbpop`."""
