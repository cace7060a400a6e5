"""What the compilers need to know about the platform."""
