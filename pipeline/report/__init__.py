"""From DataFrames to tables, figures, pages and documents."""
