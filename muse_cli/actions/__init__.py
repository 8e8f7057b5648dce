"""What muse does. Actions take the time as an argument, return records, and never print."""
