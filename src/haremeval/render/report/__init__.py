"""The HTML report: its data, its template, and the scripts and styles that go inside it."""
