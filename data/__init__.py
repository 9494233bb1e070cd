"""Bundled studies, installed as `woz_data`."""
