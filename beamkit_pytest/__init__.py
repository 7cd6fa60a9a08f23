"""What pytest loads in every project, and so under a name that no project has for itself."""
