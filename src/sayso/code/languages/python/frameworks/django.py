"""Django sets a model's members through `add_to_class`, which works as `setattr` does."""

SETTER = "add_to_class"
