"""Taking a corpus out of a study, in a form that can be published."""
