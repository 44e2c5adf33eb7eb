import units

assert units.inches(2) == 24
