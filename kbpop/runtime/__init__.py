"""Running work in child processes and on Dask, for ingesting and training alike."""
