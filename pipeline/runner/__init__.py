"""Runs the stages that are stale and publishes their files. It knows nothing of reviews."""
