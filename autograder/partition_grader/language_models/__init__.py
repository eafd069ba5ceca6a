"""What Z costs in a trained language model. This needs the `models` extra."""
