"""Layouts, pictures and the HTML report."""
