"""Writes tables as files for others: a layout makes a draft, which then goes to a folder or to the Hub."""
