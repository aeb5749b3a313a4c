"""What a proxied conversation adds to a check: code in tool calls, and earlier turns."""
