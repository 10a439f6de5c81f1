"""miniapp-study: runs a scaling study and reports on it."""
