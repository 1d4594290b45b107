"""The three formats of the DISRPT shared tasks."""
