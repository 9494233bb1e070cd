"""The error model: from what a user said to the scored n-best list that the system hears."""
