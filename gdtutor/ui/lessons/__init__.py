"""The Lesson tab and the glossary."""
