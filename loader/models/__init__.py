"""Topic models that were fitted elsewhere."""
