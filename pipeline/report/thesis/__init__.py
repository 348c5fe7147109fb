"""The thesis folder. The prose in templates/ becomes blocks (`document`), for both LaTeX and Word."""
