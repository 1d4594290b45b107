"""What a text shows without a model: its layout, words, and where its units lie."""
