"""One module for each task: what it does and what it prints."""
