"""Spreadsheets, with each value as the sheet shows it."""
