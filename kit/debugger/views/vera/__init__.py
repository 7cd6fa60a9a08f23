"""The Commander X16's VERA."""
