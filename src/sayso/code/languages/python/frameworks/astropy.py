"""`astropy.constants` hands its own module to a helper, which sets the constants on it."""

OWN_MODULE_CALL = "current_module()"
