"""The back ends, one a file. Each implements `interface.Backend`."""
