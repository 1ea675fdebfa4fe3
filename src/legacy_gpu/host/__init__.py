"""Everything that looks at, or changes, this machine."""
