"""How sure the model was, how common its APIs are, and the risk that follows."""
