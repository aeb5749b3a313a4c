"""The npm packages that a case names, and the releases that its imports mean."""
