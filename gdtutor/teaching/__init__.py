"""Working, coach, marking, exercises and lessons."""
