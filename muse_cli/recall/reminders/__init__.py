"""What goes with a prompt, unasked."""
