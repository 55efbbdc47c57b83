"""The map, the lossless proof, simulations, failures and capacity."""
