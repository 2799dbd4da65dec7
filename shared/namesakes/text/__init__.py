"""What is known of any text, whoever it is about: tokens, sentences, entities, and how rare a word is."""
