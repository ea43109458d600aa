"""From counts to results: rankings, intervals, significance, slices and descriptions."""
