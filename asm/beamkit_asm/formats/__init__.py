"""Image and label files, read and written."""
