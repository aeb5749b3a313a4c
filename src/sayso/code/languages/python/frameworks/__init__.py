"""What is known of one library's conventions, in a file of that library's name."""
