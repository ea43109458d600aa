"""Every format reads into the document model and writes from it."""
