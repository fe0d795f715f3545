"""Lessons: reading their files, working out their numbers, and checking the learner."""
