"""The formats that can be written."""
