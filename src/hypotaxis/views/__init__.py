"""Documents as people see them: in a terminal, as a page, and as a diagram."""
