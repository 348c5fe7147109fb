"""From files to one table of reviews."""
