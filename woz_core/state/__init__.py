"""The system's side of a dialogue: tracking, summarising and acting.

The simulator runs these compiled functions over many lanes, and a live dialogue runs them on one.
Nothing here can see the user's goal.
"""
