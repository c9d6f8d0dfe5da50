"""Builds our tables from the SQL that dbt compiled, without starting dbt."""
