"""From text to programs: syntax trees, scopes and the way back to the places in the text."""
