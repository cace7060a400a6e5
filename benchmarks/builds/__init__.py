"""Whole builds, timed beside their peers in alternating runs."""
