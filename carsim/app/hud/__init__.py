"""What is drawn over the scene while driving."""
