"""Results as text: terminal tables, JSON, CSV, Markdown, LaTeX and the HTML report."""
