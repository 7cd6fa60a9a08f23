"""A KERNAL of our own for the Commander X16."""
