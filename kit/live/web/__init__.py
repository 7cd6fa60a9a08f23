"""The web server, and what it sends down each tab's WebSockets."""
