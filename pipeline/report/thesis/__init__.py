"""The thesis folder. The prose in templates/ becomes blocks (`document`), which LaTeX and Word both render."""
