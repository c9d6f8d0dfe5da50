"""Experiment scopes: a machine, an input shape, a dtype and a commit, under which timings are filed."""
