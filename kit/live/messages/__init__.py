"""The JSON that the page is sent. Each module makes the messages for one part of the page."""
