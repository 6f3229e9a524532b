"""What every page sits in: the address, the header and the subgroup bar."""
