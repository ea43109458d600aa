"""What every stage shares: documents, labels, tagsets, scenarios and notices."""
