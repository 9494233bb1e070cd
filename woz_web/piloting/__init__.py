"""Policies in live sessions: as a wizard's copilot, on autopilot, and on trial. No Flask here."""
