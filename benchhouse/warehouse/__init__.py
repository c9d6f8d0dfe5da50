"""The folder that holds the lake and the database, and how the database is opened and replaced."""
