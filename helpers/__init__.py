"""Shared functions."""
