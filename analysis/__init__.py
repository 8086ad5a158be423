"""Fitting, merging, contexts, lattices, rules and motifs. Arrays in, arrays out."""
