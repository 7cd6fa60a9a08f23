"""From a program to an image that its machine boots."""
