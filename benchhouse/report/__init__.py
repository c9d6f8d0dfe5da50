"""The HTML report. It selects and draws what the marts and facts hold, and computes no figure of its own."""
