"""The classic learners, with Weka's default settings, and today's yardsticks."""
