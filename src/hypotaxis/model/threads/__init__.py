"""Topic threads. They are found from the words of a text, and nothing is learnt for them."""
