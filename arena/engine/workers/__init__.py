"""Where jobs run: in this process, on the machine's other cores, or on a Dask cluster."""
