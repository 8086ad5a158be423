"""The pipeline: one module for each kind of job that the API and the commands offer."""
