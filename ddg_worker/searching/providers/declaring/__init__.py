"""What is known of a provider before it is reached: presets, the providers file, and keys."""
