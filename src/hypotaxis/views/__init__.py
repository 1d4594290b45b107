"""What people see and use: outlines, pages, diagrams, chunks and summaries."""
