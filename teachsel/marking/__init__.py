"""What an instructor runs: a master makes the class copy, and marks what is handed in."""
