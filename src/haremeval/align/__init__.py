"""Placing a run on the gold's text, once, for every scenario and measure."""
