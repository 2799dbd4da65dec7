"""A method is a frozen set of choices; a recipe adds the dictionary and models that go with it."""
