"""Installing the skill, removing it, and packing it into archives."""
