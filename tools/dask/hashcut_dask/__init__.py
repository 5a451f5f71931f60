"""Runs hashcut jobs on a Dask cluster. Python plans the tasks; every record is handled by hashcut."""
