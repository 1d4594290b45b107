"""What people want from a parse: chunks, summaries, outlines and tables."""
