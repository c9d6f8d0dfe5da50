"""Turns listed files into rows, in this process or in others. It knows nothing of the lake's state."""
