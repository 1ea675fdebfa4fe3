"""From matrix.yml to checked, immutable image specs."""
