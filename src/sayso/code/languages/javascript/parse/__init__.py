"""From text to syntax trees, bindings and imports."""
