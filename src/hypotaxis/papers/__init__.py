"""The two papers, a folder each, and what they share. The bundled models use none of it."""
