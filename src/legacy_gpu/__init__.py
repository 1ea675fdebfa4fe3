"""Container images for NVIDIA GPUs that the frameworks have dropped.

The command line is the public interface. Every module of this package is private.
"""
